//! A room's game, and what each command does to it.
//!
//! This layer is pure: it never waits, and it has no I/O, clock or randomness of its own. What a
//! command needs of those comes through an [`Environment`].

mod arena;
mod classic;
mod command;
mod credit;
mod dispatch;
mod draft;
mod lobby;
pub mod ranking;
pub mod refusal;
mod room_game;
pub mod secret;
mod sender;
mod snapshot;

pub use self::{
    classic::{CLIENT_SILENCE, DEFAULT_TICK_MS, MAX_TICK_MS},
    command::{Command, Effect, Guest, MatchSetup, Opening, StoppedGame},
    draft::{Draft, Environment},
    lobby::TURN_TIMEOUTS_S,
    room_game::{Choice, Origin, RoomGame},
    sender::{Identity, Sender},
    snapshot::{Restoration, Snapshot},
};
