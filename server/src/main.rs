//! snake-mcp: the relay, its MCP server and its page, in one binary.

mod app;
mod audience;
mod bots;
mod cli;
mod http;
mod mcp;
mod metrics;
mod node;
mod refusal;
mod relay;
mod room;
mod seat_holders;
mod secret;
mod settings;
mod socket;
mod store;
mod table;
mod time;
mod tools;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::Cli::from_environment().run().unwrap_or_else(|error| {
        eprintln!("snake-mcp: {error:#}");
        ExitCode::FAILURE
    })
}
