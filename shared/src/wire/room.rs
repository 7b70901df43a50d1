//! A room as its viewers see it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{
    bounded_list::one_per_seat,
    engine::{Cell, Direction, MoveError, Position, Seed, Size},
};

/// How many of the latest moves [`RoomState::recent`] keeps.
const RECENT_MOVES: u32 = 12;

/// How long a webhook bot may take over a move.
pub const WEBHOOK_TIMEOUT_MS: u32 = 500;

/// The note that the relay writes for a bot that it cannot reach.
pub const UNREACHABLE_BOT_NOTE: &str = "(could not be reached, so it is not rated)";

/// How far a room's game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// No game yet, or an arena's lobby.
    Ready,
    Running,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayerKind {
    Person,
    /// An MCP client.
    Client,
    Autopilot,
    /// An arena bot, built in or behind a webhook.
    Bot,
}

/// Whoever moves a snake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Player {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub kind: PlayerKind,
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AutopilotState {
    #[default]
    Off,
    /// Driving, but from a position that it cannot yet prove safe.
    Recovering,
    On,
}

/// Who has the snake of a classic game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// Absent when nobody is driving, or the driver has gone: a key then plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver: Option<Player>,
    /// The driving page's number, as its `welcome` gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewer: Option<u64>,
    pub autopilot: AutopilotState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_at_score: Option<u32>,
}

/// The seats of a match, in the order of [`Position::snakes`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arena {
    pub seats: Vec<Seat>,
    pub turn_timeout_s: u32,
    /// The length of a turn when no MCP client is playing; otherwise turns are in lockstep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace_ms: Option<u32>,
}

/// One snake's place in a match, and who holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<Player>,
    /// Kept for an invited guest.
    pub reserved: bool,
    /// The lockstep turn is waiting for this seat's move.
    pub thinking: bool,
    /// Its latest note from a resolved turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The turn that resulted from the move which carried `note`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note_turn: Option<u32>,
}

impl Seat {
    /// Whether anyone may take it.
    pub fn is_open(&self) -> bool {
        self.player.is_none() && !self.reserved
    }
}

/// A player's reasons for one move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// The seat that wrote it; 0 in a classic game.
    pub snake: usize,
    pub text: String,
}

/// One turn, on the socket and in an export.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// One for each seat, eliminated or not.
    pub moves: Vec<Direction>,
    /// All the food after this turn, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub food: Option<Vec<Cell>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub notes: Vec<Note>,
    /// The seats that missed the deadline and went straight on.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_per_seat")]
    pub missed: Vec<usize>,
    /// Who drives a classic game from this turn on, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<Player>,
    /// Milliseconds since the previous turn. Exports only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms: Option<u32>,
}

impl Step {
    /// Plays this turn on `game`.
    pub fn apply(&self, game: &mut Position) -> Result<(), MoveError> {
        game.step(&self.moves)?;
        if let Some(food) = &self.food {
            game.food.clone_from(food);
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecentMove {
    pub turn: u32,
    pub direction: Direction,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// All that a viewer knows of a room: its latest game, and who plays it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomState {
    pub room: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<String>,
    pub status: Status,
    #[serde(flatten)]
    pub position: Position,
    /// Told once the game is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    #[serde(default)]
    pub control: Control,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arena: Option<Arena>,
    /// The latest moves of a classic game, oldest first. If none has a note, the last move that
    /// had one comes before them.
    #[serde(default, skip_serializing_if = "VecDeque::is_empty")]
    pub recent: VecDeque<RecentMove>,
    #[serde(default)]
    pub viewers: u32,
}

/// The error for a message that does not follow from the state held: ask for the whole state again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap;

impl RoomState {
    /// A room that has had no game, showing the standard start position.
    pub fn empty(room: &str) -> Self {
        Self {
            room: room.to_owned(),
            game_id: None,
            status: Status::Ready,
            position: Position::classic(Size::STANDARD),
            seed: None,
            control: Control::default(),
            arena: None,
            recent: VecDeque::new(),
            viewers: 0,
        }
    }

    /// Whether a lobby is open or a match is being played.
    pub fn has_live_match(&self) -> bool {
        self.arena.is_some() && self.status != Status::Over
    }

    /// Whether a match's turns come by the clock, and do not wait for every move.
    pub fn is_real_time(&self) -> bool {
        self.arena.as_ref().is_some_and(|arena| arena.pace_ms.is_some())
    }

    /// The seats of a match; none in a classic game.
    pub fn seats(&self) -> &[Seat] {
        self.arena.as_ref().map_or(&[], |arena| &arena.seats)
    }

    /// Who plays `snake` in a match.
    pub fn player_of(&self, snake: usize) -> Option<&Player> {
        self.seats().get(snake)?.player.as_ref()
    }

    /// Whether the seat of `snake` is kept for someone who has yet to take it.
    pub fn is_seat_kept(&self, snake: usize) -> bool {
        self.seats().get(snake).is_some_and(|seat| seat.reserved)
    }

    pub fn is_on_autopilot(&self) -> bool {
        self.control.autopilot != AutopilotState::Off
    }

    /// Whether the autopilot has the snake, and waits to be told to go on.
    pub fn is_autopilot_paused(&self) -> bool {
        let driver = self.control.driver.as_ref();
        !self.is_on_autopilot() && driver.is_some_and(|it| it.kind == PlayerKind::Autopilot)
    }

    /// Whether the autopilot has the snake, paused or not.
    pub fn is_autopilot_driver(&self) -> bool {
        self.is_on_autopilot() || self.is_autopilot_paused()
    }

    /// Plays `step`, which must be the one that makes the next `turn`.
    pub fn apply_step(&mut self, turn: u32, step: &Step) -> Result<(), Gap> {
        if turn != self.position.turn + 1 {
            return Err(Gap);
        }
        step.apply(&mut self.position).map_err(|_| Gap)?;
        self.note_step(step);
        Ok(())
    }

    /// Records the status, notes and moves of a step that `self.position` has just taken.
    pub fn note_step(&mut self, step: &Step) {
        self.status = if self.position.is_over() { Status::Over } else { Status::Running };
        if let Some(arena) = &mut self.arena {
            for note in &step.notes {
                if let Some(seat) = arena.seats.get_mut(note.snake) {
                    seat.note = Some(note.text.clone());
                    seat.note_turn = Some(self.position.turn);
                }
            }
            return;
        }
        let note = step.notes.first().map(|note| note.text.clone());
        self.recent.push_back(RecentMove {
            turn: self.position.turn,
            direction: step.moves[0],
            note,
        });
        let latest_note = self.recent.iter().rfind(|it| it.note.is_some()).map(|it| it.turn);
        let age = |turn: u32| self.position.turn.saturating_sub(turn);
        self.recent.retain(|it| age(it.turn) < RECENT_MOVES || Some(it.turn) == latest_note);
    }
}
