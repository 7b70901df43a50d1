//! The command line: its grammar, and the dispatch of each command to the module that runs it.

mod client_options;
mod config;
mod dataset;
mod duration;
mod events;
mod game_argument;
mod games;
mod interruption;
mod lazy_relay;
mod logging;
mod output;
mod players;
mod puzzles;
mod relay;
mod request;
mod review;
mod runtime;
mod signals;
mod solve;
mod stdout;
mod unshare;
mod variables;
mod verify;

use std::{path::PathBuf, process::ExitCode};

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use snake_battlesnake::bridge;
use snake_eval::{EvalOptions, TournamentOptions, run_eval, run_tournament};
use snake_mcp_client::{chat, tap};

use self::{client_options::ClientOptions, lazy_relay::with_lazy_relay, logging::Logging};
use crate::relay::{DataFolder, PortAndFolder, Settings};

/// Snake in the browser that a person can play, any AI can drive through MCP, and a crowd can
/// watch.
///
/// With no command, it runs `serve`.
#[derive(Parser)]
#[command(name = "snake-mcp", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    relay: RelayOptions,
}

#[derive(clap::Args)]
struct RelayOptions {
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Run the relay: the page, its sockets and MCP over HTTP, on one port
    Serve(RelayOptions),
    /// Speak MCP on stdio, and start or join the same relay for browsers
    Stdio {
        #[command(flatten)]
        client: ClientOptions,
        #[command(flatten)]
        relay: RelayOptions,
    },
    /// Print the settings that connect an MCP client to this binary
    Config(config::Options),
    /// Talk to a model that holds the tools
    #[command(mut_arg("room", |room| room.conflicts_with("config")))]
    Chat {
        #[command(flatten)]
        options: chat::Options,
        #[command(flatten)]
        client: ClientOptions,
        #[command(flatten)]
        location: PortAndFolder,
    },
    /// Compare models on fixed seeds: in survival, puzzles or classic games
    Eval {
        #[command(flatten)]
        options: EvalOptions,
        #[command(flatten)]
        location: PortAndFolder,
    },
    /// Rate models and bots by matches of all against all
    Tournament {
        #[command(flatten)]
        options: TournamentOptions,
        #[command(flatten)]
        location: PortAndFolder,
    },
    /// Write training data: positions as JSON Lines, with a proved label for every move
    Dataset(dataset::Options),
    /// Play a Battlesnake bot that runs on this machine on a relay elsewhere, as a player
    Bot {
        #[command(flatten)]
        options: bridge::Options,
        #[command(flatten)]
        client: ClientOptions,
    },
    /// List, export, delete, prune, back up and restore saved games
    Games(games::Options),
    /// List, rename and remove players, and replace a key or the join code
    Players(players::Options),
    /// Hold a race or a league, and export its standings
    Events(events::Options),
    /// Prove which move lost a finished game, and show the way out
    Review(review::Options),
    /// Print the /move request that a snake had on one turn of a match
    Request(request::Options),
    /// Print puzzles, each with one move that survives
    Puzzles(puzzles::Options),
    /// Forget which ports have been shared, so that they drive without a token again
    Unshare(DataFolder),
    /// Play autopilot games, with no server, and report their steps
    Solve(solve::Options),
    /// Log the traffic of any stdio MCP server
    Tap(tap::Options),
    /// Play an exported game or a Battlesnake log again, and check its result
    Verify {
        /// The exported game, or the output of `battlesnake play --output`
        #[arg(value_parser = snake_system::path::parser())]
        file: PathBuf,
    },
}

impl Cli {
    /// Parses the arguments and the environment variables, or exits with a usage error.
    ///
    /// An empty variable counts as unset, because Compose files and client settings write it so.
    pub fn from_environment() -> Self {
        let ignore_if_empty = |arg: Arg| match arg.get_env().and_then(std::env::var_os) {
            Some(value) if value.is_empty() => arg.env(None),
            _ => arg,
        };
        let command = Self::command().mut_args(ignore_if_empty);
        let command = command.mut_subcommands(|subcommand| subcommand.mut_args(ignore_if_empty));
        variables::reject_unexpanded(&command).unwrap_or_else(|error| error.exit());
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or(Command::Serve(self.relay)) {
            Command::Serve(RelayOptions { settings, logging }) => {
                logging.start();
                runtime::multi_threaded(relay::serve(settings))
            }
            Command::Stdio { client, relay: RelayOptions { settings, logging } } => {
                logging.start();
                // One thread has the lowest latency here. The client makes one call at a time, and
                // several workers would wake each other at every hop.
                runtime::single_threaded(relay::stdio(settings, client))
            }
            Command::Config(options) => config::run(&options),
            Command::Chat { options, client, location } => {
                runtime::multi_threaded(with_lazy_relay(location, async |relay, terminated| {
                    tokio::select! {
                        result = chat::run(options, || relay.connect(client)) => result,
                        code = terminated => Ok(code.into()),
                    }
                }))
            }
            Command::Eval { options, location } => {
                runtime::multi_threaded(with_lazy_relay(location, async |relay, terminated| {
                    let connect = || relay.connect(ClientOptions::default());
                    run_eval(options, connect, terminated).await.inspect(|_| relay.explain_links())
                }))
            }
            Command::Tournament { options, location } => {
                runtime::multi_threaded(with_lazy_relay(location, async |relay, terminated| {
                    let connect = || relay.connect(ClientOptions::default());
                    run_tournament(options, connect, relay, terminated)
                        .await
                        .inspect(|_| relay.explain_links())
                }))
            }
            Command::Bot { options, client: ClientOptions { room, key } } => {
                runtime::single_threaded(async {
                    bridge::run(options, key, room, signals::any_stop()?).await?;
                    Ok(ExitCode::SUCCESS)
                })
            }
            Command::Games(options) => {
                Logging::start_for_warnings();
                runtime::single_threaded(games::run(options))
            }
            Command::Players(options) => {
                Logging::start_for_warnings();
                runtime::single_threaded(players::run(options))
            }
            Command::Events(options) => {
                Logging::start_for_warnings();
                runtime::single_threaded(events::run(options))
            }
            Command::Dataset(options) => runtime::single_threaded(dataset::run(options)),
            Command::Review(options) => review::run(&options),
            Command::Request(options) => request::run(&options),
            Command::Puzzles(options) => puzzles::run(&options),
            Command::Unshare(folder) => unshare::run(&folder),
            Command::Solve(options) => solve::run(&options),
            Command::Tap(options) => runtime::multi_threaded(tap::run(options)),
            Command::Verify { file } => verify::run(&file),
        }
    }
}
