//! What the relay and its pages say to each other, as JSON.

mod api;
mod messages;
mod problem;
mod room;

pub use api::{GameList, GameSummary, Leaderboard, RankedGame, Rating, RelayInfo, ToolCallLog};
pub use messages::{ClientMessage, ServerMessage};
pub use problem::{Problem, RefusalCode};
pub use room::{
    Arena, AutopilotState, Control, Gap, Note, Player, PlayerKind, RecentMove, RoomState, Seat,
    Status, Step,
};
