//! The relay: the one process to a data folder that runs its rooms.

mod client;
mod running;
mod seat_holders;
mod settings;

pub use self::{
    client::{Destination, Peer, RelayClient, RelayRequest},
    running::{MAX_MESSAGE_BYTES, Relay},
    seat_holders::CallerId,
    settings::{DEFAULT_PORT, ListenAddress, PortAndFolder, Settings},
};
