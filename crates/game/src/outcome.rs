//! The results of commands.

use snake_shared::{
    ids::{HostKey, SeatKey},
    wire::Player,
};

/// What a successful [`Command`](crate::Command) reports in addition to the room's new state.
///
/// In each variant, `taken_from` is the other driver who had the snake until this command, and
/// `reached_size_limit` says that the game was stopped because it reached the size limit of a saved
/// game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommandOutcome {
    /// `Start` began a classic game, which is the puzzle of this number if there is one.
    Started { stopped: Option<StoppedGame>, puzzle: Option<u32> },
    /// `Move` moved the classic snake.
    Moved { taken_from: Option<Player>, reached_size_limit: bool },
    /// `Path` moved the classic snake by this many of its directions.
    PathPlayed { steps_taken: u32, taken_from: Option<Player>, reached_size_limit: bool },
    /// `TakeOver` or `Autopilot` set who drives the running game.
    DriverSet { taken_from: Option<Player> },
    /// `Autopilot` found no game running, and began one.
    AutopilotBeganGame,
    /// `StartMatch`, `RetryMatch`, `Rematch` or `Challenge` opened a lobby.
    LobbyOpened { host_key: HostKey, stopped: Option<StoppedGame> },
    /// `Invite` reserved the seat that this key opens.
    Invited { seat_key: SeatKey },
    /// `Join` seated the sender.
    Joined { snake: usize, seat_key: SeatKey },
    /// `Move` recorded a seat's move, which is played when the match resolves `turn`.
    MoveChosen { snake: usize, turn: u32 },
    /// The command has nothing to report.
    Done,
}

/// A running classic game that was stopped to make way for a new game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoppedGame {
    /// Its drivers, and the client that started it under a name.
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
}

impl CommandOutcome {
    /// The snake that the command seated its sender at, or chose a move for.
    pub fn snake(&self) -> Option<usize> {
        match self {
            Self::Joined { snake, .. } | Self::MoveChosen { snake, .. } => Some(*snake),
            _ => None,
        }
    }

    /// The seat key that the command issued.
    pub fn seat_key(&self) -> Option<&SeatKey> {
        match self {
            Self::Invited { seat_key } | Self::Joined { seat_key, .. } => Some(seat_key),
            _ => None,
        }
    }

    /// The host key that the command issued.
    pub fn host_key(&self) -> Option<&HostKey> {
        match self {
            Self::LobbyOpened { host_key, .. } => Some(host_key),
            _ => None,
        }
    }

    /// The running game that the command replaced.
    pub fn stopped(&self) -> Option<&StoppedGame> {
        match self {
            Self::Started { stopped, .. } | Self::LobbyOpened { stopped, .. } => stopped.as_ref(),
            _ => None,
        }
    }

    /// The other driver from whom the command took the snake.
    pub fn taken_from(&self) -> Option<&Player> {
        match self {
            Self::Moved { taken_from, .. }
            | Self::PathPlayed { taken_from, .. }
            | Self::DriverSet { taken_from } => taken_from.as_ref(),
            _ => None,
        }
    }
}
