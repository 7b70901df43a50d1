//! Rooms. Each is a task that puts requests in order, saves what they change, and then tells its
//! viewers.

mod actor;
mod audience;
mod bots;
mod clock;
mod deadline;
mod event;
mod game_log;
mod handle;
mod live;
mod load;
mod pilot;
mod planning;
mod referee;
mod registry;
mod request;
mod services;
mod waiter;

pub use self::{
    audience::{AudienceMessage, SocketWriter, frames},
    bots::Roster,
    handle::RoomHandle,
    live::{Paging, RoomSummary},
    registry::Rooms,
    request::{Forwarded, Request, RoomReply, Wait},
    services::Services,
};
