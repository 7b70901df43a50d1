//! Leader election: which process runs a data folder's relay.
//!
//! The leader is the process that holds `relay.lock`. It runs the relay, and publishes its address
//! in `relay.json`. Every other process is a follower: it forwards its requests to the leader, and
//! polls the lock so as to take over when the leader ends.

mod candidate;
pub mod folder;
mod lifecycle;
mod lock;
pub mod shared_ports;
pub mod upkeep;

pub use self::{candidate::Candidate, lifecycle::Role};
