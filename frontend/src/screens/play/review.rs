//! The review of the live game, which explains why a snake died.

use std::borrow::Cow;

use snake_analyst::{Analysis, Job};
use snake_shared::{ids::GameId, wire::RefusalCode};
use snake_solver::review::Review;

use super::Games;
use crate::{
    connection::{Load, Resource, Retry, parse},
    shell::{Effect, JobId, Notice, Shell, WorkerJob},
};

/// The review of the latest game that ended in a death.
#[derive(Debug, Default)]
pub(super) struct LiveReview {
    game_id: Option<GameId>,
    review: Load<Review>,
    retry: Retry,
    /// The worker's review of a local game.
    local: WorkerJob,
}

impl LiveReview {
    pub fn of(&self, game_id: &GameId) -> Option<&Load<Review>> {
        (self.game_id.as_ref() == Some(game_id)).then_some(&self.review)
    }

    /// Has the live game reviewed once it is over. The relay reviews a room's game, because the
    /// page may have missed its early turns.
    pub fn observe(&mut self, games: &Games, shell: &mut Shell) {
        let room = games.live().confirmed();
        let Some(game_id) = &room.game_id else { return };
        if !room.has_a_death_to_review() || !(shell.is_online() || games.is_local()) {
            return;
        }
        let is_new = self.of(game_id).is_none();
        if is_new {
            *self = Self { game_id: Some(game_id.clone()), ..Self::default() };
        }
        if !games.is_local() {
            if is_new || self.retry.take_if_due(shell.now()) {
                shell.perform(Effect::Fetch(Resource::Review(game_id.clone())));
            }
        } else if self.local.is_due(shell.now())
            && let Some(record) = games.local_record()
        {
            self.local.send(&Job::Analysis(Box::new(Cow::Owned(record))), shell);
        }
    }

    /// Takes an answer of the worker. Returns whether it was this review.
    pub fn receive_answer(&mut self, id: JobId, answer: &str, now: f64) -> bool {
        let analysis = self.local.receive::<Analysis>(id, answer, now);
        let is_ready = analysis.is_some();
        if let Some(analysis) = analysis {
            self.review = Load::Ready(analysis.review);
        } else if self.local.has_failed() {
            self.review = Load::Failed(Notice::ReviewDelayed);
        }
        is_ready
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
