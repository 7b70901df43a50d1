//! The messages that a page sends over its socket. `docs/socket.md` is their reference.

use serde::{Deserialize, Serialize};

use super::ModelSettings;
use crate::{
    engine::{Direction, Position, Seed},
    ids::{EventName, GameId, HostKey, PlayerId, PlayerKey, SeatKey},
};

/// A message from a page to the relay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ClientMessage {
    /// Presents the token, and a player's key or else the name to play under. It may be sent again
    /// to change any of them.
    Hello {
        token: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        key: Option<PlayerKey>,
        player: Option<String>,
    },
    /// Puts the name from `hello` on a finished classic game that this tab played without a key.
    Sign { game_id: GameId },
    /// Identifies a page that has no key, so that what it played stays credited to it.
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
    /// Replaces the socket's subscriptions.
    Follow(Subscriptions),
    /// Asks how the room's game counts for this page, or for a `seat` of its match.
    GetStanding {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<SeatKey>,
    },

    /// Starts a classic game. While someone else is driving, it needs `take_over`.
    Start {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        mode: Option<String>,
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
    /// Starts an attempt at a race. While someone else is driving, it needs `take_over`.
    StartAttempt {
        event: EventName,
        #[serde(default)]
        take_over: bool,
    },
    /// Asks for an event's standings, and for this page's place in them.
    GetEvent { event: EventName },
    /// Enters a league that has not started, to play by hand.
    EnterLeague { event: EventName },
    /// Withdraws from a league that has not started.
    LeaveLeague { event: EventName },
    /// Plays the move that leads to `turn`. It takes the snake only if nobody is driving.
    Step { game_id: GameId, turn: u32, direction: Direction },
    /// Takes the snake from its driver.
    TakeOver { game_id: GameId },
    /// Acts as the `auto_path_find` tool does, except that switching the autopilot off hands the
    /// snake to this page.
    Autopilot { enabled: bool, tick_ms: Option<u32>, stop_at_score: Option<u32> },
    /// Pauses or resumes the autopilot, which keeps the snake either way.
    PauseAutopilot { game_id: GameId, paused: bool },
    /// Ends the game. A match needs its `host_key`, and `seat` is the one that forfeits.
    End {
        game_id: GameId,
        host_key: Option<HostKey>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<SeatKey>,
    },

    /// Opens the lobby of a match in this room.
    StartMatch {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        mode: Option<String>,
        seats: Option<usize>,
        side: Option<i64>,
        #[serde(default)]
        bots: Vec<String>,
        turn_timeout_s: Option<u32>,
        /// Whether the sender takes a seat in the same step, before anyone else can.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        join: bool,
    },
    /// Starts an unranked match that continues from `position`, with the food of `seed`. The
    /// sender plays `snake`, and `bots` play the others in seat order.
    RetryMatch { position: Position, seed: Seed, snake: usize, bots: Vec<String> },
    /// Opens a duel in a new room, seats the sender, and keeps the other seat for this player.
    Challenge {
        player_id: PlayerId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        mode: Option<String>,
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
    /// Opens a seat of the lobby that is reserved or has a bot, or any seat in a player's room. Its
    /// key stops working.
    FreeSeat { game_id: GameId, snake: usize },
    /// Takes an open seat, or the one that the invitation `seat` reserves.
    JoinMatch { seat: Option<SeatKey> },
    /// Gives up a seat of a lobby in any room, whether it is taken or kept. A player needs no
    /// `seat`.
    LeaveMatch {
        game_id: GameId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<SeatKey>,
    },
    /// Asks which snake a key moves, as a page does after a reload.
    ResumeSeat { seat: SeatKey },
    /// Asks for `seated` again, if this player or this tab has a seat.
    FindSeat,
    /// Chooses the seat's move that leads to `turn`.
    Move { seat: SeatKey, turn: u32, direction: Direction },
    /// Ends a match without its host key. `seat` is the one that forfeits.
    EndMatch {
        game_id: GameId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seat: Option<SeatKey>,
    },

    /// Says `text` to a model, which then acts in this room. An answer in progress is stopped.
    Ask {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// Stops the answer in progress.
    StopAnswer,
    /// Stops the answer in progress, and forgets the conversation.
    ClearChat,
    /// Shows the conversation to this room's viewers, or hides it again.
    ShowChat { shown: bool },
    /// Names the operator's model, on a relay whose flags name none.
    SetModel(ModelSettings),

    /// Any other `type`. The protocol says that it is ignored.
    #[serde(other)]
    Unknown,
}

/// The messages that a socket gets only if it asks for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subscriptions {
    /// The autopilot's route.
    pub plan: bool,
    /// The room's tool calls, for the operator and the room's owner.
    pub traffic: bool,
    /// All of the room's MCP messages, for the operator and the room's owner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub protocol: bool,
    /// The models on offer, the socket's own conversation, and one that is shown in the room.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub chat: bool,
}
