//! The rules of events, tested without a store or a relay.

mod daily;
mod league;
mod race;
mod settings;
mod support;
