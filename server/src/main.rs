//! The `snake-mcp` binary: a Snake server that people play in a browser and AIs play through MCP.
//!
//! The server is called the *relay*. It serves the page, its WebSockets and MCP on one port, and
//! keeps each game in a *room*. Several processes may use one data folder, as when two AI
//! applications each launch `snake-mcp stdio`. They elect a leader, which runs the relay, and the
//! others forward their calls to it.
//!
//! The modules are layers. Each uses only those below it.
//!
//! | Module | Job |
//! |---|---|
//! | [`cli`] | Parses the command line, and runs the command |
//! | [`election`] | Decides which process runs a data folder's relay, and starts and stops it |
//! | [`http`] | Serves the page, the sockets, the JSON API and MCP over HTTP |
//! | [`ask`] | Runs the conversations of the page's Ask panel, as an MCP client of the relay |
//! | [`mcp`] | Speaks the Model Context Protocol on any transport |
//! | [`tools`] | Turns a tool call into a request to a room, and the reply into a result |
//! | [`forwarding`] | Sends a call to the leader, and retries it across a hand-over |
//! | [`relay`] | Holds the settings and the state that every transport shares |
//! | [`events`] | Takes entries and attempts, and moves races and leagues along |
//! | [`pictures`] | Renders and caches PNG previews and GIF replays |
//! | [`saved_games`] | Runs slow reads of the store: exports, reviews and searches |
//! | [`room`] | Runs one actor for each room, which changes, saves and broadcasts its game |
//! | [`players`] | Keeps the accounts in memory, and tracks the seats that each player has |
//! | [`cpu`], [`metrics`], [`revisions`], [`time`] | Small utilities for any layer |
//!
//! The rules are in other crates: `snake_shared` has the engine, `snake_game` says what each
//! command does to a room's game, and `snake_store` saves it.

mod ask;
mod cli;
mod cpu;
mod election;
mod events;
mod forwarding;
mod http;
mod mcp;
mod metrics;
mod pictures;
mod players;
mod relay;
mod revisions;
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
