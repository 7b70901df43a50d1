//! Evaluations of models (`snake-mcp eval`), tournaments of models and bots
//! (`snake-mcp tournament`), and training data (`snake-mcp dataset`).
//!
//! [`run_eval`] and [`run_tournament`] are the first two commands. Both are *contests*: a list of
//! *tasks* (games, puzzles or matches) that one runner plays concurrently, saves and resumes. A
//! [`Dataset`] pairs the prompts of `eval` with the labels of the solver's prover.
//!
//! | Module | Holds |
//! |---|---|
//! | `suites` | `eval`. Each suite implements `Suite` and `SuiteReport` |
//! | `tournament` | The round-robin schedule, its matches and the standings |
//! | `dataset` | Self-play, the rows of a dataset, and the filter of duplicates |
//! | `runner` | The `Contest` trait, the workers that play its tasks, and the resume procedure |
//! | `models` | The models under test: their settings, prompts and conversations |
//! | `cost` | The forecast, the budget, and each model's usage |
//! | [`stats`] | Confidence intervals, significance, ratings and the planning horizon |
//! | `report` | One `Report`, rendered as text and as HTML |
//! | `storage` | The results folder and its file formats |
//!
//! Every attempt at a request passes through a `Meter`, which waits for a slot at the model's
//! server, reserves the attempt's worst case in the budget, and writes its token counts to the
//! spending log. All totals of cost are read from that log.
//!
//! An evaluation's game is played twice at once: on the relay, through MCP, where it can be watched
//! and is saved; and in this process, by the same rules. The local copy gives the figures, and
//! shows whether anyone else has touched the game on the relay.
//!
//! Two players are compared by the difference of their scores on the same seeds:
//!
//! ```
//! use snake_eval::stats::Estimate;
//!
//! let careful = [160.0, 180.0, 150.0, 170.0, 190.0];
//! let greedy = [120.0, 150.0, 130.0, 120.0, 160.0];
//!
//! let differences: Vec<f64> = careful.iter().zip(greedy).map(|(a, b)| a - b).collect();
//! let lead = Estimate::of_mean(&differences).expect("the sample is not empty");
//!
//! assert_eq!(lead.mean, 34.0);
//! assert_eq!(lead.format_interval(1), "19.8 to 48.2");
//! ```

mod cost;
mod dataset;
mod models;
mod report;
mod runner;
pub mod stats;
mod storage;
mod suites;
mod tournament;

pub use self::{
    dataset::{Dataset, DatasetOptions},
    models::saved_name,
    suites::{EvalOptions, run_eval},
    tournament::{PlayedTurns, TournamentOptions, TurnSink, run_tournament},
};
