//! What can be done to a game, and what comes of it.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, Position, Seed, Size},
    ids::{HostKey, SeatKey},
    wire::Player,
};
use snake_solver::puzzle::Puzzle;

/// A change to a game, whichever transport it came by.
#[derive(Clone, Debug)]
pub enum Command {
    Start {
        opening: Opening,
        player: Option<String>,
        take_over: bool,
    },
    /// One step: of the classic snake, or of the sender's own in a match.
    Move {
        direction: Direction,
        note: Option<String>,
        expect_turn: Option<u32>,
        /// In a match, a reversal is then played and kills, as it does a webhook bot.
        allows_reversal: bool,
    },
    Path {
        directions: Vec<Direction>,
        note: Option<String>,
        expect_turn: Option<u32>,
    },
    TakeOver,
    Autopilot {
        enabled: bool,
        stop_at_score: Option<u32>,
        tick_ms: Option<u32>,
    },
    /// Halts the autopilot without taking its snake, or with `false` lets it go on.
    PauseAutopilot(bool),
    End {
        host_key: Option<HostKey>,
    },
    /// Ends a match on the authority of the relay's token, instead of its host key.
    EndMatch,
    StartMatch(MatchSetup),
    Rematch,
    AddBot(String),
    Invite(Guest),
    FreeSeat(usize),
    /// Takes an open seat, or the one that the sender's key reserves.
    Join {
        player: Option<String>,
    },
    /// Puts the sender's new name on what it has played.
    Rename,
}

/// Where a classic game begins.
#[derive(Clone, Debug)]
pub enum Opening {
    /// At the start, with a random seed unless one is chosen.
    Fresh(Size, Option<Seed>),
    /// In a position that a game can be running in.
    Position(Position, Seed),
    Puzzle(Box<Puzzle>),
}

/// The match to open. What is left out takes its default.
#[derive(Clone, Debug)]
pub struct MatchSetup {
    pub size: Size,
    pub seats: Option<usize>,
    pub bots: Vec<String>,
    pub seed: Option<Seed>,
    pub turn_timeout_s: Option<u32>,
}

/// Whom a seat is kept for. It is saved, so its variants keep their names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guest {
    #[default]
    Person,
    Client,
    /// A player of the match before.
    Returning(Player),
}

/// What a command did, beyond what the state shows.
///
/// It is saved as a forwarded call's receipt, so its fields keep their names in JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub steps_taken: Option<u32>,
    pub host_key: Option<HostKey>,
    /// A newly issued seat key.
    #[serde(rename = "seat")]
    pub seat_key: Option<SeatKey>,
    /// The caller's snake in a match.
    pub snake: Option<usize>,
    /// The turn that a seat's move is for, which the reply waits for.
    pub awaited_turn: Option<u32>,
    /// The running game that made way for a new one.
    pub stopped: Option<StoppedGame>,
    /// Another driver, who had the snake until this command.
    pub taken_from: Option<Player>,
    /// The autopilot found no game running, and began one.
    pub began_game: bool,
    /// Its step was the last that a saved game can hold.
    pub filled_record: bool,
    /// The number of the puzzle that it started.
    pub puzzle: Option<u32>,
}

/// A running game that a new one replaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoppedGame {
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
}
