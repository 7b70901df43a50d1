//! How a game counts: for the browser's best score, and in the rankings.
//!
//! Only the relay knows who has had a hand in a game, so the page asks it.

use snake_shared::{
    ids::GameId,
    wire::{ClientMessage, PageStanding, Status},
};

use super::{Effect, Model, Setting, requests::Progress};

impl Model {
    /// How the live game on the board counts, as far as the relay has said.
    pub fn standing(&self) -> Option<&PageStanding> {
        let game_id = self.shown().game_id.as_ref().filter(|_| self.replay.is_none());
        self.standing.as_ref().filter(|answer| answer.game_id.as_ref() == game_id)
    }

    /// Whether the game on the board has this browser's best score.
    pub fn is_best_game(&self) -> bool {
        let shown = self.shown();
        self.settings.best_game.is_some()
            && self.settings.best_game == shown.game_id
            && self.settings.best == shown.position.score()
    }

    /// Whether this tab has had a snake in the game on the board.
    pub fn has_played(&self) -> bool {
        self.own_snake_index().is_some() || self.standing().is_some_and(|it| it.has_played)
    }

    pub(super) fn settle_standing(&mut self) {
        if self.local.as_ref().is_some_and(|local| !local.is_retry) {
            let room = &self.live().confirmed;
            if let Some(game_id) = room.game_id.clone() {
                self.count_score(room.position.score(), &game_id);
            }
        }
        let progress = self.progress();
        if progress.is_some() && progress != self.standing_asked_at {
            self.send(ClientMessage::GetStanding { seat: self.own_seat_key() });
        }
        self.standing_asked_at = progress;
    }

    pub(super) fn hear_standing(&mut self, answer: PageStanding) {
        if let Some(game_id) = &answer.game_id {
            self.count_score(answer.unaided_score.unwrap_or(0), game_id);
        }
        self.standing = Some(answer);
        self.keep_result_in_view();
    }

    /// For an answer that makes the result card taller.
    pub(super) fn keep_result_in_view(&mut self) {
        if self.is_result_new() && self.has_played() {
            self.effects.push(Effect::ShowBoard);
        }
    }

    /// `None` for a page that can only watch, since a crowd would ask all at once.
    fn progress(&self) -> Option<Progress> {
        let room = self.room();
        let is_over = room.status == Status::Over;
        let has_a_stake = match room.arena() {
            Some(_) => is_over && self.is_seated(),
            None => self.can_drive,
        };
        let game_id = room.game_id.clone().filter(|_| has_a_stake && self.is_greeted())?;
        // By the step that this page has made, so that the answer comes with its confirmation.
        let own_score =
            if self.remote.is_driver() { self.remote.shown().position.score() } else { 0 };
        Some(Progress { game_id, own_score, is_over })
    }

    fn count_score(&mut self, score: u32, game_id: &GameId) {
        if score > self.settings.best {
            self.set(Setting::Score { score, game_id: game_id.to_owned() });
        }
    }
}
