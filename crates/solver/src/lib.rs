//! The autopilot, the built-in bots, game reviews and puzzles.

pub mod autopilot;
pub mod bots;
pub mod history;
pub mod paths;
pub mod prover;
pub mod puzzle;
pub mod review;
pub mod stats;
