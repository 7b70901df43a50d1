//! The messages that the relay sends over a room's socket. `docs/socket.md` is their reference.

use serde::{Deserialize, Serialize};

use super::{
    Account, Arena, ChatUpdate, Control, EventReport, ModelOffer, OwnEntry, OwnSeat, Player,
    Problem, Ranking, RoomState, RpcExchange, Status, Step, ToolCallLog,
};
use crate::{
    engine::{Direction, EndReason, Ruleset, Seed},
    ids::{GameId, HostKey, SeatKey},
};

/// A message from the relay to a viewer.
///
/// The variants up to `Viewers` are broadcast, and [`RoomState::apply`] follows all but
/// `Deadline`. The rest answer one socket, or go to those that subscribe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    /// The whole room. It is the first message on every socket, the answer to `get_state`, and
    /// what a viewer that fell behind gets in place of the steps that it missed.
    State(Box<RoomState>),
    /// A new game or lobby replaces the last one.
    Start(Box<RoomState>),
    /// The step that led to `turn`.
    Step {
        turn: u32,
        #[serde(flatten)]
        step: Step,
    },
    /// Consecutive steps, the first of which led to `turn`.
    Steps {
        turn: u32,
        steps: Vec<Step>,
    },
    /// The game is over. This follows the last step.
    End {
        turn: u32,
        end_reason: EndReason,
        /// Absent from an attempt at a race.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seed: Option<Seed>,
    },
    /// The driver or the autopilot's settings of a classic game have changed.
    Control(Control),
    /// The seats of a match have changed.
    Seats {
        status: Status,
        arena: Arena,
    },
    /// The longest that a match will stay on `turn`: the time limit of a lockstep turn, the
    /// countdown to real-time play, or the time that a league's duel waits for its entrants.
    Deadline {
        turn: u32,
        ms_left: u32,
    },
    /// The room's owner has a new name.
    Owner(Account),
    Viewers {
        count: u32,
    },

    /// Answers `hello`. It is sent again when the socket's player is renamed.
    Welcome {
        viewer: u64,
        /// Whether the socket may drive the games of this room.
        can_drive: bool,
        /// Whether the socket gave the token, or the relay has none.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_operator: bool,
        /// The player whose key the socket gave.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        player: Option<Account>,
    },
    /// The seats of this socket's player. It is sent after `welcome`, and whenever they change.
    OwnSeats {
        seats: Vec<OwnSeat>,
    },
    /// Answers `challenge` with the room in which the duel waits.
    Challenged {
        room: String,
    },
    /// Answers `ping`, after the answers to all of this socket's earlier messages.
    Pong,
    /// The autopilot's route, starting from the position at `turn`.
    Plan {
        turn: u32,
        moves: Vec<Direction>,
    },
    /// Tool calls, oldest first. A call that waits is sent when it begins, and again with the same
    /// `id` when it has finished.
    Traffic {
        calls: Vec<ToolCallLog>,
    },
    /// MCP messages. As in `Traffic`, one that waits is sent twice.
    Protocol {
        exchanges: Vec<RpcExchange>,
    },
    /// It is sent on subscribing to `chat`, and whenever the offer changes.
    Models(ModelOffer),
    /// A change to this socket's own conversation.
    Chat(ChatUpdate),
    /// A change to the conversation that someone else shows in this room.
    ShownChat(ChatUpdate),
    /// That conversation is no longer shown. Any later `ShownChat` is of another one.
    ChatHidden,
    /// Answers `get_standing`.
    Standing(PageStanding),
    /// Answers `get_event`, `enter_league` and `leave_league`.
    Event {
        report: Box<EventReport>,
        you: OwnEntry,
    },
    /// Answers `start_match` and `rematch`.
    Hosting {
        host_key: HostKey,
    },
    /// Answers `join_match`, `resume_seat` and `find_seat`. The key `seat` moves the snake at index
    /// `snake`.
    Seated {
        seat: SeatKey,
        snake: usize,
    },
    /// Answers `invite` and `invite_client` with a key that admits a guest to one seat.
    Invitation {
        seat: SeatKey,
    },
    /// Answers `get_kept_seats`.
    KeptSeats {
        seats: Vec<KeptSeat>,
    },
    /// A message was refused and nothing changed. A driver drops its unconfirmed steps.
    Error(Problem),

    /// Any other `type`. The protocol says that it is ignored.
    #[serde(other)]
    Unknown,
}

/// A seat of a lobby that is reserved for someone in particular.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeptSeat {
    pub snake: usize,
    #[serde(flatten)]
    pub kept_for: KeptFor,
}

/// Whom a seat is reserved for. `seat` is the key that the host must pass on to them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "snake_case")]
pub enum KeptFor {
    Person {
        seat: SeatKey,
    },
    Client {
        seat: SeatKey,
    },
    /// The player who had it in the previous match, and whose old key still opens it, or the player
    /// who is challenged.
    Rematch {
        player: Player,
    },
}

/// How a room's game counts for the page that asks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageStanding {
    /// `None`, which is written as `""`, if the room has had no game.
    #[serde(with = "empty_if_none")]
    pub game_id: Option<GameId>,
    /// Whether this tab has driven the game, or switched its autopilot on.
    pub has_played: bool,
    /// Whether the game is a retry that this browser started and that nobody else has played.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_own_retry: bool,
    /// The score, if every move came from this browser and the autopilot was never on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unaided_score: Option<u32>,
    /// The mode of a classic game, unless it is the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Ruleset>,
    /// Once the game is over: the place, from 1, of a classic game or of the seat's player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<(Ranking, u32)>,
    /// Whether the game is a finished match that changed no rating.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unrated: bool,
    /// Whether the seat has lost its match, as it can even when the match has no winner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_loss: bool,
}

mod empty_if_none {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::GameId;

    pub fn serialize<S: Serializer>(game_id: &Option<GameId>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(game_id.as_ref().map_or("", GameId::as_str))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<GameId>, D::Error> {
        let game_id = String::deserialize(from)?;
        Ok((!game_id.is_empty()).then(|| game_id.into()))
    }
}
