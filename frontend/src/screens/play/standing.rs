//! How the room's game counts, for the best score and in the rankings.
//!
//! Only the relay knows who has made a game's moves, so the page asks it.

use snake_shared::{
    engine::Ruleset,
    ids::GameId,
    wire::{BestScore, ClientMessage, Game, PageStanding, Status},
};

use super::{Games, Seating};
use crate::shell::Shell;

#[derive(Debug, Default)]
pub(super) struct Standing {
    answer: Option<PageStanding>,
    /// How far the game had come when the relay was last asked.
    asked_at: Option<Progress>,
}

/// Everything about a game whose change is a reason to ask again.
#[derive(Debug, PartialEq)]
struct Progress {
    game_id: GameId,
    own_score: u32,
    is_over: bool,
}

impl Standing {
    pub fn of(&self, game_id: &GameId) -> Option<&PageStanding> {
        self.answer.as_ref().filter(|answer| answer.game_id.as_ref() == Some(game_id))
    }

    /// Asks the relay if the game has progressed since it was last asked.
    pub fn observe(&mut self, games: &Games, seating: &Seating, shell: &mut Shell) {
        let progress = Progress::of(games, seating, shell);
        if progress.is_some() && progress != self.asked_at {
            shell.connection.send(ClientMessage::GetStanding { seat: seating.key().cloned() });
        }
        self.asked_at = progress;
    }

    pub fn receive(&mut self, answer: &PageStanding, shell: &mut Shell) {
        if let Some(game_id) = &answer.game_id
            && let Some(score) = answer.unaided_score
        {
            let mode = answer.mode.unwrap_or(Ruleset::CLASSIC);
            shell.record_score(BestScore { mode, game_id: game_id.clone(), score });
        }
        self.answer = Some(answer.clone());
    }
}

impl Progress {
    /// Returns `None` for a page that only watches, because a crowd would all ask at once.
    fn of(games: &Games, seating: &Seating, shell: &Shell) -> Option<Self> {
        let room = games.room();
        let is_over = room.status == Status::Over;
        let has_a_stake = match room.game {
            Game::Classic(_) => shell.connection.can_drive(),
            Game::Match(_) => is_over && seating.is_seated(room),
        };
        if !has_a_stake || !shell.connection.is_greeted() {
            return None;
        }
        // The score includes predicted steps, so that the answer comes with their confirmation.
        let remote = games.remote();
        let own_score = if remote.is_driver() { remote.shown().position.score() } else { 0 };
        Some(Self { game_id: room.game_id.clone()?, own_score, is_over })
    }
}
