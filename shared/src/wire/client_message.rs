//! The messages that a page sends over its socket. `docs/socket.md` is their reference.

use serde::{Deserialize, Serialize};

use crate::{
    engine::{Direction, Position, Seed},
    ids::{GameId, HostKey, SeatKey},
};

/// A message from a page to the relay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    /// Presents the token and the name to play under. It may be sent again to change either.
    Hello { token: Option<String>, player: Option<String> },
    /// Identifies the page across reconnections, so that what it played stays credited to it.
    /// `id` is random for each tab, and `browser` is shared by the tabs of one browser.
    Tab {
        id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        browser: Option<String>,
    },
    /// Says whether this page's steps each wait for a key. The rankings mark such games.
    Pace { step_by_step: bool },
    /// Asks for a `pong`, which follows the answers to all earlier messages.
    Ping,
    /// Asks for the room's whole state.
    GetState,
    /// Subscribes to the autopilot's plans and to the room's tool calls. `traffic` needs the token.
    Follow {
        #[serde(default)]
        plan: bool,
        #[serde(default)]
        traffic: bool,
    },
    /// Asks how the room's game counts for this page, or for a `seat` of its match.
    GetStanding {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<SeatKey>,
    },

    /// Starts a classic game. While someone else is driving, it needs `take_over`.
    Start {
        width: Option<i64>,
        height: Option<i64>,
        #[serde(default)]
        take_over: bool,
    },
    /// Starts an unranked classic game that continues from `position`, with the food of `seed`.
    StartFrom {
        position: Position,
        seed: Seed,
        #[serde(default)]
        take_over: bool,
    },
    /// Plays the move that leads to `turn`. It takes the snake only if nobody is driving.
    Step { game_id: GameId, turn: u32, direction: Direction },
    /// Takes the snake from its driver.
    TakeOver { game_id: GameId },
    /// Acts as the `auto_path_find` tool does, except that switching the autopilot off hands the
    /// snake to this page.
    Autopilot { enabled: bool, tick_ms: Option<u32>, stop_at_score: Option<u32> },
    /// Pauses or resumes the autopilot, which keeps the snake either way.
    PauseAutopilot { game_id: GameId, paused: bool },
    /// Ends the game. A match needs its `host_key`.
    End { game_id: GameId, host_key: Option<HostKey> },

    /// Opens the lobby of a match in this room.
    StartMatch {
        seats: Option<usize>,
        side: Option<i64>,
        #[serde(default)]
        bots: Vec<String>,
        turn_timeout_s: Option<u32>,
    },
    /// Opens a lobby like that of a finished match, with the same bots and with seats reserved for
    /// the other players.
    Rematch { game_id: GameId },
    /// Fills an open seat with a bot.
    AddBot { bot: String },
    /// Reserves an open seat for a person who has no token.
    Invite,
    /// Reserves an open seat for an MCP client that has no token.
    InviteClient,
    /// Asks which seats of the lobby are reserved, and for whom.
    GetKeptSeats,
    /// Opens a seat of the lobby that is reserved or has a bot. Its invitation stops working.
    FreeSeat { game_id: GameId, snake: usize },
    /// Takes an open seat, or the one that the invitation `seat` reserves.
    JoinMatch { seat: Option<SeatKey> },
    /// Asks which snake a key moves, as a page does after a reload.
    ResumeSeat { seat: SeatKey },
    /// Asks for `seated` again, in case this tab took a seat and its socket closed before the
    /// answer.
    FindSeat,
    /// Chooses the seat's move that leads to `turn`.
    Move { seat: SeatKey, turn: u32, direction: Direction },
    /// Ends a match on the authority of the token, without its host key.
    EndMatch { game_id: GameId },

    /// Any other `type`. The protocol says that it is ignored.
    #[serde(other)]
    Unknown,
}
