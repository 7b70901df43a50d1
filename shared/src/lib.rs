//! The rules, players and messages of snake-mcp.
//!
//! Nothing here does I/O or reads a clock, so the relay and every page run the very same code.

mod bounded_list;
pub mod connect;
pub mod engine;
pub mod ids;
pub mod placeholder;
pub mod record;
pub mod text;
pub mod wire;
