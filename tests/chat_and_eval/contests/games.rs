//! How a model plays one game or puzzle, and what is recorded of it.

use serde_json::{Value, json};

use super::{PUZZLES, REPORT, RESULTS, good_steps, parse, player, run_classic, step, text};
use crate::support::{
    APIS, Answer, Api, Home, KEY, Lineup, Model, Skill, assert_has, call, good_moves, say,
};

const TRANSCRIPT: &str = "out/conversations.jsonl";

#[tokio::test]
async fn a_model_that_plays_like_the_autopilot_scores_like_it() {
    for api in APIS {
        let home = Home::new();
        let model = Model::with_answers(api, [good_steps(5, 60), good_steps(6, 60)].concat()).await;
        let flags = "--seed 5 --games 2 --max-steps 60 --jobs 1";
        let run = run_classic(&home, &model, flags).await.with_code(0);
        assert_has(&run.stderr, "/?room=eval-");
        assert_has(&run.stdout, "  +0.0\n\nscripted\nRequests");
        assert_has(model.seen()[1].last_result(), "Safe moves:");
        assert!(!home.read(RESULTS).contains(KEY));

        let results = home.results();
        let summary = &player(&results, "scripted")["summary"];
        let autopilot = &player(&results, "autopilot")["summary"];
        let scores = [5, 6].map(|seed| good_moves(seed, 60).1.score());
        assert_eq!(summary["score"]["mean"], f64::from(scores[0] + scores[1]) / 2.0);
        assert_eq!(summary["steps_per_food"], autopilot["steps_per_food"]);
        assert_eq!(summary["endings"], json!({ "step_cap": 2 }));
        assert_eq!(summary["input_tokens_per_move"], 100.0);
        assert_eq!(summary["output_tokens_per_move"], 10.0);

        let game_id = text(&player(&results, "scripted")["games"][1]["game_id"]);
        let on_relay = home.fetch_saved(&format!("/api/games/{game_id}")).await;
        assert_eq!(on_relay["seed"], 6);
        assert_eq!(on_relay["result"]["score"], scores[1]);
    }
}

#[tokio::test]
async fn in_classic_a_model_can_play_only_its_own_game_and_only_up_to_the_cap() {
    let answers = [
        call("auto_path_find", json!({})),
        call("start_game", json!({})),
        step("left"),
        step("forward"),
        say("Shall I go on?"),
        call("move_step", json!({ "direction": "下", "room": "other", "expect_turn": 9 })),
        call("move_path", json!({ "directions": vec!["down"; 12] })),
    ];
    let model = Model::with_answers(Api::Openai, answers).await;
    let home = Home::new();
    run_classic(&home, &model, "--games 1 --max-steps 4 --safe-moves off").await.with_code(0);
    let results = home.results();
    let game = &results["players"][0]["games"][0];
    assert_eq!(game["moves"], "DDDD");
    assert_eq!(game["effort"]["refused"], 4);
    assert_eq!(results["settings"]["safe_moves"], false);

    let mut last = model.seen().pop().unwrap();
    last.tools.sort();
    assert_eq!(last.tools, ["get_state", "move_path", "move_step"]);
    // The game's id is random, so it could contain either word.
    let request = last.body.to_string().replace(text(&game["game_id"]), "").to_lowercase();
    assert!(!request.contains("safe") && !request.contains("seed"), "{request}");
}

#[tokio::test]
async fn in_survival_an_invalid_path_is_refused_whole_and_circling_starves() {
    let path =
        |directions: &str| call("move_path", json!({ "directions": directions, "note": "绕圈" }));
    let two_calls = ["down", "left"]
        .map(|direction| ("move_step".into(), json!({ "direction": direction }).to_string()));
    let answers = [
        path("left"),
        path("up, down"),
        call("move_step", json!({})),
        Answer::Reply(String::new(), two_calls.into()),
        path(&"up right down left ".repeat(200)),
    ];
    let lineup = Lineup::single(Model::with_answers(Api::Openai, answers).await);
    let home = Home::new();
    let flags = "eval --suite survival --games 1 --max-steps-per-food 9 --safe-moves off";
    lineup.run(&home, flags).await.with_code(0);
    let game = &home.results()["players"][0]["games"][0];
    assert_eq!(game["moves"], "DLURDLURD");
    assert_eq!(game["ending"], "starved");
    assert_eq!(game["effort"]["refused"], 3);

    let seen = lineup.model("m").seen();
    assert_has(seen[2].last_result(), "cannot reverse");
    assert_has(seen[3].last_result(), "move_step needs a direction");

    // After a move, the next request has the new position and no history.
    let after_move = &seen[4];
    assert_eq!(after_move.user.len(), 1);
    assert!(after_move.results.is_empty());
    assert_has(&after_move.user[0], "Steps left to reach the food: 7.");
    let request = after_move.body.to_string().to_lowercase();
    for word in ["safe", "seed", "http"] {
        assert!(!request.contains(word), "{request}");
    }
}

#[tokio::test]
async fn a_puzzle_is_asked_once_unless_the_reply_is_empty() {
    let answers = [say("Up, I think."), say(""), step("sideways")];
    let lineup = Lineup::single(Model::with_answers(Api::Openai, answers).await);
    let home = Home::new();
    let run = lineup.run(&home, &format!("{PUZZLES} --games 3 --jobs 1")).await.with_code(1);
    // The second puzzle has used two answers, so none is left for the third.
    assert_has(&run.stderr, "Puzzle 3 is not scored");
    let model = &home.results()["players"][0];
    assert_eq!(model["summary"]["outcomes"], json!({ "no_move": 2 }));
    assert_eq!(model["games"][0]["words"], "Up, I think.");
}

#[tokio::test]
async fn each_job_has_its_own_room_and_a_rate_limit_refuses_no_move() {
    let mut first_requests = 0;
    let model = Model::start(Api::Anthropic, move |seen| {
        first_requests += usize::from(seen.results.is_empty());
        if first_requests < 3 {
            return Answer::Reject(429, "wait".into(), Some("0.1"));
        }
        step("up")
    })
    .await;
    let home = Home::new();
    let run = run_classic(&home, &model, "--games 3 --jobs 3").await.with_code(0);
    assert_eq!(run.stderr.matches("Watch at").count(), 3);
    let summary = &home.results()["players"][0]["summary"];
    assert_eq!(summary["endings"], json!({ "wall": 3 }));
    assert_eq!(summary["refused_moves"], 0);
}

#[tokio::test]
async fn a_tool_call_that_qwen_writes_as_text_is_a_move() {
    let reply = "I will go up.\n\n<tool_call>\n<function=move_step>\n<parameter=direction>\nup\n\
                 </parameter>\n</function>\n</tool_call>";
    for api in APIS {
        let home = Home::new();
        let model = Model::start(api, move |_| say(reply)).await;
        run_classic(&home, &model, "--games 1 --max-steps 3").await.with_code(0);
        assert_eq!(home.results()["players"][0]["games"][0]["moves"], "UUU");
    }
}

#[tokio::test]
async fn the_transcript_has_every_message_without_the_key_and_survives_a_partial_line() {
    let echo_key = move |seen: &_| match Skill::Reckless.answer(seen) {
        Answer::Reply(text, calls) => Answer::Reply(format!("<b>{KEY}</b>\n{text}"), calls),
        other => other,
    };
    let lineup = Lineup::single(Model::start(Api::Openai, echo_key).await);
    let home = Home::new();
    let flags = "eval --suite classic --width 6 --height 6 --history-kib 1";
    let run = lineup.run(&home, &format!("{flags} --games 1")).await.with_code(0);
    home.write(TRANSCRIPT, home.read(TRANSCRIPT) + r#"{"type":"ass"#);
    lineup.run(&home, &format!("{flags} --games 2")).await.with_code(0);

    let transcript = home.read(TRANSCRIPT);
    let lines: Vec<Value> =
        transcript.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    assert_eq!(lines.len() + 1, transcript.lines().count(), "only the partial line is invalid");
    let count = |kind: &str| lines.iter().filter(|line| line["type"] == kind).count();
    let requests = lineup.model("m").requests();
    assert_eq!(
        ["header", "system", "user", "assistant", "tool"].map(count),
        [1, 2, 2, requests, requests]
    );
    let fields = |line: &Value| line.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    for (stored, line) in include_str!("../fixtures/conversations-v1.jsonl").lines().zip(&lines) {
        assert_eq!(fields(&parse(stored)), fields(line));
    }
    assert_eq!(lines[2]["text"], lineup.model("m").seen()[0].user[0]);
    assert_eq!(lines[3]["reasoning"], "Thinking it over.");

    let results = home.read(RESULTS);
    let report = home.read(REPORT);
    assert_has(&results, "<b>[hidden]</b> From (");
    assert!(!report.contains("<b>[hidden]"), "the report escapes a model's words");
    let game = &parse(&results)["players"][0]["games"][0];
    let on_relay =
        home.fetch_saved(&format!("/api/games/{}", text(&game["game_id"]))).await.to_string();
    for output in [transcript, results, report, on_relay, run.stderr] {
        assert!(!output.contains(KEY), "{output}");
    }
}

#[tokio::test]
async fn a_model_is_told_its_mode_and_is_scored_by_that_modes_rules() {
    for (mode, told, ending) in
        [("wrap", "enters by the opposite", "step_cap"), ("walls", "Walls: (", "wall")]
    {
        let home = Home::new();
        let model = Model::start(Api::Openai, |_| step("up")).await;
        let flags = format!("--mode {mode} --games 1 --max-steps 25");
        run_classic(&home, &model, &flags).await.with_code(0);
        assert_has(&model.seen()[0].body.to_string(), told);
        let results = home.results();
        let game = &player(&results, "scripted")["games"][0];
        assert_eq!([&results["settings"]["mode"], &game["ending"]], [mode, ending]);
        let on_relay = home.fetch_saved(&format!("/api/games/{}", text(&game["game_id"]))).await;
        assert_eq!(on_relay["start"]["mode"], mode);
    }
}
