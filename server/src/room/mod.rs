//! Rooms. Each room is an actor: one task owns its game, and handles one message at a time.
//!
//! [`Rooms`] finds a room by name and returns a [`RoomHandle`], which sends a [`Request`] and
//! awaits the [`RoomReply`].
//!
//! | Module | Job |
//! |---|---|
//! | `actor` | Applies commands and clock events, saves them, and then broadcasts them |
//! | `clock` | Produces the autopilot's steps and a match's turns |
//! | `audience` | Writes broadcasts to viewers' sockets |
//! | `live` | Lists the live rooms for the wall, which is the screen that shows them all |
//! | `capacity`, `cpu_scheduler` | Share the room limit and the cores among rooms |
//! | `registry`, `services`, `load`, `bots` | Find rooms, and hold what they all use |
//! | `signing` | Puts a name on a finished game that its room has replaced |
//! | `handle`, `request`, `reply` | Define what an actor is sent, and what it answers |

mod actor;
mod audience;
mod bots;
mod capacity;
mod clock;
mod cpu_scheduler;
mod handle;
mod live;
mod load;
mod registry;
mod reply;
mod request;
mod services;
mod signing;

pub use self::{
    audience::{AudienceMessage, SocketWriter, frames},
    bots::Roster,
    handle::RoomHandle,
    live::{Paging, RoomSummary},
    registry::Rooms,
    reply::RoomReply,
    request::{Detour, IdempotencyKey, Request, Wait},
    services::Services,
};
