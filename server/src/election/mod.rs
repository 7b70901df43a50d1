//! Leader election: which process runs a data folder's relay.
//!
//! The leader is the process that holds `relay.lock`. It runs the relay, and publishes its address
//! in `relay.json`. Every other process is a follower: it forwards its requests to the leader, and
//! polls the lock so as to take over when the leader ends. A process that can do neither, because
//! the disk is full or the leader is another version, is *blocked*: it refuses requests with the
//! cause, and keeps polling.
//!
//! | Module | Job |
//! |---|---|
//! | `candidate` | Polls the locks, and leads or follows |
//! | `lifecycle` | Starts and stops the relay in this process |
//! | `folder`, `lock`, `shared_ports` | Read and write the data folder's small files |
//! | `maintenance` | Opens, restores or unshares a data folder without running a relay |

mod candidate;
pub mod folder;
mod lifecycle;
mod lock;
pub mod maintenance;
pub mod shared_ports;

pub use self::{candidate::Candidate, lifecycle::Role};
