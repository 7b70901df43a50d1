//! The export format: one versioned JSON file from which a game can be replayed and verified.

mod read;
mod start;
mod verify;

use serde::{Deserialize, Serialize};

pub use self::start::start_position_error;
use crate::{
    battlesnake::{Customizations, LogError, LogHeader},
    bounded_list::one_per_seat,
    engine::{EndReason, GameKind, MoveError, Position, Seed, Size},
    ids::{EventName, GameId},
    wire::{Arena, Control, Game, Player, RoomState, Seat, Status, Step},
};

/// The value of every export's `format` field.
pub const FORMAT: &str = "snake-mcp-game";
/// The version that is written. The earlier ones are subsets of it. Version 4 has no events, in
/// version 3 a match must start in the position that its seed gives, version 2 has only the default
/// modes, and in version 1 a classic game must start from its seed too.
pub const VERSION: u32 = 5;
/// The turn on which a relay stops a classic game. The autopilot fills 40×40 in a ninth of that.
pub const MAX_TURNS: u32 = 1_000_000;
/// The total size of notes and drivers' names at which a relay stops a classic game.
pub const MAX_TEXT_BYTES: usize = 32 << 20;
/// The largest file that is read. It is over twice the export of a game at both of those limits.
pub const MAX_BYTES: usize = 256 << 20;

/// The most segments, foods and hazards that a board of `size` can have. Some maps stack hazards.
pub(crate) fn max_pieces(size: Size) -> usize {
    10 * size.area()
}

/// An exported game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub format: String,
    pub version: u32,
    pub game_id: GameId,
    pub room: String,
    /// Unix time in milliseconds.
    pub started_at: i64,
    /// The race or the league that the game belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<EventName>,
    /// Absent until the game is over and any race that it belongs to has closed. A match that was
    /// read from a log has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    /// Whether a player chose the seed or the start position, and so could predict the food.
    pub seed_chosen: bool,
    /// A match's players in seat order, or everyone who drove a classic game.
    pub players: Vec<Player>,
    /// How each seat's Battlesnake bot says that it looks. It is empty if none has said.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub customizations: Vec<Option<Customizations>>,
    /// See [`Arena::move_timeout_ms`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_timeout_ms: Option<u32>,
    /// Present if the match was read from a Battlesnake log. Its start, food and hazards are then
    /// taken on trust.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<LogHeader>,
    pub result: GameResult,
    /// The position before the first of `turns`. A retry or a puzzle can start anywhere.
    pub start: Position,
    pub turns: Vec<Step>,
}

impl Record {
    /// The race whose seed this game was played on, if that was still open when it was exported.
    pub fn open_race(&self) -> Option<&EventName> {
        if self.seed.is_none() && self.start.rules.is_classic() {
            self.event.as_ref()
        } else {
            None
        }
    }

    /// The game as a viewer saw it before its first turn.
    pub fn first_state(&self) -> RoomState {
        let seat = |snake: usize| Seat {
            player: self.players.get(snake).cloned(),
            customizations: self.customizations.get(snake).cloned().flatten(),
            ..Seat::default()
        };
        let game = match self.start.rules.kind() {
            GameKind::Classic => Game::classic(driven_by(self.players.first())),
            GameKind::Match => Game::Match(Arena {
                seats: (0..self.start.snakes.len()).map(seat).collect(),
                move_timeout_ms: self.move_timeout_ms,
                from_turn: (self.start.turn > 0).then_some(self.start.turn),
                ..Arena::default()
            }),
        };
        RoomState {
            game_id: Some(self.game_id.clone()),
            event: self.event.clone(),
            status: Status::Running,
            position: self.start.clone(),
            game,
            ..RoomState::empty(&self.room)
        }
    }

    /// The game as a viewer saw it on `turn`, or `None` if it had no such turn. The record must
    /// have been [verified](Self::verify).
    pub fn state_on(&self, turn: u32) -> Option<RoomState> {
        let mut state = self.first_state();
        self.fast_forward(&mut state, turn)?;
        Some(RoomState { seed: self.seed, ..state })
    }

    /// Plays `state`, which shows a turn of this game, on to `turn`. Returns `None` if that is an
    /// earlier turn, or one that the game did not have.
    pub fn fast_forward(&self, state: &mut RoomState, turn: u32) -> Option<()> {
        let index = |turn: u32| Some(turn.checked_sub(self.start.turn)? as usize);
        for step in self.turns.get(index(state.position.turn)?..index(turn)?)? {
            state.apply_step(state.position.turn + 1, step).ok()?;
            if let Some(driver) = &step.driver {
                state.set_control(driven_by(Some(driver)));
            }
        }
        // No step records an end that the rules did not cause, such as reaching a target.
        if turn == self.result.turn && self.result.end_reason.is_some() {
            state.position.end_reason = self.result.end_reason;
            state.status = Status::Over;
        }
        Some(())
    }
}

fn driven_by(driver: Option<&Player>) -> Control {
    Control { driver: driver.cloned(), ..Control::default() }
}

/// How a game stood after its last turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    pub turn: u32,
    pub score: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
}

impl GameResult {
    pub fn of(position: &Position) -> Self {
        Self {
            turn: position.turn,
            score: position.score(),
            end_reason: position.end_reason,
            winner: position.winner(),
        }
    }
}

/// Why a file is not a game, or is not the game that it claims to be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("the file is larger than 256 MiB")]
    TooLarge,
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut off: it ends at line {0}, in the middle of the game")]
    CutOff(usize),
    #[error("the file is not UTF-8 text. Save it as UTF-8, or export the game again")]
    NotUtf8,
    #[error("the file is not a snake-mcp game, or a log of `battlesnake play --output`")]
    Foreign,
    #[error(
        "the file has format version {0}, and this snake-mcp reads up to {VERSION}: \
         upgrade it"
    )]
    Newer(u32),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("turn {0} is damaged: {1}")]
    DamagedTurn(usize, String),
    #[error("the start position is not the one that the rules and the seed give")]
    Start,
    #[error("turn {0} cannot be played: {1}")]
    Move(u32, MoveError),
    #[error("turn {0} has food or hazards that the rules and the seed do not give")]
    Food(u32),
    #[error("the result's {0} is not what playing the {1} turns gives")]
    Result(&'static str, u32),
    #[error("the game is over, but its seed is missing")]
    NoSeed,
    #[error(transparent)]
    Log(#[from] LogError),
}
