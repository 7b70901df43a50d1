//! Telling models apart, in each suite.

use serde_json::{Value, json};
use snake_shared::engine::{Direction, Position, Seed, Size};

use crate::support::{
    Answer, Api, Field, Home, KEY, Model, Running, Skill, assert_has, call, items, longest_life,
    say,
};

const BEST_FIRST: [&str; 3] = ["planner", "middling", "reckless"];

fn model<'a>(results: &'a Value, name: &str) -> &'a Value {
    let is_it = |player: &&Value| player["name"] == name && player["is_model"] == true;
    items(&results["players"]).iter().find(is_it).unwrap()
}

/// Checks that each model leads the next beyond doubt, that the table has them in that order, and
/// that each has cost what its provider counted.
fn assert_ranked(field: &Field, results: &Value, table: &str) {
    for pair in BEST_FIRST.windows(2) {
        let leads = items(&model(results, pair[0])["summary"]["leads"]);
        let lead = leads.iter().find(|lead| lead["over"] == pair[1]).unwrap();
        assert!(lead["ci95"][0].as_f64().unwrap() > 0.0, "{pair:?}: {lead}");
    }
    assert!(BEST_FIRST.map(|name| table.find(name).unwrap()).is_sorted(), "{table}");
    BEST_FIRST.iter().for_each(|name| field.assert_cost(name, &model(results, name)["summary"]));
}

/// Each position of a game on 6×6, with the move that was made from it.
fn positions(game: &Value) -> Vec<(Position, Direction)> {
    let seed = Seed::from_bits(game["seed"].as_u64().unwrap());
    let mut position = seed.classic(Size::new(6, 6).unwrap());
    let step = |letter| {
        let way = Direction::ALL["UDLR".find(letter).unwrap()];
        let before = position.clone();
        seed.play(&mut position, &[way]).unwrap();
        (before, way)
    };
    game["moves"].as_str().unwrap().chars().map(step).collect()
}

/// Checks each death's class by trying every move, and counts the blunders and the traps.
fn checked_deaths(player: &Value) -> (usize, usize) {
    let (mut blunders, mut traps) = (0, 0);
    for game in items(&player["games"]).iter().filter(|game| game.get("death").is_some()) {
        let death = &game["death"];
        let (position, played) =
            &positions(game)[death["last_safe_turn"].as_u64().unwrap() as usize];
        let escape = Direction::parse(death["escape"][0].as_str().unwrap()).unwrap();
        assert_eq!(longest_life(position, escape, 30), 30, "{game}");
        match longest_life(position, *played, 30) {
            0 => blunders += usize::from(death["verdict"] == "blunder"),
            depth => traps += usize::from(death["verdict"] == "trapped" && death["depth"] == depth),
        }
        assert_eq!(death["note"], format!("From {} I go {played}.", position.snakes[0].head()));
    }
    let deaths = &player["summary"]["deaths"];
    assert_eq!([&deaths["blunder"], &deaths["trapped"], &deaths["unproved"]], [blunders, traps, 0]);
    (blunders, traps)
}

async fn assert_games_tell_skills_apart(flags: &str) {
    let (home, field) = (Home::new(), Field::of_three_skills(Skill::Sees(1)).await);
    let run = field.start(&home, &format!("eval --games 8 {flags}")).finish().await.with_code(0);
    let results = home.results();
    assert_ranked(&field, &results, &run.stdout);
    assert_eq!(checked_deaths(model(&results, "planner")), (0, 0));
    assert_eq!(checked_deaths(model(&results, "middling")), (0, 8));
    let (blunders, traps) = checked_deaths(model(&results, "reckless"));
    assert!(blunders > traps && blunders + traps == 8);
    assert_has(&home.read("out/report.html"), "Score against cost");

    // The relay's own review, at the link that was printed, has the same turn and words.
    let game = &model(&results, "middling")["games"][0];
    let (id, death) = (game["game_id"].as_str().unwrap(), &game["death"]);
    assert_has(&run.stderr, &format!("/?replay={id}&turn={}", death["last_safe_turn"]));
    let review = home.saved(&format!("/api/games/{id}/review")).await;
    assert_eq!(
        [&review["last_safe_turn"], &review["note"]],
        [&death["last_safe_turn"], &death["note"]]
    );
}

#[tokio::test]
async fn three_skills_come_out_in_order_in_survival() {
    assert_games_tell_skills_apart("--suite survival").await;
}

#[tokio::test]
async fn three_skills_come_out_in_order_in_classic_games_that_are_long_enough() {
    assert_games_tell_skills_apart(
        "--suite classic --width 6 --height 6 --max-steps 130 --history-kib 2",
    )
    .await;
}

#[tokio::test]
async fn three_skills_come_out_in_order_in_puzzles_and_a_horizon_is_found() {
    let (home, field) = (Home::new(), Field::of_three_skills(Skill::Sees(9)).await);
    let run = field.start(&home, "eval --suite puzzles --games 100").finish().await.with_code(0);
    let results = home.results();
    assert_ranked(&field, &results, &run.stdout);
    assert_eq!(BEST_FIRST.map(|name| field.model(name).requests()), [100; 3]);
    assert!(!home.path("data").exists());

    // Seeing nine steps, it tells apart a trap that lasts eight.
    let [planner, middling, reckless] = BEST_FIRST.map(|name| &model(&results, name)["summary"]);
    assert_eq!([&planner["horizon"]["depth"], &middling["horizon"]["depth"]], [21.5, 8.5]);
    for at in items(&middling["by_depth"]) {
        assert!(at["depth"].as_u64() > Some(8) || at["accuracy"] == 100.0, "{at}");
        assert!(
            (33.0..=50.0).contains(&at["chance"].as_f64().unwrap()) && at["puzzles"] == 5,
            "{at}"
        );
    }
    assert_eq!(planner["outcomes"], json!({ "solved": 100 }));
    assert_eq!(middling["outcomes"].get("blunder"), None);
    assert!(reckless["outcomes"]["blunder"].as_u64() > Some(10));
    ["(chance)", "careful", ">21"].iter().for_each(|part| assert_has(&run.stdout, part));
    let request = field.model("reckless").seen()[0].body.to_string().to_lowercase();
    assert!(!request.contains("depth") && !request.contains("puzzle"), "{request}");
}

#[tokio::test]
async fn a_puzzle_is_asked_once_unless_the_provider_loses_the_reply() {
    let answers =
        [say("Up, I think."), say(""), call("move_step", json!({ "direction": "sideways" }))];
    let (home, field) =
        (Home::new(), Field(vec![("m", Model::playing(Api::Openai, answers).await)]));
    let run =
        field.start(&home, "eval --suite puzzles --games 3 --jobs 1").finish().await.with_code(1);
    assert_has(&run.stderr, "Puzzle 3 is not scored");
    let player = &home.results()["players"][0];
    assert_eq!(player["summary"]["outcomes"], json!({ "no_move": 2 }));
    assert_eq!(player["games"][0]["words"], "Up, I think.");
}

#[tokio::test]
async fn the_defaults_of_survival_separate_the_baselines_and_classic_says_that_it_cannot() {
    let home = Home::new();
    let run =
        Running::start(&mut home.contest("eval --suite survival")).finish().await.with_code(0);
    assert!(!run.stdout.contains("cannot separate"));
    let results = home.results();
    let scores = |name: &str| {
        let player =
            items(&results["players"]).iter().find(|player| player["name"] == name).unwrap();
        Vec::from_iter(items(&player["games"]).iter().map(|game| game["score"].as_f64().unwrap()))
    };
    for [better, worse] in [["autopilot", "careful"], ["careful", "greedy"]] {
        let leads = Vec::from_iter(scores(better).iter().zip(scores(worse)).map(|(a, b)| a - b));
        let (count, mean) = (leads.len() as f64, leads.iter().sum::<f64>() / leads.len() as f64);
        let variance = leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>() / (count - 1.0);
        // Student's t for 1%, two-sided, with 24 degrees of freedom.
        assert!(count == 25.0 && mean / (variance / count).sqrt() > 2.797, "{better}");
    }
    let classic = Home::new();
    let run =
        Running::start(&mut classic.contest("eval --suite classic")).finish().await.with_code(0);
    assert_has(
        &run.stdout,
        "19 of 20 games hit the cap of 200 steps, so these scores cannot separate",
    );
}

#[tokio::test]
async fn in_survival_a_bad_path_is_refused_whole_and_circling_starves() {
    let path =
        |directions: &str| call("move_path", json!({ "directions": directions, "note": "绕圈" }));
    let two_steps =
        ["down", "left"].map(|way| ("move_step".into(), json!({ "direction": way }).to_string()));
    let answers = [
        path("left"),
        path("up, down"),
        call("move_step", json!({})),
        Answer::Reply(String::new(), two_steps.into()),
        path(&"up right down left ".repeat(200)),
    ];
    let (home, field) =
        (Home::new(), Field(vec![("m", Model::playing(Api::Openai, answers).await)]));
    let flags = "eval --suite survival --games 1 --max-steps-per-food 9 --safe-moves off";
    field.start(&home, flags).finish().await.with_code(0);
    let game = &home.results()["players"][0]["games"][0];
    assert_eq!([&game["moves"], &game["ending"]], ["DLURDLURD", "starved"]);
    assert_eq!(game["effort"]["refused"], 3);

    let seen = field.model("m").seen();
    assert_has(seen[2].last_result(), "cannot reverse");
    assert_has(seen[3].last_result(), "move_step needs a direction");
    assert_eq!((seen[4].user.len(), seen[4].results.len()), (1, 0));
    assert_has(&seen[4].user[0], "Steps left to reach the food: 7.");
    let request = seen[4].body.to_string().to_lowercase();
    assert!(!["safe", "seed", "http"].iter().any(|it| request.contains(it)), "{request}");
}

#[tokio::test]
async fn the_whole_conversation_is_kept_without_the_key_and_outlives_a_cut_line() {
    let echo = move |seen: &_| match Skill::Reckless.answer(seen) {
        Answer::Reply(text, calls) => Answer::Reply(format!("<b>{KEY}</b>\n{text}"), calls),
        other => other,
    };
    let (home, field) = (Home::new(), Field(vec![("m", Model::start(Api::Openai, echo).await)]));
    let flags = "eval --suite classic --width 6 --height 6 --history-kib 1";
    let run = field.start(&home, &format!("{flags} --games 1")).finish().await.with_code(0);
    let first = home.read("out/conversations.jsonl");
    home.write("out/conversations.jsonl", format!("{first}{{\"type\":\"ass"));
    field.start(&home, &format!("{flags} --games 2")).finish().await.with_code(0);

    let transcript = home.read("out/conversations.jsonl");
    let lines = Vec::from_iter(
        transcript.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()),
    );
    assert_eq!(lines.len() + 1, transcript.lines().count());
    let count = |kind: &str| lines.iter().filter(|line| line["type"] == kind).count();
    let requests = field.model("m").requests();
    assert_eq!(
        ["header", "system", "user", "assistant", "tool"].map(count),
        [1, 2, 2, requests, requests]
    );
    let fields = |line: &Value| Vec::from_iter(line.as_object().unwrap().keys().cloned());
    for (pinned, line) in include_str!("fixtures/conversations-v1.jsonl").lines().zip(&lines) {
        assert_eq!(fields(&serde_json::from_str(pinned).unwrap()), fields(line));
    }
    assert_eq!(lines[2]["text"], field.model("m").seen()[0].user[0]);
    assert_eq!(lines[3]["reasoning"], "Thinking it over.");

    let (results, report) = (home.read("out/results.json"), home.read("out/report.html"));
    assert_has(&results, "<b>[hidden]</b> From (");
    assert!(!report.contains("<b>[hidden]"));
    let id = home.results()["players"][0]["games"][0]["game_id"].as_str().unwrap().to_owned();
    let saved = home.saved(&format!("/api/games/{id}")).await.to_string();
    assert!(
        [transcript, results, report, saved, run.stderr].iter().all(|text| !text.contains(KEY))
    );
}
