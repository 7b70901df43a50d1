//! Reaching the relay from any process.
//!
//! Of the processes that use a data folder, only the leader runs the relay. A [`RelayClient`]
//! answers each [`RelayRequest`] directly if this process is the leader, and otherwise forwards it
//! over HTTP. The `election` module tells the client where the relay is, and `http::peer` is the
//! receiving end.

mod accounts;
mod client;
mod events;
mod peer;
mod request;
mod turns;
pub mod version;

pub use self::{
    accounts::{FindAccount, ReloadAccounts},
    client::{Destination, RelayClient},
    events::ReconcileEvents,
    peer::{Peer, PeerProcess},
    request::{RelayRequest, unless_refused},
    turns::SavedTurns,
};
