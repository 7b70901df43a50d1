//! The game layer, tested through its public API with a deterministic clock, ids and seeds.

mod autopilot;
mod classic;
mod credit;
mod driving;
mod ending;
mod events;
mod lobby;
mod permission;
mod players;
mod refusals;
mod snapshot;
mod standing;
mod support;
mod turns;
