//! snake-mcp: the relay, its MCP server and its page, in one binary.
//!
//! The modules are layers, and each uses only those after it: `cli`, `election`, `http`, `mcp`,
//! `tools`, `forwarding`, `relay`, `pictures`, `saved_games`, `room`. Any layer may use `cpu`,
//! `metrics` and `time`.

mod cli;
mod cpu;
mod election;
mod forwarding;
mod http;
mod mcp;
mod metrics;
mod pictures;
mod relay;
mod room;
mod saved_games;
mod time;
#[cfg(test)]
mod timing_tests;
mod tools;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::Cli::from_environment().run().unwrap_or_else(|error| {
        // An error may quote a name from a file or a server.
        eprintln!("snake-mcp: {}", snake_system::terminal::printable(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}
