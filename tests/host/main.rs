//! Tests of the commands that act as MCP clients or proxies: `chat`, `eval`, `tournament` and
//! `tap`. They run the real binary and relay against mock models, bots and servers on loopback.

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
