//! Why the snake died, and a second try.

use snake_shared::{
    engine::EndReason,
    review::{Review, Verdict},
    wire::ExtraClientMessage,
};

use super::{Effect, Load, Model, Replay, Resource, Screen};
use crate::live::LocalGame;

impl Model {
    /// The review of the game on the board, if that was lost.
    pub fn review(&self) -> Option<&Review> {
        let review = match self.open_replay() {
            Some(replay) => &replay.study.as_ref()?.review,
            None => {
                let (game_id, review) = self.live_review.as_ref()?;
                review.as_ref().filter(|_| self.shown().game_id.as_ref() == Some(game_id))?
            }
        };
        Some(review).filter(|it| it.verdict != Verdict::None || it.lost_turn.is_some())
    }

    /// Has the live game reviewed once its snake is dead: by the relay, which has all its turns.
    pub(super) fn settle_review(&mut self) {
        let room = &self.live().confirmed;
        let has_died = room.game.end_reason.is_some_and(EndReason::is_death);
        let Some(game_id) = room.game_id.as_ref().filter(|_| has_died) else { return };
        if self.live_review.as_ref().is_some_and(|(asked, _)| asked == game_id) {
            return;
        }
        let game_id = game_id.clone();
        if let Some(local) = &self.local {
            self.live_review = Some((game_id, local.record().as_ref().and_then(Review::of)));
        } else if self.is_online() {
            self.effects.push(Effect::Fetch(Resource::Review(game_id.clone())));
            self.live_review = Some((game_id, None));
        }
    }

    pub(super) fn hear_review(&mut self, game_id: &str, answer: Option<Review>) {
        if let Some((_, review)) = self.live_review.as_mut().filter(|(asked, _)| asked == game_id) {
            *review = answer;
            self.keep_result_in_view();
        }
    }

    /// Opens the replay, if need be, on the last safe turn.
    pub(super) fn show_mistake(&mut self) {
        let turn = self.review().and_then(|review| review.last_safe_turn);
        if self.replay.is_none() {
            match self.local.as_ref().and_then(LocalGame::record) {
                Some(record) => self.replay = Some(Load::Ready(Replay::of(record))),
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
        if self.can_command() && !self.room().has_live_match() && !self.remote.is_running() {
            self.send_extra(ExtraClientMessage::StartFrom { position, seed, take_over: false });
        } else {
            let game_id = self.rng.next_u64().to_string();
            self.local = Some(LocalGame::retry(game_id, position, seed, self.now));
        }
        self.visit(Screen::Play);
        // At once, so that a second click finds no replay.
        self.leave_for(self.route_to(Screen::Play));
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }
}
