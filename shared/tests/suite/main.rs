//! The crate's tests, in one binary so that they link once.

mod arena;
mod battlesnake;
mod board;
mod classic;
mod invariants;
mod modes;
mod record;
mod seeds;
mod support;
mod wire;
