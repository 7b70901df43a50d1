//! Reaching the relay from any process.
//!
//! One process to a data folder, the leader, runs the relay. A [`RelayClient`] answers each
//! [`RelayRequest`] in place if this process is the leader, and otherwise forwards it over HTTP.
//! The `election` module tells the client where the relay is, and `http/peer.rs` is the receiving
//! end.

mod client;
mod peer;
mod request;
pub mod version;

pub use self::{
    client::{Destination, RelayClient},
    peer::{Peer, PeerProcess},
    request::RelayRequest,
};
