//! The crate's tests, in one binary so that they link once.

mod arena;
mod autopilot;
mod bots;
mod brute_force;
mod classic;
mod history;
mod invariants;
mod prover;
mod puzzles;
mod record;
mod recording;
mod review;
mod seeds;
mod shortcuts;
mod support;
mod wire;
