//! Tests of the commands that act as MCP clients or proxies: `chat`, `eval`, `tournament` and
//! `tap`; and of `dataset`, which shares the prompts of `eval`.
//!
//! They run the real binary and relay against mock models, bots and servers on loopback.

mod chat;
mod contests;
mod dataset;
mod faults;
mod files;
mod gateways;
mod network;
mod pictures;
mod secrets;
mod servers;
mod support;
#[cfg(unix)]
mod tap;
