//! The models under test: how they are named and configured, what they are shown, and how they are
//! asked for moves.

mod identity;
pub mod prompt;
mod server_limits;
mod session;
mod setup;
mod tested_model;
pub mod tools;

pub use self::{
    identity::Identities,
    server_limits::{DEFAULT_JOBS, ServerLimits},
    session::{Instructions, MAX_IDLE_REPLIES, ModelSession, TaskLabel, Transcript},
    setup::{ModelSetup, View},
    tested_model::TestedModel,
};
