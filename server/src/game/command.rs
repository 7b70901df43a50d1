//! What a room can be asked to do, whichever transport the request came by.

use serde::{Deserialize, Serialize};
use snake_shared::{
    engine::{Direction, Seed, Size},
    wire::Player,
};

pub struct Request {
    pub sender: Sender,
    pub command: Command,
    /// The game that the caller means; refused if the room has moved on.
    pub game_id: Option<String>,
    /// The key of the caller's arena seat.
    pub seat: Option<String>,
}

impl Request {
    pub fn new(sender: Sender, command: Command) -> Self {
        Self { sender, command, game_id: None, seat: None }
    }
}

#[derive(Clone, Debug)]
pub enum Sender {
    Page {
        viewer: u64,
        name: Option<String>,
    },
    Client {
        name: Option<String>,
    },
    /// A person at the board inside a chat. A button there takes the snake over, as a tool does.
    Chat,
    /// Only looks, and is not a sign that the driver is still there.
    Observer,
}

#[derive(Clone, Debug)]
pub enum Command {
    Look,
    Wait(Goal),
    Start {
        size: Size,
        seed: Option<Seed>,
        player: Option<String>,
        take_over: bool,
    },
    /// One step: of the classic snake, or of the request's seat.
    Move {
        direction: Direction,
        note: Option<String>,
        expect_turn: Option<u32>,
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
    End {
        host_key: Option<String>,
    },
    StartMatch(MatchSetup),
    AddBot(String),
    Invite,
    /// Takes an open seat, or the one that the request's key reserves.
    Join {
        player: Option<String>,
    },
}

/// What ends a wait, besides the end of the game. With neither, a seat waits for its turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Goal {
    pub score: Option<u32>,
    pub turn: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct MatchSetup {
    pub size: Size,
    pub seats: Option<usize>,
    pub bots: Vec<String>,
    pub seed: Option<Seed>,
    pub turn_timeout_s: Option<u32>,
}

/// What a command did, beyond what the state shows. Stored as a forwarded call's receipt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub steps_taken: Option<u32>,
    pub host_key: Option<String>,
    /// A newly issued seat key.
    pub seat: Option<String>,
    /// The caller's snake in a match.
    pub snake: Option<usize>,
    /// The turn that a seat's move is for, which the answer waits for.
    pub awaited_turn: Option<u32>,
    /// The running game that made way for a new one.
    pub stopped: Option<StoppedGame>,
    /// Another driver, who had the snake until this command.
    pub taken_from: Option<Player>,
    /// The autopilot found no game running, and began one.
    pub began_game: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoppedGame {
    pub players: Vec<Player>,
    pub turn: u32,
    pub score: u32,
}
