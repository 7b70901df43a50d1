//! The relay: the server that owns a data folder's rooms.
//!
//! [`Settings`] are its flags, and [`Relay`] is the state that every transport shares while it
//! runs. The `election` module starts and stops it.

mod credential;
mod links;
mod protocol_logs;
mod registration;
mod running;
mod seat_holders;
mod settings;

pub use self::{
    credential::{Authority, Credential},
    links::Links,
    protocol_logs::ProtocolLog,
    registration::join_fragment,
    running::{MAX_MESSAGE_BYTES, Relay},
    seat_holders::{CallerId, CallerMark},
    settings::{DEFAULT_PORT, DataFolder, EMPTY_PORTS, ListenAddress, PortAndFolder, Settings},
};
