//! `--estimate`: it sends and writes nothing, and scripted runs fall within its ranges.

use serde_json::{Value, json};

use super::{PUZZLES, number, parse, run, step_with, total_spent, usage};
use crate::support::{Answer, Api, Home, Lineup, Model, Skill, assert_has};

/// A model that is billed a token for every three bytes of its request, and `output` for its reply.
async fn billed(skill: Skill, output: u64) -> Lineup {
    let model = Model::start(Api::Openai, move |seen| {
        let Answer::Reply(_, calls) = skill.answer(seen) else { unreachable!() };
        let direction = parse(&calls[0].1)["direction"].take();
        let usage = usage(seen.bytes as u64 / 3, output);
        step_with(direction.as_str().unwrap(), json!({ "usage": usage }))
    });
    Lineup::single(model.await)
}

async fn estimate(lineup: &Lineup, home: &Home, flags: &str) -> Value {
    let run = lineup.run(home, &format!("{flags} --estimate --json")).await.with_code(0);
    parse(&run.stdout)["models"][0].take()
}

/// The requests, input tokens, output tokens and cost so far.
fn totals(lineup: &Lineup, home: &Home) -> [f64; 4] {
    let tokens = &home.results()["spending"][0]["tokens"];
    let requests = lineup.model("m").requests() as f64;
    [requests, number(&tokens["input"]), number(&tokens["output"]), total_spent(home)]
}

#[track_caller]
fn assert_within(estimate: &Value, actual: [f64; 4], flags: &str) {
    for (field, actual) in ["requests", "input_tokens", "output_tokens", "cost"].iter().zip(actual)
    {
        let range = number(&estimate[field][0])..=number(&estimate[field][1]);
        assert!(range.contains(&actual), "{flags}: {field} is {actual}, and not in {range:?}");
    }
}

#[tokio::test]
async fn the_worst_and_the_best_models_both_fall_within_the_ranges() {
    let commands = [
        "eval --games 2",
        "eval --suite puzzles --games 5 --repeats 2",
        "eval --suite classic --games 1 --max-steps 1",
        "tournament --bot greedy --games 2 --size 7",
    ];
    for flags in commands {
        for (skill, output) in [(Skill::Reckless, 5), (Skill::Expert, 6000)] {
            let home = Home::new();
            let lineup = billed(skill, output).await;
            let before = estimate(&lineup, &home, flags).await;
            lineup.run(&home, flags).await.with_code(0);
            assert_within(&before, totals(&lineup, &home), flags);
        }
    }
}

#[tokio::test]
async fn a_few_finished_tasks_narrow_the_ranges_for_the_rest() {
    for (suite, pilot, games) in [("eval", 8, 25), (PUZZLES, 20, 60)] {
        let home = Home::new();
        let lineup = billed(Skill::Lookahead(1), 300).await;
        let flags = format!("{suite} --games {games}");
        lineup.run(&home, &format!("{suite} --games {pilot}")).await.with_code(0);
        let earlier = totals(&lineup, &home);
        let measured = estimate(&lineup, &home, &flags).await;
        assert_eq!(measured["tasks"], games - pilot);
        assert!(number(&measured["cost"][1]) < 6.0 * number(&measured["cost"][0]), "{measured}");

        lineup.run(&home, &flags).await.with_code(0);
        let all = totals(&lineup, &home);
        assert_within(&measured, std::array::from_fn(|index| all[index] - earlier[index]), &flags);
        let done = lineup.run(&home, &format!("{flags} --estimate")).await.with_code(0);
        assert_has(&done.stdout, "nothing would be sent");
    }
}

#[tokio::test]
async fn games_that_finished_out_of_order_are_no_sample() {
    let home = Home::new();
    let lineup = billed(Skill::Reckless, 5).await;
    lineup.run(&home, "eval --games 8").await.with_code(0);
    assert_eq!(estimate(&lineup, &home, "eval --games 25").await["is_measured"], true);

    let mut results = home.results();
    let mut players = results["players"].as_array_mut().unwrap().iter_mut();
    players.find(|it| it["name"] == "m").unwrap()["games"].as_array_mut().unwrap().remove(0);
    home.write("out/results.json", results.to_string());
    let with_gap = estimate(&lineup, &home, "eval --games 25").await;
    assert_eq!([&with_gap["is_measured"], &with_gap["tasks"]], [&json!(false), &json!(18)]);
}

#[tokio::test]
async fn an_estimate_leaves_no_trace_and_is_what_the_run_prints_first() {
    for flags in ["eval --games 2", "tournament --bot random --games 2"] {
        let home = Home::new();
        let lineup = Lineup::of_one("m", Skill::Reckless).await;
        let estimate = lineup.run(&home, &format!("{flags} --estimate")).await.with_code(0);
        assert_has(&estimate.stdout, "Requests");
        assert_eq!(lineup.model("m").requests(), 0);
        assert!(!home.path("out").exists() && !home.path("data").exists());

        let run = lineup.run(&home, flags).await.with_code(0);
        assert!(run.stderr.starts_with(&estimate.stdout), "{}", run.stderr);
    }
}

#[tokio::test]
async fn an_estimate_needs_no_key_no_price_and_no_puzzles() {
    let home = Home::new();
    let models =
        json!([{ "model": "m", "base_url": "http://127.0.0.1:1", "key_variable": "UNSET" }]);
    home.write("models.json", models.to_string());
    let run = run(&home, &format!("{PUZZLES} --games 10000 --models models.json --estimate")).await;
    let run = run.with_code(0);
    assert_has(&run.stdout, "10000       10k");
    assert_has(&run.stdout, "give it a price");
    assert_eq!(run.stderr, "");
}
