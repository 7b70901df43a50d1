//! The socket's messages, and how each changes a room's state.
//!
//! Readers ignore types and fields that they don't know.

use serde::{Deserialize, Serialize};

use super::{Arena, Control, Gap, Problem, RoomState, Status, Step, ToolCallLog};
use crate::engine::{Direction, EndReason, Seed};

/// What the relay sends to a viewer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    /// The whole room: first on every socket, after `get_state`, and to a viewer that fell behind.
    State(Box<RoomState>),
    /// A new game or lobby replaces the last one.
    Start(Box<RoomState>),
    /// The step that made `turn`.
    Step {
        turn: u32,
        #[serde(flatten)]
        step: Step,
    },
    /// Consecutive steps, the first of which made `turn`.
    Steps {
        turn: u32,
        steps: Vec<Step>,
    },
    /// Follows the last step, however the game ended.
    End {
        turn: u32,
        end_reason: EndReason,
        seed: Seed,
    },
    Control(Control),
    Seats {
        status: Status,
        arena: Arena,
    },
    Viewers {
        count: u32,
    },

    // The rest go only to the socket that asked.
    /// Answers `hello`. `can_drive` is false on a shared relay without the token.
    Welcome {
        viewer: u64,
        can_drive: bool,
    },
    /// The autopilot's route, starting from the position at `turn`.
    Plan {
        turn: u32,
        moves: Vec<Direction>,
    },
    /// Tool calls, oldest first. One that has finished repeats the `id` that it began with.
    Traffic {
        calls: Vec<ToolCallLog>,
    },
    /// Answers `start_match`.
    Hosting {
        host_key: String,
    },
    /// Answers `join_match` and `resume_seat`: `snake` is the index that the key `seat` moves.
    Seated {
        seat: String,
        snake: usize,
    },
    /// Answers `invite`: a key that admits a guest to one seat.
    Invitation {
        seat: String,
    },
    /// A message was refused and nothing changed. A driver drops its unconfirmed steps.
    Error(Problem),
    #[serde(other)]
    Unknown,
}

/// What a page sends to the relay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    /// Presents the token and the name to play under. May be sent again to change either.
    Hello {
        token: Option<String>,
        player: Option<String>,
    },
    GetState,
    /// Chooses the extras that this socket gets. `traffic` needs the token.
    Follow {
        #[serde(default)]
        plan: bool,
        #[serde(default)]
        traffic: bool,
    },

    /// Starts a classic game. While another driver is active it needs `take_over`.
    Start {
        width: Option<i64>,
        height: Option<i64>,
        #[serde(default)]
        take_over: bool,
    },
    /// The move that makes `turn`. It takes the snake only if nobody is driving.
    Step {
        game_id: String,
        turn: u32,
        direction: Direction,
    },
    TakeOver {
        game_id: String,
    },
    /// As the `auto_path_find` tool. Switching it off hands the snake to this page.
    Autopilot {
        enabled: bool,
        tick_ms: Option<u32>,
        stop_at_score: Option<u32>,
    },
    End {
        game_id: String,
        host_key: Option<String>,
    },

    /// Opens a lobby in this room.
    StartMatch {
        seats: Option<usize>,
        side: Option<i64>,
        #[serde(default)]
        bots: Vec<String>,
        turn_timeout_s: Option<u32>,
    },
    AddBot {
        bot: String,
    },
    /// Reserves an open seat for a guest who has no token.
    Invite,
    /// Takes an open seat, or the one that the invitation `seat` reserves.
    JoinMatch {
        seat: Option<String>,
    },
    /// Asks which snake a key moves, after a reload.
    ResumeSeat {
        seat: String,
    },
    /// The seat's move for `turn`, the turn that it will make.
    Move {
        seat: String,
        turn: u32,
        direction: Direction,
    },
    #[serde(other)]
    Unknown,
}

impl RoomState {
    /// Follows one broadcast. Messages that say nothing about the room are ignored.
    pub fn apply(&mut self, message: &ServerMessage) -> Result<(), Gap> {
        match message {
            ServerMessage::State(state) | ServerMessage::Start(state) => self.clone_from(state),
            ServerMessage::Step { turn, step } => self.apply_step(*turn, step)?,
            ServerMessage::Steps { turn, steps } => {
                for (turn, step) in (*turn..=u32::MAX).zip(steps) {
                    self.apply_step(turn, step)?;
                }
            }
            ServerMessage::End { turn, .. } if *turn != self.position.turn => return Err(Gap),
            ServerMessage::End { end_reason, seed, .. } => {
                self.position.end_reason = Some(*end_reason);
                self.status = Status::Over;
                self.seed = Some(*seed);
                self.control = Control::default();
            }
            ServerMessage::Control(control) => self.control.clone_from(control),
            ServerMessage::Seats { status, arena } => {
                self.status = *status;
                self.arena = Some(arena.clone());
            }
            ServerMessage::Viewers { count } => self.viewers = *count,
            _ => {}
        }
        Ok(())
    }
}
