//! The crate's tests, in one binary so that they link once.

mod arena;
mod board;
mod classic;
mod invariants;
mod record;
mod seeds;
mod support;
mod wire;
