//! The models under test: how they are named and configured, what they are shown, and how they are
//! asked for moves.

mod identity;
mod instructions;
mod outline;
pub mod prompt;
mod server_limits;
mod session;
mod setup;
mod tested_model;
mod text_answer;
pub mod tools;
mod variant;

pub use self::{
    identity::Identities,
    instructions::Instructions,
    outline::TaskOutline,
    server_limits::{DEFAULT_JOBS, ServerLimits},
    session::{MAX_IDLE_REPLIES, ModelSession, TaskLabel, Transcript},
    setup::ModelSetup,
    tested_model::TestedModel,
    variant::{SystemFile, Variant, View, saved_name},
};
