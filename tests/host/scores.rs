//! A score measures the player that it names, and nothing else.

use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};

use crate::support::{
    APIS, Answer, Api, Field, Finished, Home, Model, Running, Seen, Skill, assert_has, call, items,
    one_connection_at_a_time, one_request_at_a_time, say,
};

const PUZZLES: &str = "eval --suite puzzles";

fn up() -> Answer {
    call("move_step", json!({ "direction": "up" }))
}

/// A move, with the fields of `extra` in its event.
fn move_with(direction: &str, extra: &Value) -> Answer {
    let function = json!({ "name": "move_step", "arguments": { "direction": direction } });
    let choice =
        json!({ "delta": { "tool_calls": [{ "function": function }] }, "finish_reason": "stop" });
    let mut event = extra.clone();
    event["choices"] = json!([choice]);
    Answer::Events(vec![event])
}

async fn run(home: &Home, flags: &str, url: &str) -> Finished {
    Running::start(home.contest(flags).args(["--base-url", url])).finish().await
}

fn scored_models(home: &Home) -> Vec<(String, Vec<u64>)> {
    let results = home.results();
    let seed = |game: &Value| game["seed"].as_u64().or(game["number"].as_u64()).unwrap();
    let models = items(&results["players"]).iter().filter(|player| player["is_model"] == true);
    let seeds = |model: &Value| items(&model["games"]).iter().map(seed).collect();
    models.map(|model| (model["name"].as_str().unwrap().to_owned(), seeds(model))).collect()
}

/// Gives `fault` for the n-th different position whenever `is_bad(n)`, and otherwise moves.
fn failing_at(is_bad: fn(usize) -> bool, fault: Answer) -> impl FnMut(&Seen) -> Answer + Send {
    let mut positions = Vec::new();
    move |seen| {
        if !positions.contains(&seen.user[0]) {
            positions.push(seen.user[0].clone());
        }
        let number = positions.iter().position(|it| *it == seen.user[0]).unwrap();
        if is_bad(number) { fault.clone() } else { Skill::Reckless.answer(seen) }
    }
}

#[tokio::test]
async fn survival_is_the_default_and_results_keep_their_suite() {
    let model = Model::unusual(Api::Openai, |_| up()).await;
    let home = Home::new();
    let eval = async |flags: &str| {
        let mut command = home.relay_command("eval");
        command.args(flags.split(' ')).args(["--json", "--base-url", &model.url]);
        let run = Running::start(&mut command).finish().await.with_code(0);
        let settings = serde_json::from_str::<Value>(&run.stdout).unwrap()["settings"].take();
        format!("{} {}", settings["suite"].as_str().unwrap(), settings["games"])
    };
    assert_eq!(eval("--model a --model b --model c").await, "survival 25");
    assert!(home.path("snake-eval/survival/results.json").exists());
    for place in ["--model d", "--model d --model e", "--model d --out kept"] {
        assert_eq!(eval(&format!("{place} --games 1 --suite classic")).await, "classic 1");
        assert_eq!(eval(&format!("{place} --games 2")).await, "classic 2");
    }
}

#[tokio::test]
async fn the_same_name_at_another_address_is_never_mixed_in() {
    let model = Model::unusual(Api::Openai, |_| up()).await;
    let other = Model::unusual(Api::Openai, |_| up()).await;
    for command in [PUZZLES, "tournament --bot random"] {
        let home = Home::new();
        run(&home, &format!("{command} --model m --games 1"), &model.url).await.with_code(0);
        let before = home.read("out/results.json");
        let flags = format!("{command} --model m --games 2");
        for address in [other.url.clone(), format!("{}/team", model.url)] {
            assert_has(&run(&home, &flags, &address).await.with_code(1).stderr, "another address");
            assert_eq!(home.read("out/results.json"), before);
        }
        run(&home, &flags, &format!("{}/v1/", model.url)).await.with_code(0);
    }
    assert_eq!(other.requests(), 0);
}

#[tokio::test]
async fn another_models_replies_are_not_credited_but_an_aliass_are() {
    let model =
        Model::unusual(Api::Openai, |_| move_with("up", &json!({ "model": "tiny-1b" }))).await;
    let home = Home::new();
    let flags = format!("{PUZZLES} --games 3 --model large-70b --model tiny-1b");
    run(&home, &flags, &model.url).await.with_code(1);
    assert_eq!(scored_models(&home), [("tiny-1b".into(), vec![1, 2, 3])]);
    assert_has(&home.read("out/report.html"), "answered as tiny-1b, which is not large-70b");

    let home = Home::new();
    run(&home, &format!("{PUZZLES} --games 3 --model prod"), &model.url).await.with_code(0);
    assert_has(&home.read("out/report.html"), "prod, served by 127.0.0.1 as tiny-1b");
    // The name is remembered, so that a server which has been given another model is noticed.
    model.go_on(|_| move_with("up", &json!({ "model": "other.gguf" })));
    run(&home, &format!("{PUZZLES} --games 4 --model prod"), &model.url).await.with_code(1);
    assert_eq!(scored_models(&home), [("prod".into(), vec![1, 2, 3])]);
}

#[tokio::test]
async fn a_server_that_takes_one_request_or_one_connection_finishes_with_the_default_flags() {
    let model = Model::unusual(Api::Openai, |_| up()).await;
    let (busy, rejected) = one_request_at_a_time(&model.url).await;
    for url in [busy, one_connection_at_a_time(&model.url).await] {
        for command in ["eval", PUZZLES, "tournament"] {
            let flags = format!("{command} --model a --model b --games 4");
            let run = run(&Home::new(), &flags, &url).await.with_code(0);
            assert!(!run.stderr.contains("trying again"), "{}", run.stderr);
        }
    }
    assert_eq!(rejected.load(SeqCst), 0);
}

#[tokio::test]
async fn a_position_that_is_always_declined_is_skipped_and_reported() {
    let ending = |choice: Value| Answer::Events(vec![json!({ "choices": [choice] })]);
    let filtered = json!({ "error": { "message": "Filtered", "code": "content_filter" } });
    let refusals = [
        ending(json!({ "delta": {}, "finish_reason": "refusal" })),
        ending(json!({ "delta": { "refusal": "I cannot." }, "finish_reason": "stop" })),
        Answer::Json(400, filtered),
    ];
    for refusal in refusals {
        let model = Model::start(Api::Openai, failing_at(|it| it < 4 || it == 8, refusal)).await;
        let home = Home::new();
        let field = Field(vec![("m", model)]);
        for requests in [12, 17] {
            let run = field.start(&home, &format!("{PUZZLES} --games 12")).finish().await;
            assert_has(&run.with_code(0).stdout, "Skipped for m: puzzles 1, 2, 3, 4, 9. Cause: ");
            assert_eq!(scored_models(&home)[0].1, [5, 6, 7, 8, 10, 11, 12]);
            assert_eq!(field.model("m").requests(), requests);
        }
    }
}

#[tokio::test]
async fn positions_that_always_fail_or_are_always_cut_hold_up_no_others() {
    let faults = [Answer::Refuse(500, "crashed".into(), None), Answer::AtLimit(say("So").into())];
    for fault in faults {
        let model = Model::start(Api::Openai, failing_at(|it| it < 3 || it == 8, fault)).await;
        let home = Home::new();
        let field = Field(vec![("m", model)]);
        let flags = format!("{PUZZLES} --games 16 --retries 0");
        // Three failures at the start look like an outage. The second run finds that they are not.
        for finished in ["0 of 16", "12 of 16"] {
            assert_has(&field.start(&home, &flags).finish().await.with_code(1).stdout, finished);
        }
        assert_has(&home.read("out/report.html"), "Skipped for m: puzzles 1, 2, 3, 9.");
    }
}

#[tokio::test]
async fn a_prompt_that_the_server_cuts_is_not_scored() {
    for (context, code) in [(1024, 1), (2048, 1), (32_768, 0)] {
        let mut ways = ["down", "left", "up", "right"].into_iter().cycle();
        let model = Model::unusual(Api::Openai, move |body| {
            let read = (body.to_string().len() / 3).min(context);
            let usage = json!({ "prompt_tokens": read, "completion_tokens": 9 });
            move_with(ways.next().unwrap(), &json!({ "usage": usage }))
        });
        let home = Home::new();
        let flags = "eval --suite classic --model m --games 2 --max-steps 40";
        run(&home, flags, &model.await.url).await.with_code(code);
        let is_scored = code == 0;
        assert_eq!(home.results()["complete"], is_scored);
        assert_eq!(scored_models(&home).len(), usize::from(is_scored));
        assert_eq!(home.read("out/report.html").contains("dropped the rest"), !is_scored);
    }
}

#[tokio::test]
async fn a_call_that_qwen_writes_as_text_is_a_move() {
    let written = "I will go up.\n\n<tool_call>\n<function=move_step>\n<parameter=direction>\nup\n\
                   </parameter>\n</function>\n</tool_call>";
    for api in APIS {
        let home = Home::new();
        let field = Field(vec![("m", Model::start(api, move |_| say(written)).await)]);
        field
            .start(&home, "eval --suite classic --games 1 --max-steps 3")
            .finish()
            .await
            .with_code(0);
        assert_eq!(home.results()["players"][0]["games"][0]["moves"], "UUU");
    }
}

#[tokio::test]
async fn claude_may_write_as_much_as_its_provider_allows() {
    let rejections =
        [("max_tokens: 128000 > 64000, which is the maximum", 64_000), ("Invalid request", 8192)];
    for (message, maximum) in rejections {
        let model =
            Model::start(Api::Anthropic, move |seen| match seen.body["max_tokens"].as_u64() {
                Some(limit) if limit > maximum => Answer::Refuse(400, message.into(), None),
                _ => up(),
            });
        let field = Field(vec![("m", model.await)]);
        field.start(&Home::new(), &format!("{PUZZLES} --games 3")).finish().await.with_code(0);
        let seen = field.model("m").seen();
        let accepted = seen.iter().filter(|it| it.body["max_tokens"] == maximum);
        assert_eq!(accepted.filter(|it| it.body.to_string().contains("cache_control")).count(), 3);
    }
}

#[tokio::test]
async fn an_extra_body_that_would_replace_the_task_is_rejected() {
    let model = Model::unusual(Api::Openai, |_| up()).await;
    let bodies = [
        r#"{"messages":[]}"#,
        r#"{"input":null}"#,
        r#"{"system":"x"}"#,
        r#"{"tools":[]}"#,
        r#"{"tool_choice":"none"}"#,
        r#"{"model":"other"}"#,
        r#"{"n":2}"#,
    ];
    for body in bodies {
        let run =
            run(&Home::new(), &format!("eval --model m --extra-body {body}"), &model.url).await;
        assert_has(&run.with_code(1).stderr, "the extra body cannot set");
    }
    let chat = Home::new().chat(&model, &["--extra-body", bodies[0], "hi"]).await.with_code(1);
    assert_has(&chat.stderr, "would replace the conversation");
    assert_eq!(model.requests(), 0);
}

#[cfg(unix)]
#[tokio::test]
async fn a_game_that_finishes_before_an_earlier_seed_does_not_count_until_that_one_has() {
    use snake_shared::engine::{Seed, Size};

    let home = Home::new();
    // Seed 2's game never gets an answer. The other job finishes seed 3 in four moves, and begins seed 4.
    let food = Seed::from_bits(2).classic(Size::new(6, 6).unwrap()).food[0];
    let mut answered = 0;
    let model = Model::start(Api::Openai, move |seen| {
        let is_first_seed =
            seen.user[0].contains(&format!("Food: {food}")) && seen.user[0].starts_with("Turn 0,");
        answered += usize::from(!is_first_seed);
        if is_first_seed || answered > 4 { Answer::Hang(say("Hm").into()) } else { up() }
    });
    let field = Field(vec![("m", model.await)]);
    let flags = "eval --seed 2 --games 3 --jobs 2";
    let run = field.start(&home, flags);
    field.model("m").until_requests(6).await;
    run.signal(nix::sys::signal::SIGINT);
    assert_has(&run.wait().await.with_code(130).stdout, "Finished out of order");
    assert_eq!(scored_models(&home), []);
    assert_eq!(home.results()["unfinished"][0]["ending"], "wall");

    field.model("m").go_on(|_| up());
    field.start(&home, flags).finish().await.with_code(0);
    assert_eq!(scored_models(&home)[0].1, [2, 3, 4]);
    assert_eq!(field.model("m").requests(), 6 + 2 * 4);
}

#[tokio::test]
async fn two_equal_games_give_no_interval() {
    let home = Home::new();
    let run = Running::start(&mut home.contest("eval --games 2")).finish().await.with_code(0);
    assert_eq!(home.results()["players"][3]["summary"]["score"], json!({ "mean": 330.0 }));
    assert!(!run.stdout.contains("330.0 to 330.0"));
}

#[tokio::test]
async fn a_refused_move_in_the_image_view_does_not_stop_claudes_game() {
    let reversal = call("move_step", json!({ "direction": "left" }));
    let home = Home::new();
    let field = Field(vec![("m", Model::playing(Api::Anthropic, [reversal, up()]).await)]);
    let flags = "eval --suite classic --view image --games 1 --max-steps 1";
    field.start(&home, flags).finish().await.with_code(0);
    assert_eq!(home.results()["players"][0]["games"][0]["effort"]["refused"], 1);
}
