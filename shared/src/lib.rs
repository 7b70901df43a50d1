//! The rules, players and messages of snake-mcp.
//!
//! Nothing here does I/O or reads a clock, so the relay and every page run the very same code.

pub mod autopilot;
pub mod bots;
mod bounded_list;
pub mod connect;
pub mod drawing;
pub mod engine;
pub mod history;
pub mod placeholder;
pub mod prover;
pub mod puzzle;
pub mod record;
pub mod review;
pub mod stats;
pub mod text;
pub mod wire;
