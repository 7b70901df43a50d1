//! Scoring a model.

use serde_json::{Value, json};

use crate::support::{
    APIS, Answer, Api, Finished, Home, KEY, Model, Running, assert_has, call, good_moves, say,
};

const RESULTS: &str = "out/results.json";

fn start(home: &Home, model: &Model, arguments: &str) -> Running {
    let arguments = format!("--suite classic --out out {arguments}");
    home.start("eval", model, &arguments.split(' ').collect::<Vec<_>>())
}

async fn eval(home: &Home, model: &Model, arguments: &str) -> Finished {
    start(home, model, arguments).finish().await
}

fn step(direction: impl serde::Serialize) -> Answer {
    call("move_step", json!({ "direction": direction }))
}

fn good_steps(seed: u64, count: usize) -> Vec<Answer> {
    good_moves(seed, count).0.into_iter().map(step).collect()
}

#[tokio::test]
async fn the_baselines_need_no_model_and_no_relay() {
    let home = Home::new();
    let run = async |flags: &[&str]| {
        Running::start(home.relay_command("eval").args(["--suite", "classic"]).args(flags))
            .finish()
            .await
            .with_code(0)
    };
    let json = run(&["--json"]).await.stdout;
    assert_has(&run(&[]).await.stdout, "Seeds 1 to 10 on 20×20");
    assert_eq!(json, home.read("snake-eval/baselines/results.json"));
    assert!(!home.path("data").exists());

    let players = serde_json::from_str::<Value>(&json).unwrap()["players"].take();
    let mean = |place: usize| players[place]["summary"]["score"]["mean"].as_f64().unwrap();
    assert_eq!(
        [0, 1, 2].map(|place| players[place]["name"].clone()),
        ["random", "greedy", "autopilot"]
    );
    assert!(mean(0) * 3.0 < mean(1).min(mean(2)));
    for game in players.as_array().unwrap().iter().flat_map(|p| p["games"].as_array().unwrap()) {
        assert!(game["shortest_steps"].as_u64() <= game["food_steps"].as_u64(), "{game}");
    }
}

#[tokio::test]
async fn a_model_that_plays_like_the_autopilot_scores_like_it() {
    for api in APIS {
        let home = Home::new();
        let model = Model::playing(api, [good_steps(5, 60), good_steps(6, 60)].concat()).await;
        let run =
            eval(&home, &model, "--seed 5 --games 2 --max-steps 60 --jobs 1").await.with_code(0);
        assert_has(&run.stderr, "/?room=eval-");
        assert_has(&run.stdout, "Lead over autopilot  +0.0\n");

        let results = home.results();
        let (player, autopilot) = (&results["players"][0], &results["players"][3]);
        let summary = &player["summary"];
        let scores = [5, 6].map(|seed| good_moves(seed, 60).1.score());
        assert_eq!(summary["score"]["mean"], f64::from(scores[0] + scores[1]) / 2.0);
        assert_eq!(summary["steps_per_food"], autopilot["summary"]["steps_per_food"]);
        assert_eq!(summary["endings"], json!({ "step_cap": 2 }));
        assert_eq!(summary["input_tokens_per_move"], 100.0);
        assert_eq!(summary["output_tokens_per_move"], 10.0);
        assert_has(model.seen()[1].last_result(), "Safe moves:");
        assert!(!home.read(RESULTS).contains(KEY));

        let id = player["games"][1]["game_id"].as_str().unwrap();
        let saved = home.saved(&format!("/api/games/{id}")).await;
        assert_eq!((&saved["seed"], &saved["result"]["score"]), (&json!(6), &json!(scores[1])));
    }
}

#[tokio::test]
async fn the_model_can_only_play_its_own_game_up_to_the_cap() {
    let answers = [
        call("auto_path_find", json!({})),
        call("start_game", json!({})),
        step("left"),
        step("forward"),
        say("Shall I go on?"),
        call("move_step", json!({ "direction": "下", "room": "other", "expect_turn": 9 })),
        call("move_path", json!({ "directions": vec!["down"; 12] })),
    ];
    let (home, model) = (Home::new(), Model::playing(Api::Openai, answers).await);
    eval(&home, &model, "--games 1 --max-steps 4 --safe-moves off").await.with_code(0);
    let results = home.results();
    let game = &results["players"][0]["games"][0];
    assert_eq!((&game["moves"], &game["effort"]["refused"]), (&json!("DDDD"), &json!(4)));
    assert_eq!(results["settings"]["safe_moves"], false);

    let mut last = model.seen().pop().unwrap();
    last.tools.sort();
    assert_eq!(last.tools, ["get_state", "move_path", "move_step"]);
    // A random game id can contain either word.
    let game_id = game["game_id"].as_str().unwrap();
    let request = last.body.to_string().replace(game_id, "").to_lowercase();
    assert!(!request.contains("safe") && !request.contains("seed"), "{request}");
}

#[tokio::test]
async fn games_run_side_by_side_and_deaths_are_named() {
    // Each first move is held back until all three games have asked for one.
    let mut waiting = 0;
    let model = Model::start(Api::Anthropic, move |seen| {
        waiting += usize::from(seen.results.is_empty());
        if waiting < 3 { Answer::Refuse(429, "wait".into(), Some("0.1")) } else { step("up") }
    })
    .await;
    let home = Home::new();
    let run = eval(&home, &model, "--games 3 --jobs 3").await.with_code(0);
    assert_eq!(run.stderr.matches("Watch at").count(), 3);
    let summary = &home.results()["players"][0]["summary"];
    assert_eq!(
        (&summary["endings"], &summary["refused_moves"]),
        (&json!({ "wall": 3 }), &json!(0))
    );
}

#[tokio::test]
async fn a_model_that_only_talks_stalls_but_a_mute_provider_is_not_scored() {
    let (home, model) = (Home::new(), Model::start(Api::Openai, |_| say("")).await);
    assert_has(&eval(&home, &model, "--games 1").await.with_code(1).stderr, "only empty replies");
    let model = Model::start(Api::Openai, |_| say("I would go up.")).await;
    eval(&home, &model, "--games 1").await.with_code(0);
    assert_eq!(home.results()["players"][0]["games"][0]["ending"], "stalled");
}

#[tokio::test]
async fn replies_that_are_cut_are_marked_and_never_a_score() {
    for api in APIS {
        let (home, cut) = (Home::new(), Answer::AtLimit(say("Let me think").into()));
        let model = Model::playing(api, vec![cut.clone(); 8]).await;
        let run = eval(&home, &model, "--games 1 --max-tokens 5").await.with_code(1);
        assert_has(&run.stderr, "Seed 1 is not scored: its replies are cut at the token limit");
        assert_has(&run.stdout, "Replies cut at the token limit in the others: 8.");
        assert_has(model.seen()[1].user.last().unwrap(), "cut off at the token limit");
        let game = &home.results()["unfinished"][0];
        assert_eq!((&game["effort"]["cut_replies"], game.get("ending")), (&json!(8), None));

        let model = Model::playing(api, [cut, step("down")]).await;
        let run =
            eval(&home, &model, "--games 1 --max-tokens 500 --max-steps 1").await.with_code(0);
        assert_has(&run.stdout, "Replies cut short    1");
        assert_eq!(home.results()["players"][0]["summary"]["cut_replies"], 1);
    }
}

#[tokio::test]
async fn text_that_a_gateway_never_ends_is_not_a_stall_and_what_it_refused_is_recorded() {
    let model = Model::unusual(Api::Anthropic, |body| {
        let block = json!({ "type": "content_block_start", "content_block": { "type": "text", "text": "I wi" } });
        match body.to_string().contains("cache_control") {
            true => Answer::Refuse(400, "Unknown field cache_control".into(), None),
            false => Answer::Events(vec![block, json!({ "type": "message_stop" })]),
        }
    })
    .await;
    let home = Home::new();
    assert_has(&eval(&home, &model, "--games 1").await.with_code(1).stderr, "never ends");
    assert_eq!(home.results()["unfinished"][0]["sent_without"], "`cache_control`");
}

#[tokio::test]
async fn reasoning_that_is_counted_beside_the_output_is_paid_for() {
    let details = json!({ "reasoning_tokens": 500 });
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10, "completion_tokens_details": details });
    let function = json!({ "name": "move_step", "arguments": { "direction": "down" } });
    let choice =
        json!({ "message": { "tool_calls": [{ "function": function }] }, "finish_reason": "stop" });
    let answer = Answer::Json(200, json!({ "choices": [choice], "usage": usage }));
    let (home, model) = (Home::new(), Model::playing(Api::Openai, [answer]).await);
    eval(&home, &model, "--games 1 --max-steps 1").await.with_code(0);
    assert_eq!(home.results()["players"][0]["summary"]["output_tokens_per_move"], 510.0);
}

#[tokio::test]
async fn an_outage_is_not_scored_and_the_game_resumes_where_it_stopped() {
    let (home, flags) = (Home::new(), "--games 2 --max-steps 50 --jobs 1 --retries 1");
    let second = good_steps(2, 50);
    let down = vec![Answer::Refuse(500, "down".into(), Some("0")); 2];
    let model =
        Model::playing(Api::Openai, [&good_steps(1, 50), &second[..40], &down].concat()).await;
    let run = eval(&home, &model, flags).await.with_code(1);
    assert_has(&run.stderr, "Seed 2 is not scored");
    assert_has(&run.stdout, "finished 1 of 2 games");
    assert_has(&home.read("out/report.html"), "finished 1 of 2 games");
    let partial = home.results();
    assert!(partial["players"].as_array().unwrap().iter().all(|p| p["summary"]["games"] == 1));

    model.go_on_playing(second[40..].to_vec());
    let refused = eval(&home, &model, &format!("{flags} --safe-moves off")).await.with_code(1);
    assert_has(&refused.stderr, "safe_moves was true and is now false");
    eval(&home, &model, flags).await.with_code(0);
    let players = &home.results()["players"];
    assert_eq!(players[0]["games"][0], partial["players"][0]["games"][0]);
    assert_eq!(players[0]["games"][1]["moves"], players[3]["games"][1]["moves"]);
    assert_eq!(players[0]["games"][1]["effort"]["replies"], 50);
}

#[cfg(unix)]
#[tokio::test]
async fn a_store_that_cannot_be_written_costs_the_model_nothing() {
    let (home, flags) = (Home::new(), "--games 1 --max-steps 5");
    let (store, away) = (home.path("data/games.sqlite"), home.path("data/away"));
    let (from, to) = (store.clone(), away.clone());
    let model = Model::start(Api::Openai, move |_| {
        std::fs::rename(&from, &to).ok();
        step("down")
    })
    .await;
    let run = eval(&home, &model, flags).await.with_code(1);
    assert_has(&run.stderr, "deleted, moved or replaced");
    assert_eq!(model.seen().len(), 1);

    std::fs::rename(away, store).unwrap();
    model.go_on_playing(good_steps(1, 5));
    eval(&home, &model, flags).await.with_code(0);
    assert_eq!(home.results()["players"][0]["games"][0]["effort"]["refused"], 0);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_closed_terminal_stops_the_relay_in_good_order() {
    let home = Home::new();
    let model = Model::playing(Api::Openai, [step("down"), Answer::Hang(say("Hm").into())]).await;
    let run = start(&home, &model, "--games 1");
    model.until_requests(2).await;
    assert!(home.path("data/games.sqlite-wal").exists());
    run.signal(nix::sys::signal::SIGHUP);
    run.wait().await.with_code(129);
    assert!(!home.path("data/games.sqlite-wal").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_keeps_the_moves_so_far() {
    let home = Home::new();
    let model = Model::playing(Api::Openai, [step("down"), Answer::Hang(say("Hm").into())]).await;
    let run = start(&home, &model, "--games 1");
    model.until_requests(2).await;
    assert_has(&eval(&home, &model, "--games 1").await.with_code(1).stderr, "another evaluation");
    run.signal(nix::sys::signal::SIGINT);
    run.wait().await.with_code(130);
    assert_eq!(home.results()["unfinished"][0]["moves"], "D");
}

#[tokio::test]
async fn a_game_that_someone_else_touched_is_not_scored() {
    let home = Home::new();
    let (_relay, _) = home.serve().await;
    let (release, held) = std::sync::mpsc::channel();
    let model = Model::start(Api::Openai, move |_| match held.try_recv() {
        Ok(()) => step("down"),
        Err(_) => Answer::Refuse(429, "wait".into(), Some("1")),
    })
    .await;
    let run = start(&home, &model, "--games 1 --retries 200");
    model.until_requests(1).await;
    let position = model.seen().remove(0).user.remove(0);
    let room = &position[position.find("eval-").unwrap()..][.."eval-0000-1".len()];
    let meddle = call("move_step", json!({ "direction": "up", "room": room }));
    home.chat(&Model::playing(Api::Openai, [meddle, say("Done.")]).await, &["go"])
        .await
        .with_code(0);
    release.send(()).unwrap();
    assert_has(&run.finish().await.with_code(1).stderr, "someone else has played");
}

#[tokio::test]
async fn results_of_format_1_are_resumed_and_bad_ones_are_left_alone() {
    let (saved, flags) = (include_str!("fixtures/eval-v1.json"), "--games 2 --max-steps 30");
    let model = Model::start(Api::Openai, |_| step("up")).await;
    let faults = [
        (saved.replace("\"version\": 1", "\"version\": 3"), "format version 3"),
        (saved.replacen("\"steps\": 30", "\"steps\": 29", 1), "not what its moves give"),
        (saved[..200].to_owned(), "EOF"),
    ];
    let home = Home::new();
    for (file, cause) in faults {
        home.write(RESULTS, &file);
        assert_has(&eval(&home, &model, flags).await.with_code(1).stderr, cause);
        assert_eq!(home.read(RESULTS), file);
    }
    home.write(RESULTS, saved);
    assert_has(&eval(&home, &model, flags).await.with_code(0).stderr, "1 of 2 games are left");
    assert_eq!(
        home.results()["players"][0]["summary"]["endings"],
        json!({ "wall": 1, "step_cap": 1 })
    );
}

#[cfg(unix)]
#[tokio::test]
async fn the_games_of_a_killed_run_are_ended_when_it_resumes() {
    use crate::support::{Field, items};

    for command in ["eval --games 2 --jobs 2", "tournament --bot random --games 2 --jobs 2"] {
        let home = Home::new();
        let model = Model::start(Api::Openai, |seen| match seen.user[0].starts_with("Turn 0,") {
            true => step("up"),
            false => Answer::Hang(say("Hm").into()),
        });
        let field = Field(vec![("m", model.await)]);
        let run = field.start(&home, command);
        field.model("m").until_requests(4).await;
        run.signal(nix::sys::signal::SIGKILL);
        run.wait().await;

        field.model("m").go_on(|_| step("up"));
        field.start(&home, command).finish().await.with_code(0);
        let saved = home.saved("/api/games").await;
        let endings = Vec::from_iter(items(&saved["games"]).iter().map(|game| &game["end_reason"]));
        assert!(endings.len() == 4 && endings.iter().all(|it| it.is_string()), "{saved}");
        assert!(!home.path("out/.open-games.jsonl").exists());
    }
}

#[tokio::test]
async fn open_games_of_format_1_are_ended_even_if_nothing_is_left_to_play() {
    let home = Home::new();
    let start = call("move_step", json!({ "room": "eval-1f3a-1", "direction": "up" }));
    home.chat(&Model::playing(Api::Openai, [start, say("Begun.")]).await, &["go"])
        .await
        .with_code(0);
    let game = async || home.saved("/api/games").await["games"][0].take();
    let open = game().await;
    assert_eq!(open["end_reason"], Value::Null);
    let list = include_str!("fixtures/open-games-v1.jsonl");
    home.write("out/.open-games.jsonl", list.replace("GAME", open["game_id"].as_str().unwrap()));
    Running::start(&mut home.contest("eval --games 1")).finish().await.with_code(0);
    assert_eq!(game().await["end_reason"], "stopped");
}
