//! `eval` and `tournament`. Every run here writes its results to `out` in its own [`Home`].

mod budget;
mod comparison;
mod cost;
mod estimate;
mod flags;
mod games;
mod provenance;
mod repeats;
mod requests;
mod resume;
mod scoring;
mod stored_formats;
mod suites;
mod tournament;
mod variants;
mod webhooks;

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::support::{
    Answer, Finished, Home, Lineup, Model, Running, call, good_moves, items, say,
};

const RESULTS: &str = "out/results.json";
const REPORT: &str = "out/report.html";
const PUZZLES: &str = "eval --suite puzzles";

/// Runs a command that needs no model server.
async fn run(home: &Home, arguments: &str) -> Finished {
    Running::start(&mut home.contest(arguments)).finish().await
}

/// Runs a command whose `--model` flags name models at `base_url`.
async fn run_at(home: &Home, arguments: &str, base_url: &str) -> Finished {
    Running::start(home.contest(arguments).args(["--base-url", base_url])).finish().await
}

/// Starts the classic suite for `model`, which plays as "scripted" and has no price.
fn start_classic(home: &Home, model: &Model, flags: &str) -> Running {
    let flags = format!("--suite classic --out out {flags}");
    home.start("eval", model, &flags.split(' ').collect::<Vec<_>>())
}

async fn run_classic(home: &Home, model: &Model, flags: &str) -> Finished {
    start_classic(home, model, flags).finish().await
}

impl Lineup {
    /// A lineup whose only model is named "m".
    pub fn single(model: Model) -> Self {
        Self(vec![("m", model)])
    }

    /// Runs `arguments`, which begin with the command, on these models.
    pub async fn run(&self, home: &Home, arguments: &str) -> Finished {
        self.start(home, arguments).finish().await
    }
}

fn step(direction: impl Serialize) -> Answer {
    call("move_step", json!({ "direction": direction }))
}

/// The autopilot's first `count` moves in the classic game on `seed`, one to a reply.
fn good_steps(seed: u64, count: usize) -> Vec<Answer> {
    good_moves(seed, count).0.into_iter().map(step).collect()
}

/// A reply that is truncated at the token limit before it makes a call.
fn truncated() -> Answer {
    Answer::AtLimit(say("Let me think").into())
}

/// A reply that begins and never ends.
#[cfg(unix)]
fn hanging() -> Answer {
    Answer::Hang(say("Hm").into())
}

/// A Chat Completions reply that calls `move_step`, with the top-level fields of `extra`.
fn step_with(direction: &str, mut extra: Value) -> Answer {
    extra["choices"] = json!([{ "delta": step_delta(direction), "finish_reason": "tool_calls" }]);
    Answer::Events(vec![extra])
}

fn step_delta(direction: &str) -> Value {
    let arguments = json!({ "direction": direction }).to_string();
    let function = json!({ "name": "move_step", "arguments": arguments });
    json!({ "tool_calls": [{ "index": 0, "function": function }] })
}

/// The `usage` of a Chat Completions reply.
fn usage(input: u64, output: u64) -> Value {
    json!({ "prompt_tokens": input, "completion_tokens": output })
}

/// What `input` and `output` tokens cost at the prices of a [`Lineup`].
fn cost_of(input: u64, output: u64) -> f64 {
    (input * 2 + output * 10) as f64 / 1e6
}

/// What all the models in the results have cost, whether or not their games are scored.
fn total_spent(home: &Home) -> f64 {
    items(&home.results()["spending"]).iter().map(|spending| number(&spending["cost"])).sum()
}

/// The first player called `name`. In an evaluation, the models come before the baselines.
fn player<'a>(results: &'a Value, name: &str) -> &'a Value {
    let found = items(&results["players"]).iter().find(|player| player["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not in {results:#}"))
}

/// The names of an evaluation's models that have a scored game.
fn scored_models(results: &Value) -> Vec<&str> {
    let models = items(&results["players"]).iter().filter(|player| player["is_model"] == true);
    models.map(|model| text(&model["name"])).collect()
}

/// The seeds, or puzzle numbers, on which the player called `name` is scored.
fn scored_seeds(results: &Value, name: &str) -> Vec<u64> {
    let seed = |game: &Value| game["seed"].as_u64().or(game["number"].as_u64()).unwrap();
    items(&player(results, name)["games"]).iter().map(seed).collect()
}

/// The cells of `games.csv` under `heading`, in the rows of the player called `name`.
fn csv_column(home: &Home, name: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(home.path("out/games.csv")).unwrap();
    let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.filter(|row| row["player"] == name).map(|row| row[heading].clone()).collect()
}

/// A tournament player's wins, draws and losses.
fn win_draw_loss(player: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|field| player[field].as_u64().unwrap())
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}
