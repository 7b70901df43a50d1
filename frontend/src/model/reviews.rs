//! Why the snake died, and a second try.

use snake_shared::{
    engine::EndReason,
    ids::GameId,
    wire::{ClientMessage, RefusalCode},
};
use snake_solver::review::{Review, Verdict};

use super::{
    Effect, Load, Model, Notice, Replay, Resource, Screen, live_review::LiveReview,
    requests::Request, retry::Retry,
};
use crate::live::LocalGame;

impl Model {
    /// The review of the game on the board, if that was lost.
    pub fn review(&self) -> Option<&Review> {
        let review = match self.open_replay() {
            Some(replay) => &replay.study.as_ref()?.review,
            None => self.review_of_shown_game()?.ready()?,
        };
        Some(review).filter(|it| it.verdict != Verdict::None || it.lost_turn.is_some())
    }

    /// What to say in place of the live game's review, if that could not be fetched.
    pub fn review_failure(&self) -> Option<&Notice> {
        self.review_of_shown_game()?.failure()
    }

    fn review_of_shown_game(&self) -> Option<&Load<Review>> {
        let live = self.live_review.as_ref()?;
        (self.shown().game_id.as_ref() == Some(&live.game_id)).then_some(&live.review)
    }

    /// Has the live game reviewed once its snake is dead: by the relay, which has all its turns.
    pub(super) fn settle_review(&mut self) {
        let room = &self.live().confirmed;
        let has_died = room.position.end_reason.is_some_and(EndReason::is_death);
        let Some(game_id) = room.game_id.clone().filter(|_| has_died) else { return };
        if !self.is_online() && !self.is_local() {
            return;
        }
        if let Some(live) = self.live_review.as_mut().filter(|live| live.game_id == game_id) {
            if live.retry.take_if_due(self.now) {
                self.effects.push(Effect::Fetch(Resource::Review(game_id)));
            }
            return;
        }
        let review = match &self.local {
            Some(local) => {
                Load::Ready(local.record().as_ref().and_then(Review::of).unwrap_or_default())
            }
            None => {
                self.effects.push(Effect::Fetch(Resource::Review(game_id.clone())));
                Load::Pending
            }
        };
        self.live_review = Some(LiveReview { game_id, review, retry: Retry::default() });
    }

    pub(super) fn hear_review(&mut self, game_id: &GameId, answer: Load<Review>) {
        let Some(live) = self.live_review.as_mut().filter(|it| it.game_id == *game_id) else {
            return;
        };
        live.review = match answer {
            Load::Failed(Notice::Problem(problem)) if problem.code == RefusalCode::NotFound => {
                Load::Failed(Notice::NoGameToReview)
            }
            Load::Failed(_) => {
                live.retry.schedule(self.now);
                Load::Failed(Notice::ReviewDelayed)
            }
            review => review,
        };
        self.keep_result_in_view();
    }

    /// A request that was in flight when the connection died may never be answered.
    pub(super) fn forget_pending_review(&mut self) {
        self.live_review.take_if(|live| live.review.ready().is_none());
    }

    /// Opens the replay, if need be, on the last safe turn.
    pub(super) fn show_mistake(&mut self) {
        let turn = self.review().and_then(|review| review.last_safe_turn);
        if self.replay.is_none() {
            match self.local.as_ref().and_then(LocalGame::record) {
                Some(record) => self.open_cover(Load::Ready(Replay::of(record)), None),
                None => self.visit(Screen::Replay { game_id: self.game_id(), turn }),
            }
        }
        if let Some(Load::Ready(replay)) = &mut self.replay {
            replay.show_mistake();
            self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
        }
    }

    /// Starts from the replay's turn: in the room, unless that would end a game that is out of view.
    pub(super) fn try_again(&mut self) {
        let Some(replay) = self.open_replay() else { return };
        let Some(study) = &replay.study else { return };
        let Some(position) = study.position_to_retry(replay.turn()) else { return };
        let seed = study.seed;
        self.local = None;
        self.rejoin_grace_until = 0.0;
        if self.is_room_free() {
            self.send(ClientMessage::StartFrom { position, seed, take_over: false });
            self.await_answer(Request::SecondTry);
        } else {
            let game_id = self.rng.next_u64().to_string();
            self.local = Some(LocalGame::retry(game_id.into(), position, seed, self.now));
        }
        self.visit(Screen::Play);
        // At once, so that a second click finds no replay.
        self.leave_for(self.route_to(Screen::Play));
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }
}
