//! The review of the live game, which explains why its snake died.

use snake_shared::{engine::EndReason, ids::GameId, wire::RefusalCode};
use snake_solver::review::Review;

use super::Games;
use crate::{
    connection::{Load, Resource, Retry, parse},
    shell::{Effect, Notice, Shell},
};

/// The review of the latest game that ended in a death.
#[derive(Debug, Default)]
pub(super) struct LiveReview {
    game_id: Option<GameId>,
    review: Load<Review>,
    retry: Retry,
}

impl LiveReview {
    pub fn of(&self, game_id: &GameId) -> Option<&Load<Review>> {
        (self.game_id.as_ref() == Some(game_id)).then_some(&self.review)
    }

    /// Has the live game reviewed once its snake is dead. The relay reviews a room's game, because
    /// the page may have missed its early turns.
    pub fn observe(&mut self, games: &Games, shell: &mut Shell) {
        let room = games.live().confirmed();
        let has_died = room.position.end_reason.is_some_and(EndReason::is_death);
        let Some(game_id) = &room.game_id else { return };
        if !has_died || !(shell.is_online() || games.is_local()) {
            return;
        }
        let is_new = self.of(game_id).is_none();
        if is_new {
            *self = Self { game_id: Some(game_id.clone()), ..Self::default() };
        }
        if is_new || self.retry.take_if_due(shell.now()) {
            match games.local_record() {
                Some(record) => self.review = Load::Ready(Review::of(&record).unwrap_or_default()),
                None => shell.perform(Effect::Fetch(Resource::Review(game_id.clone()))),
            }
        }
    }

    pub fn receive(&mut self, game_id: &GameId, body: &[u8], now: f64) {
        if self.of(game_id).is_none() {
            return;
        }
        self.review = match parse(body) {
            Ok(review) => Load::Ready(review),
            Err(Notice::Problem(problem)) if problem.code == RefusalCode::NotFound => {
                Load::Failed(Notice::NoGameToReview)
            }
            Err(_) => {
                self.retry.schedule(now);
                Load::Failed(Notice::ReviewDelayed)
            }
        };
    }

    /// Forgets an unfinished download, which a lost connection may leave unanswered for ever.
    pub fn abandon_download(&mut self) {
        if self.review.ready().is_none() {
            *self = Self::default();
        }
    }
}
