//! Classic games, which have one snake and one driver at a time.

mod attempt;
mod autopilot;
mod credit;
mod driving;

use std::time::Duration;

use snake_shared::{engine::Direction, wire::Player};

pub use self::autopilot::{DEFAULT_TICK_MS, MAX_TICK_MS};
pub(crate) use self::{
    autopilot::AutopilotSettings,
    driving::{STANDARD_OPENING, Steered, refuse_unless_driver},
};
use crate::{editor::Editor, entrant::Entrant, ranking::RankingFlags, sender::Identity};

/// An MCP client that makes no call for this long stops being the driver.
pub const CLIENT_IDLE_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) type ClassicEditor<'a> = Editor<'a, ClassicSecrets>;

/// What the relay knows about a classic game and viewers do not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassicSecrets {
    /// The `player` given to `start_game`. Later calls of that client carry no name, and use this.
    pub client_name: Option<String>,
    /// Who made the latest step. A step names its driver only if that differs from this.
    pub last_driver: Option<Player>,
    /// The pages that have made a step or switched the autopilot on.
    pub pages: Vec<PageDriver>,
    pub flags: RankingFlags,
    pub puzzle: Option<PuzzleAttempt>,
    /// Present if the game is an attempt at a race.
    pub entrant: Option<Entrant>,
}

/// The right first move of a game that began as a puzzle, and the one that was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PuzzleAttempt {
    pub answer: Direction,
    pub played: Option<Direction>,
}

impl PuzzleAttempt {
    pub fn is_solved(self) -> bool {
        self.played == Some(self.answer)
    }
}

/// A page that has driven a classic game, and the name under which it is credited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageDriver {
    pub identity: Identity,
    pub player: Player,
}
