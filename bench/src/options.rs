//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// The minute of the soak that is the baseline for memory growth. By then every kind of visitor has
/// come and gone at least once.
pub const SETTLED_MINUTE: usize = 3;
const MIN_MINUTES: i64 = SETTLED_MINUTE as i64 + 1;

/// Runs benchmarks, and fails if a figure misses its limit.
#[derive(Parser)]
#[command(name = "scripts/bench")]
pub struct Options {
    /// What to measure [default: everything but the soak]
    pub names: Vec<Benchmark>,

    /// How often each measure is repeated; the median is reported
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    pub runs: u16,

    /// How long the soak lasts
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(MIN_MINUTES..))]
    pub minutes: u16,

    /// Measure the build for packages, to which alone the limit on memory at launch applies
    #[arg(long)]
    pub package: bool,

    /// The snake-mcp to measure
    #[arg(long, env = "SNAKE_MCP_BIN")]
    pub binary: PathBuf,
}

/// The benchmarks, as the command line names them.
#[derive(Clone, Copy, ValueEnum)]
pub enum Benchmark {
    /// One room with 1,000 and 10,000 viewers, beside Bun and ws
    Crowd,
    /// 10,000 viewers at a game's own speed, beside Bun and ws
    Rush,
    /// move_step over stdio, beside the TypeScript SDK
    Call,
    /// Launch to the first MCP answer, beside the TypeScript SDK
    Launch,
    /// Bytes on the wire for each step
    Bytes,
    /// 100 and 1,000 rooms on autopilot
    Rooms,
    /// 1,000 rooms beside 100 walls
    Walls,
    /// 500 rooms beside a race and a league of 200 entrants
    Events,
    /// 200 steps as a GIF
    Gif,
    /// An autopilot and a hand player beside busy rooms, on one core
    Neighbours,
    /// Start-up, the list and the rankings with 100,000 saved games
    Store,
    /// The page's script time for each frame
    Frame,
    /// 50 matches of an instant webhook against `strong`
    Tournament,
    /// Moves a second between instant webhooks, beside a bare loop and `battlesnake play`
    Webhooks,
    /// The speed of `dataset`, and its memory at ten times the size
    Dataset,
    /// Memory while rooms and viewers come and go
    Soak,
}
