//! The JSON that the relay exchanges with pages and other programs.
//!
//! A room's socket has one enum for each direction: [`ClientMessage`] and [`ServerMessage`].
//! Readers ignore types and fields that they do not know. These types are a documented interface,
//! so a field's name in JSON must not change.

mod account;
mod api;
mod chat;
mod client_message;
mod event;
mod live;
mod player;
mod problem;
mod room;
mod rpc;
mod server_message;
mod step;

pub use self::{
    account::{
        Account, AccountList, AccountWithKey, BestScore, JoinRequest, OwnAccount, OwnSeat, Profile,
        RankedBest, RenameRequest, SeatStage,
    },
    api::{GameList, GameSummary, RankedGame, Ranking, Rankings, Rating, RelayInfo, ToolCallLog},
    chat::{
        ChatContent, ChatEntry, ChatStatus, ChatUpdate, MAX_QUESTION_CHARS, ModelFault, ModelOffer,
        ModelSettings,
    },
    client_message::{ClientMessage, Subscriptions},
    event::{
        DAILY, DuelEnding, DuelReport, EventFormat, EventList, EventReport, EventStatus,
        EventSummary, LeagueReport, MAX_STEPS_WITHOUT_FOOD, NewEvent, OwnEntry, PairingSystem,
        PlayMethod, Standing,
    },
    live::{LiveList, LiveRoom, WALL_PLACES, WallBoard, WallMessage, WallPage, WallSnake},
    player::{
        AUTOPILOT_NAME, Arena, AutopilotState, Control, Player, PlayerKind, Seat, UNNAMED_CLIENT,
        UNNAMED_PERSON, UNREACHABLE_BOT_NOTE, WEBHOOK_TIMEOUT_MS,
    },
    problem::{Problem, RefusalCode},
    room::{Classic, Game, Gap, RecentMove, RoomState, Status},
    rpc::{BOARD_TOOL, CANCELLED, RpcExchange, RpcKind, RpcPeer},
    server_message::{KeptFor, KeptSeat, PageStanding, ServerMessage},
    step::{Latency, Note, Step},
};
