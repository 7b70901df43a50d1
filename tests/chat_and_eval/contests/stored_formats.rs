//! Every stored version of every file in a results folder is read whole.

use serde_json::{Value, json};

use super::{
    PUZZLES, RESULTS, assert_close, cost_of, number, parse, player, run, run_classic,
    scored_models, step, text, total_spent,
};
use crate::support::{Api, Home, Lineup, Model, Skill, assert_has, call, items, say};

const CLASSIC_V1: &str = include_str!("../fixtures/eval-v1.json");
const SURVIVAL_V2: &str = include_str!("../fixtures/eval-survival-v2.json");
const PUZZLES_V2: &str = include_str!("../fixtures/eval-puzzles-v2.json");
const WALLS_V3: &str = include_str!("../fixtures/eval-walls-v3.json");
const REPEATS_V4: &str = include_str!("../fixtures/eval-repeats-v4.json");
const TOURNAMENT_V1: &str = include_str!("../fixtures/tournament-v1.json");
const TOURNAMENT_V2: &str = include_str!("../fixtures/tournament-v2.json");
const TOURNAMENT_V3: &str = include_str!("../fixtures/tournament-v3.json");
const TOURNAMENT_V4: &str = include_str!("../fixtures/tournament-v4.json");
const SPENDING_V1: &str = include_str!("../fixtures/spending-v1.jsonl");
const OPEN_GAMES_V1: &str = include_str!("../fixtures/open-games-v1.jsonl");

/// What must still be in an evaluation's results after `fixture` is read and written again.
fn expected_after_rewrite(fixture: &str) -> Value {
    let mut results = parse(fixture);
    results["version"] = json!(4);
    if let Some(only_model) = results["settings"].as_object_mut().unwrap().remove("model") {
        results["settings"]["models"] = json!([only_model]);
    }
    let players = results["players"].as_array_mut().unwrap();
    for player in players.iter_mut() {
        // This field of a baseline duplicates one of the model's `leads`.
        player["summary"].as_object_mut().unwrap().remove("model_lead");
    }
    // Every run plays the baselines again, and the autopilot improves between releases.
    *players.last_mut().unwrap() = json!({ "name": "autopilot" });
    results
}

/// Checks that `actual` has every field of `expected`, with the same value.
#[track_caller]
fn assert_includes(actual: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(fields) => {
            for (name, field) in fields {
                assert_includes(&actual[name], field, &format!("{path}.{name}"));
            }
        }
        // The fixtures have intervals of zero width, which are omitted when results are written.
        Value::Array(ends) if path.ends_with("ci95") && ends[0] == ends[1] => {
            assert_eq!(*actual, Value::Null, "{path}");
        }
        Value::Array(elements) => {
            assert_eq!(items(actual).len(), elements.len(), "{path}");
            for (index, element) in elements.iter().enumerate() {
                assert_includes(&actual[index], element, &format!("{path}[{index}]"));
            }
        }
        Value::Number(_) => {
            // The fixtures' intervals come from a t that was rounded to three decimals.
            let tolerance = if path.contains("ci95") { 0.05 } else { 1e-6 };
            let error = (number(actual) - number(expected)).abs();
            assert!(error < tolerance, "{path} is {actual}, and not {expected}");
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[tokio::test]
async fn evaluations_of_every_version_are_rewritten_whole_and_take_another_model() {
    let cases = [
        (CLASSIC_V1, "eval --games 2 --max-steps 30"),
        (SURVIVAL_V2, "eval --suite survival --games 2"),
        (PUZZLES_V2, "eval --suite puzzles --games 2"),
        (WALLS_V3, "eval --suite survival --mode walls --games 2"),
        (REPEATS_V4, "eval --suite survival --games 2 --repeats 2"),
    ];
    for (fixture, flags) in cases {
        let home = Home::new();
        let expected = expected_after_rewrite(fixture);
        home.write(RESULTS, fixture);
        run(&home, flags).await.with_code(0);
        assert_includes(&home.results(), &expected, "results");

        Lineup::of_one("new", Skill::Reckless).await.run(&home, flags).await.with_code(0);
        let results = home.results();
        assert_eq!(scored_models(&results), [scored_models(&expected), vec!["new"]].concat());
        assert_includes(&results["players"][0]["games"], &expected["players"][0]["games"], "games");
        assert_includes(&results["unfinished"], &expected["unfinished"], "unfinished");
    }
}

#[tokio::test]
async fn the_unfinished_game_of_a_version_1_evaluation_is_resumed() {
    let model = Model::start(Api::Openai, |_| step("up")).await;
    let home = Home::new();
    home.write(RESULTS, CLASSIC_V1);
    let run = run_classic(&home, &model, "--games 2 --max-steps 30").await.with_code(0);
    assert_has(&run.stderr, "1 of 2 games are left");
    let endings = &home.results()["players"][0]["summary"]["endings"];
    assert_eq!(*endings, json!({ "wall": 1, "step_cap": 1 }));
}

#[tokio::test]
async fn a_version_1_tournament_takes_another_player() {
    let home = Home::new();
    home.write(RESULTS, TOURNAMENT_V1);
    let flags = "tournament --bot greedy --bot random --bot careful --games 2 --size 7";
    let run = run(&home, flags).await.with_code(0);
    assert_has(&run.stderr, "4 of 6 matches are left");
    assert_has(&run.stdout, "Only 5 of 6 pairs have met");

    let before = parse(TOURNAMENT_V1);
    let after = home.results();
    for log in items(&before["matches"]) {
        assert!(items(&after["matches"]).contains(log), "{log}");
    }
    assert_eq!(after["unfinished"], before["unfinished"]);
    assert_eq!(player(&after, "scripted")["cost"], player(&before, "scripted")["cost"]);
}

#[tokio::test]
async fn a_version_2_tournament_is_rewritten_whole_and_keeps_its_settings() {
    let home = Home::new();
    home.write(RESULTS, TOURNAMENT_V2);
    let flags =
        "tournament --bot careful,greedy,random --games 3 --size 7 --seats 3 --move-timeout-ms 250";
    assert_has(&run(&home, flags).await.with_code(1).stderr, "mode was");
    run(&home, &format!("{flags} --mode royale")).await.with_code(0);
    let mut before = parse(TOURNAMENT_V2);
    let after = home.results();
    // Intervals are worked out anew, and those of the fixture are too narrow for a single seed.
    for player in before["players"].as_array_mut().unwrap() {
        player.as_object_mut().unwrap().retain(|field, _| field != "low" && field != "high");
    }
    for pair in before["pairs"].as_array_mut().unwrap() {
        pair["win_rate"].as_object_mut().unwrap().remove("ci95");
    }
    for field in ["settings", "players", "pairs", "matches"] {
        assert_includes(&after[field], &before[field], field);
    }
}

#[tokio::test]
async fn a_version_3_tournament_keeps_its_reviews_and_reports_them() {
    let home = Home::new();
    home.write(RESULTS, TOURNAMENT_V3);
    let run = run(&home, "tournament --bot strong,greedy --games 4 --size 7").await.with_code(0);
    assert_eq!(home.results()["matches"], parse(TOURNAMENT_V3)["matches"]);
    assert_has(&run.stdout, "Losses by verdict");
    assert_eq!(home.read("out/report.html").matches(" data-step=").count(), 4);
}

#[tokio::test]
async fn a_version_4_tournament_keeps_its_repeats_and_its_runs() {
    let home = Home::new();
    home.write(RESULTS, TOURNAMENT_V4);
    run(&home, "tournament --bot careful,random --games 2 --repeats 2 --size 7").await.with_code(0);
    assert_includes(&home.results(), &parse(TOURNAMENT_V4), "results");
}

#[tokio::test]
async fn games_from_before_version_4_are_given_no_date_or_prompt() {
    let model = Model::start(Api::Openai, |_| step("up")).await;
    let home = Home::new();
    home.write(RESULTS, CLASSIC_V1);
    run_classic(&home, &model, "--games 2 --max-steps 30").await.with_code(0);
    let results = home.results();
    assert_eq!(results["runs"][0], json!({ "players": ["scripted"] }));
    assert!(results["runs"][1]["started_at"].is_string());
    assert_eq!(results["settings"]["models"][0]["prompt_hash"], Value::Null);
    assert_has(&home.read("out/report.html"), "and in part at an unrecorded date.");
}

#[tokio::test]
async fn results_that_are_newer_damaged_or_of_another_kind_are_refused_and_left_alone() {
    let eval = "eval --suite classic --games 2 --max-steps 30";
    let tournament = "tournament --bot greedy --bot random --games 2 --size 7";
    let edited_eval = |from, to| (eval, CLASSIC_V1.replacen(from, to, 1));
    let edited_tournament = |from, to| (tournament, TOURNAMENT_V1.replacen(from, to, 1));
    let cases = [
        (edited_eval(r#""version": 1"#, r#""version": 5"#), "format version 5"),
        (edited_eval(r#""steps": 30"#, r#""steps": 29"#), "not what its moves give"),
        ((eval, CLASSIC_V1[..200].to_owned()), "EOF"),
        (edited_tournament(r#""version": 1"#, r#""version": 5"#), "format version 5"),
        (edited_tournament(r#""winner": ""#, r#""winner": "x"#), "not what its moves give"),
        (edited_tournament(r#""seed": 1"#, r#""seed": 5"#), "seed was 5 and is now 1"),
        ((tournament, CLASSIC_V1.to_owned()), "it is not a snake-mcp tournament"),
    ];
    for ((flags, content), cause) in cases {
        let home = Home::new();
        home.write(RESULTS, &content);
        assert_has(&run(&home, flags).await.with_code(1).stderr, cause);
        assert_eq!(home.read(RESULTS), content);
    }
}

#[tokio::test]
async fn a_version_1_spending_log_and_results_without_one_both_count_against_a_budget() {
    let cost_in_results = number(&parse(PUZZLES_V2)["players"][0]["summary"]["cost"]);
    let log_after_crash = format!(r#"{SPENDING_V1}{{"type":"cou"#);
    let cost_in_log = cost_of(1000 + 100 + 100, 100 + 10 + 1);
    let cases = [
        (RESULTS, PUZZLES_V2, cost_in_results, "spent. The rest"),
        ("out/spending.jsonl", &log_after_crash, cost_in_log, "held for requests"),
    ];
    for (file, content, spent, message) in cases {
        let home = Home::new();
        home.write(file, content);
        let lineup = Lineup::of_one("scripted", Skill::Reckless).await;
        let flags = format!("{PUZZLES} --games 3 --budget {}", spent + 0.001);
        // The second run shows that the earlier spending is not added twice.
        for _ in 0..2 {
            assert_has(&lineup.run(&home, &flags).await.with_code(1).stderr, message);
            assert_close(total_spent(&home), spent);
        }
        assert_eq!(lineup.model("scripted").requests(), 0);
    }
}

#[tokio::test]
async fn version_1_open_games_are_ended_even_if_nothing_is_left_to_play() {
    let home = Home::new();
    let first_move = call("move_step", json!({ "room": "eval-1f3a-1", "direction": "up" }));
    let model = Model::with_answers(Api::Openai, [first_move, say("Begun.")]).await;
    home.chat(&model, &["go"]).await.with_code(0);
    let on_relay = async || home.fetch_saved("/api/games").await["games"][0].take();
    let game = on_relay().await;
    assert_eq!(game["end_reason"], Value::Null);

    home.write("out/.open-games.jsonl", OPEN_GAMES_V1.replace("GAME", text(&game["game_id"])));
    run(&home, "eval --games 1").await.with_code(0);
    assert_eq!(on_relay().await["end_reason"], "stopped");
}
