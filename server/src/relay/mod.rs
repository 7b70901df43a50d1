//! The relay: the one process to a data folder that runs its rooms.

mod client;
mod links;
mod painters;
mod peer;
mod pictures;
mod recent;
mod reviews;
mod running;
mod seat_holders;
mod settings;
mod slow_reads;

pub use self::{
    client::{Destination, RelayClient, RelayRequest},
    links::Links,
    peer::Peer,
    reviews::ReviewedGame,
    running::{MAX_MESSAGE_BYTES, Relay},
    seat_holders::{CallerId, CallerMark},
    settings::{DEFAULT_PORT, DataFolder, EMPTY_PORTS, ListenAddress, PortAndFolder, Settings},
    slow_reads::Requester,
};
