//! The crate's tests, in one binary so that they link once.

mod autopilot;
mod bots;
mod brute_force;
mod history;
mod labels;
mod match_brute_force;
mod match_review;
mod modes;
mod prover;
mod puzzles;
mod recording;
mod review;
mod shortcuts;
#[path = "../../../../shared/tests/suite/support.rs"]
mod support;
