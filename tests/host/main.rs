//! `chat`, `eval` and `tap`: the real binary and relay, with a scripted model on loopback.

mod chat;
mod eval;
mod faults;
mod gateways;
mod network;
mod servers;
mod support;
#[cfg(unix)]
mod tap;
