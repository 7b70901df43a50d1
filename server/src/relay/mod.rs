//! The running relay and its settings.

mod links;
mod running;
mod seat_holders;
mod settings;

pub use self::{
    links::Links,
    running::{MAX_MESSAGE_BYTES, Relay},
    seat_holders::{CallerId, CallerMark},
    settings::{DEFAULT_PORT, DataFolder, EMPTY_PORTS, ListenAddress, PortAndFolder, Settings},
};
