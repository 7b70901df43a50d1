//! Which process runs a data folder's relay.
//!
//! Each either holds the folder's lock and runs the relay, or forwards to the one that does and
//! stands ready to take over.

mod candidate;
pub mod folder;
mod lifecycle;
mod lock;
pub mod shared_ports;
pub mod upkeep;

pub use self::{candidate::Candidate, lifecycle::Role};
