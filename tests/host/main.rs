//! `chat`, `eval`, `tournament` and `tap`: the real binary and relay, with a scripted model on loopback.

mod chat;
mod comparison;
mod eval;
mod faults;
mod files;
mod gateways;
mod money;
mod network;
mod pictures;
mod scores;
mod secrets;
mod servers;
mod suites;
mod support;
#[cfg(unix)]
mod tap;
mod tournament;
