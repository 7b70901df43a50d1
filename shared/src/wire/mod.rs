//! What the relay and its pages say to each other, as JSON.

mod api;
mod extra;
mod live;
mod messages;
mod problem;
mod room;

pub use api::{
    GameList, GameSummary, Leaderboard, RankedGame, RankingEntry, Rankings, Rating, RatingEntry,
    RelayInfo, ToolCallLog,
};
pub use extra::{ExtraClientMessage, ExtraServerMessage, KeptFor, KeptSeat, PageStanding, Ranking};
pub use live::{LiveList, LiveRoom, WALL_PLACES, WallBoard, WallMessage, WallPage, WallSnake};
pub use messages::{ClientMessage, ServerMessage};
pub use problem::{Problem, RefusalCode};
pub use room::{
    Arena, AutopilotState, Control, Gap, Note, Player, PlayerKind, RecentMove, RoomState, Seat,
    Status, Step, UNREACHABLE_BOT_NOTE, WEBHOOK_TIMEOUT_MS,
};
