//! `--budget`: the provider's bill never exceeds it, and it never changes a score.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use super::{
    PUZZLES, assert_close, cost_of, number, player, step_with, total_spent, truncated, usage,
};
use crate::support::{Answer, Api, Home, Lineup, Model, Skill, assert_has, items};

/// A provider that respects each request's token limit, and keeps its own bill.
struct BillingProvider {
    lineup: Lineup,
    bill: Arc<Mutex<f64>>,
}

impl BillingProvider {
    /// The model needs `reply_length(n)` tokens for the move that follows `n` others.
    async fn start(reply_length: fn(u64) -> u64) -> Self {
        let bill = Arc::new(Mutex::new(0.0));
        let shared_bill = Arc::clone(&bill);
        let mut moves = 0;
        let model = Model::start(Api::Openai, move |seen| {
            let needed = reply_length(moves);
            let output = seen.body["max_tokens"].as_u64().unwrap_or(u64::MAX).min(needed);
            let input = seen.bytes as u64 / 3;
            *shared_bill.lock().unwrap() += cost_of(input, output);
            let usage = usage(input, output);
            if output < needed {
                let choice = json!({ "delta": { "content": "Let me" }, "finish_reason": "length" });
                return Answer::Events(vec![json!({ "choices": [choice], "usage": usage })]);
            }
            moves += 1;
            step_with("up", json!({ "usage": usage }))
        });
        Self { lineup: Lineup::single(model.await), bill }
    }

    fn bill(&self) -> f64 {
        *self.bill.lock().unwrap()
    }
}

#[tokio::test]
async fn the_bill_never_exceeds_the_budget_even_if_replies_suddenly_grow() {
    // A long reply costs a little over 3, so a run must come within this of its budget.
    const MOST_UNSPENT: f64 = 3.2;

    for command in [PUZZLES, "eval --jobs 4", "tournament --bot random --jobs 8"] {
        for limit in ["", " --max-tokens 310000"] {
            let home = Home::new();
            let provider =
                BillingProvider::start(|moves| if moves < 3 { 100 } else { 300_000 }).await;
            for budget in [5.0, 5.0, 12.0] {
                let flags = format!("{command} --games 20 --budget {budget}{limit}");
                let run = provider.lineup.run(&home, &flags).await.with_code(1);
                assert_has(&run.stderr, "Stopped at the budget");
                let bill = provider.bill();
                assert!(bill <= budget && bill > budget - MOST_UNSPENT, "{flags}: {bill}");
                assert_close(total_spent(&home), bill);
            }
        }
    }
}

#[tokio::test]
async fn a_reply_that_reaches_the_budgets_own_token_limit_is_requested_again() {
    let home = Home::new();
    let provider = BillingProvider::start(|_| 20_000).await;
    provider.lineup.run(&home, &format!("{PUZZLES} --games 3 --budget 50")).await.with_code(0);

    let summary = &home.results()["players"][0]["summary"];
    assert_eq!(summary["requests"], 3);
    assert_eq!(summary["cut_replies"], 0);
    assert_close(number(&summary["cost"]), provider.bill());
    // The model is never reminded to move, so it cannot tell that a reply was truncated.
    assert!(provider.lineup.model("m").seen().iter().all(|seen| seen.user.len() == 1));
}

#[tokio::test]
async fn raising_the_budget_in_steps_gives_the_games_of_an_uninterrupted_run() {
    let flags = "eval --games 4 --max-tokens 10";
    let moves = |home: &Home| -> Vec<Value> {
        let results = home.results();
        items(&player(&results, "m")["games"]).iter().map(|game| game["moves"].clone()).collect()
    };
    let uninterrupted = Home::new();
    Lineup::of_one("m", Skill::Lookahead(1)).await.run(&uninterrupted, flags).await.with_code(0);

    let home = Home::new();
    let lineup = Lineup::of_one("m", Skill::Lookahead(1)).await;
    for (budget, buys_requests) in [(0.001, false), (0.01, true), (0.01, false), (0.03, true)] {
        let before = lineup.model("m").requests();
        lineup.run(&home, &format!("{flags} --budget {budget}")).await.with_code(1);
        assert_eq!(lineup.model("m").requests() > before, buys_requests, "{budget}");
        assert!(total_spent(&home) <= budget);
    }
    lineup.run(&home, &format!("{flags} --budget 1")).await.with_code(0);
    assert_eq!(moves(&home), moves(&uninterrupted));
    lineup.assert_cost("m", &home.results()["players"][0]["summary"]);
}

#[tokio::test]
async fn a_small_budget_finishes_the_games_that_it_starts() {
    let cases =
        [("eval --budget 0.07", "games"), ("tournament --bot careful --budget 0.2", "matches")];
    for (command, tasks) in cases {
        let home = Home::new();
        let lineup = Lineup::of_one("m", Skill::Lookahead(1)).await;
        let flags = format!("{command} --games 24 --jobs 8 --max-tokens 10");
        assert_has(&lineup.run(&home, &flags).await.with_code(1).stderr, "Stopped at the budget");
        let results = home.results();
        let finished = results.get(tasks).unwrap_or(&results["players"][0][tasks]);
        assert!(items(finished).len() >= 2, "{command}: {finished}");
        assert!(items(&results["unfinished"]).len() <= 1, "{command}");
    }
}

#[tokio::test]
async fn a_large_budget_does_not_stop_games_from_running_at_once() {
    let home = Home::new();
    let lineup = Lineup::of_one("m", Skill::Lookahead(1)).await;
    lineup.run(&home, "eval --games 8 --jobs 4 --budget 20").await.with_code(0);
    let games = home.fetch_saved("/api/games").await;
    let rooms = HashSet::<_>::from_iter(items(&games["games"]).iter().map(|game| &game["room"]));
    assert_eq!(rooms.len(), 4);
}

#[tokio::test]
async fn a_provider_that_ignores_the_token_limit_gets_larger_reservations() {
    let overrun = |_: &_| step_with("up", json!({ "usage": usage(100, 100_000) }));
    let lineup = Lineup::single(Model::start(Api::Openai, overrun).await);
    let home = Home::new();
    let flags = format!("{PUZZLES} --games 20 --jobs 8 --max-tokens 50 --budget 5");
    lineup.run(&home, &flags).await.with_code(1);
    let spent = total_spent(&home);
    assert!((3.0..=5.0).contains(&spent), "{spent}");
}

#[tokio::test]
async fn a_budget_that_cannot_be_enforced_is_refused() {
    let uncounted = |_: &_| step_with("up", json!({}));
    let lineup = Lineup::single(Model::start(Api::Openai, uncounted).await);
    let home = Home::new();
    let flags = format!("{PUZZLES} --games 9 --budget 5");
    let cases = [
        (format!("--model other --base-url {}", lineup.model("m").url), "needs a price for other"),
        (r#"--extra-body {"max_tokens":null}"#.into(), "needs a limit on tokens"),
    ];
    for (more_flags, cause) in cases {
        let run = lineup.run(&home, &format!("{flags} {more_flags}")).await.with_code(1);
        assert_has(&run.stderr, cause);
    }
    assert_eq!(lineup.model("m").requests(), 0);

    // Only a reply can show that the provider counts no tokens.
    assert_has(&lineup.run(&home, &flags).await.with_code(1).stderr, "counts no tokens");
    assert_eq!(lineup.model("m").requests(), 1);

    let unlimited = lineup.run(&home, &format!("{PUZZLES} --games 9")).await.with_code(0);
    assert_has(&unlimited.stdout, "m has no cost: its provider did not count");
}

#[tokio::test]
async fn spending_that_bought_no_move_counts_against_the_budget_after_any_change() {
    for command in [PUZZLES, "tournament --bot greedy"] {
        let home = Home::new();
        let mut requests = Vec::new();
        for change in ["--max-tokens 10", "--max-tokens 11", "--max-tokens 11 --seed 5"] {
            // Each run also has a new server, at another address.
            let lineup = Lineup::single(Model::start(Api::Openai, |_| truncated()).await);
            let flags = format!("{command} --games 4 --budget 0.01 {change}");
            let run = lineup.run(&home, &flags).await.with_code(1);
            assert_has(&run.stderr, "Stopped at the budget");
            requests.push(lineup.model("m").requests());
        }
        assert!(requests[2] < requests[0], "{requests:?}");
        assert_close(total_spent(&home), requests.iter().sum::<usize>() as f64 * cost_of(100, 10));
    }
}
