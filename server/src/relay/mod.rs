//! The relay: the one process to a data folder that runs its rooms.

mod client;
mod peer;
mod running;
mod seat_holders;
mod settings;

pub use self::{
    client::{Destination, RelayClient, RelayRequest},
    peer::Peer,
    running::{MAX_MESSAGE_BYTES, Relay},
    seat_holders::CallerId,
    settings::{DEFAULT_PORT, DataFolder, ListenAddress, PortAndFolder, Settings},
};
