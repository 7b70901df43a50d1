//! What is charged, and the budget that it must never pass.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{
    Answer, Api, Field, Home, Model, Running, Skill, assert_has, call, chunks, items, say,
};

const PUZZLES: &str = "eval --suite puzzles";

/// What a request of `input` and `output` tokens costs at the prices of a [`Field`].
fn cost(input: u64, output: u64) -> f64 {
    (input * 2 + output * 10) as f64 / 1e6
}

fn usage(input: u64, output: u64) -> Value {
    json!({ "prompt_tokens": input, "completion_tokens": output })
}

fn move_up() -> Value {
    let function = json!({ "name": "move_step", "arguments": r#"{"direction":"up"}"# });
    json!({ "tool_calls": [{ "index": 0, "function": function }] })
}

fn counted_move(usage: Value) -> Answer {
    let choice = json!({ "delta": move_up(), "finish_reason": "tool_calls" });
    Answer::Events(vec![json!({ "choices": [choice], "usage": usage })])
}

fn cut() -> Answer {
    Answer::AtLimit(say("Let me").into())
}

fn spent(home: &Home) -> f64 {
    items(&home.results()["spending"]).iter().map(|it| it["cost"].as_f64().unwrap()).sum()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}

/// A provider that keeps to the limit in each request, with its bill so far. Its model needs
/// `length(n)` tokens for its n-th move.
async fn billing(length: fn(u64) -> u64) -> (Field, Arc<Mutex<f64>>) {
    let bill = Arc::new(Mutex::new(0.0));
    let total = Arc::clone(&bill);
    let mut moves = 0;
    let model = Model::start(Api::Openai, move |seen| {
        let needed = length(moves);
        let output = seen.body["max_tokens"].as_u64().unwrap_or(u64::MAX).min(needed);
        let input = seen.bytes as u64 / 3;
        *total.lock().unwrap() += cost(input, output);
        if output < needed {
            let choice = json!({ "delta": { "content": "Let me" }, "finish_reason": "length" });
            return Answer::Events(vec![
                json!({ "choices": [choice], "usage": usage(input, output) }),
            ]);
        }
        moves += 1;
        counted_move(usage(input, output))
    });
    (Field(vec![("m", model.await)]), bill)
}

#[tokio::test]
async fn the_bill_never_passes_the_budget_however_the_replies_grow() {
    let commands = [PUZZLES, "eval --jobs 4", "tournament --bot random --jobs 8"];
    for (command, limit) in
        commands.into_iter().flat_map(|it| [(it, ""), (it, " --max-tokens 310000")])
    {
        let home = Home::new();
        let (field, bill) = billing(|moves| if moves < 3 { 100 } else { 300_000 }).await;
        for budget in [5.0, 5.0, 12.0] {
            let flags = format!("{command} --games 20 --budget {budget}{limit}");
            let run = field.start(&home, &flags).finish().await.with_code(1);
            assert_has(&run.stderr, "Stopped at the budget");
            let bill = *bill.lock().unwrap();
            assert!(bill <= budget && bill > budget - 3.2, "{flags}: {bill}");
            assert_close(spent(&home), bill);
        }
    }
}

#[tokio::test]
async fn a_limit_that_only_the_budget_wants_never_costs_the_model_its_answer() {
    let home = Home::new();
    let (field, bill) = billing(|_| 20_000).await;
    field.start(&home, &format!("{PUZZLES} --games 3 --budget 50")).finish().await.with_code(0);
    let summary = &home.results()["players"][0]["summary"];
    assert_eq!([&summary["requests"], &summary["cut_replies"]], [3, 0]);
    assert_close(summary["cost"].as_f64().unwrap(), *bill.lock().unwrap());
    assert!(field.model("m").seen().iter().all(|seen| seen.user.len() == 1));
}

#[tokio::test]
async fn a_higher_budget_ends_as_an_unbroken_run_does() {
    let flags = "eval --games 4 --max-tokens 10";
    let moves = |home: &Home| {
        Vec::from_iter(
            items(&home.results()["players"][0]["games"]).iter().map(|it| it["moves"].clone()),
        )
    };
    let whole = Home::new();
    Field::of_one("m", Skill::Sees(1)).await.start(&whole, flags).finish().await.with_code(0);

    let home = Home::new();
    let field = Field::of_one("m", Skill::Sees(1)).await;
    let mut requests = Vec::new();
    for budget in [0.001, 0.01, 0.01, 0.03] {
        field.start(&home, &format!("{flags} --budget {budget}")).finish().await.with_code(1);
        requests.push(field.model("m").requests());
        assert!(spent(&home) <= budget);
    }
    assert!(matches!(requests[..], [0, a, b, c] if 0 < a && a == b && b < c), "{requests:?}");
    field.start(&home, &format!("{flags} --budget 1")).finish().await.with_code(0);
    assert_eq!(moves(&home), moves(&whole));
    field.assert_cost("m", &home.results()["players"][0]["summary"]);
}

#[tokio::test]
async fn a_provider_that_ignores_the_limit_is_given_room_for_that() {
    let home = Home::new();
    let model = Model::start(Api::Openai, |_| counted_move(usage(100, 100_000))).await;
    let flags = format!("{PUZZLES} --games 20 --jobs 8 --max-tokens 50 --budget 5");
    Field(vec![("m", model)]).start(&home, &flags).finish().await.with_code(1);
    assert!((3.0..=5.0).contains(&spent(&home)), "{}", spent(&home));
}

#[tokio::test]
async fn every_counted_token_is_charged_wherever_it_comes_and_however_the_request_ends() {
    let counts = usage(100, 10);
    let error = json!({ "error": { "message": "Overloaded, try again in 1ms" } });
    let failures = [
        vec![json!({ "choices": [{ "delta": {}, "finish_reason": "error" }], "usage": counts })],
        vec![json!({ "usage": counts }), error.clone()],
        vec![error.clone(), json!({ "usage": counts })],
        vec![json!({ "choices": [{ "delta": { "content": "I" }, "usage": counts }] })],
    ];
    let mut answers = Vec::from(failures.map(Answer::Events));
    answers.push(Answer::Json(500, json!({ "error": error["error"], "usage": counts })));
    answers.push(Answer::Events(vec![
        json!({ "usage": { "prompt_tokens": 100 } }),
        json!({ "choices": [{ "delta": move_up(), "finish_reason": "stop", "usage": { "completion_tokens": 10 } }] }),
    ]));
    let home = Home::new();
    let field = Field(vec![("m", Model::playing(Api::Openai, answers).await)]);
    field.start(&home, &format!("{PUZZLES} --games 1")).finish().await.with_code(0);
    let summary = &home.results()["players"][0]["summary"];
    assert_eq!(summary["tokens"], json!({ "input": 600, "output": 60 }));
    assert_close(summary["cost"].as_f64().unwrap(), 6.0 * cost(100, 10));
}

#[tokio::test]
async fn a_cache_write_without_a_price_costs_a_quarter_more_than_input() {
    let counts = json!({
        "prompt_tokens": 500, "completion_tokens": 0, "prompt_tokens_details": { "cache_creation_tokens": 400 },
    });
    let home = Home::new();
    let field = Field(vec![("m", Model::playing(Api::Openai, [counted_move(counts)]).await)]);
    field.start(&home, &format!("{PUZZLES} --games 1")).finish().await.with_code(0);
    assert_close(spent(&home), cost(100 + 500, 0));
}

#[tokio::test]
async fn a_reply_without_a_count_erases_no_other() {
    let answers =
        [counted_move(usage(100, 10)), chunks([move_up()], "stop"), counted_move(usage(100, 10))];
    let home = Home::new();
    let field = Field(vec![("m", Model::playing(Api::Openai, answers).await)]);
    let run = field.start(&home, &format!("{PUZZLES} --games 3 --budget 5")).finish().await;
    assert_has(&run.with_code(0).stdout, "did not count the tokens of 1 of its 3 replies");
    assert_close(
        home.results()["players"][0]["summary"]["cost"].as_f64().unwrap(),
        2.0 * cost(100, 10),
    );
    assert_eq!(home.results()["spending"][0]["unsettled_requests"], 1);
}

#[tokio::test]
async fn a_budget_that_cannot_be_kept_is_not_spent() {
    let field =
        Field(vec![("m", Model::start(Api::Openai, |_| chunks([move_up()], "stop")).await)]);
    let home = Home::new();
    let flags = format!("{PUZZLES} --games 9 --budget 5");
    let unkeepable = [
        (format!("--model other --base-url {}", field.model("m").url), "needs a price for other"),
        (r#"--extra-body {"max_tokens":null}"#.into(), "needs a limit on tokens"),
    ];
    for (more, cause) in unkeepable {
        let run = field.start(&home, &format!("{flags} {more}")).finish().await.with_code(1);
        assert_has(&run.stderr, cause);
    }
    assert_eq!(field.model("m").requests(), 0);

    assert_has(&field.start(&home, &flags).finish().await.with_code(1).stderr, "counts no tokens");
    assert_eq!(field.model("m").requests(), 1);
    let run = field.start(&home, &format!("{PUZZLES} --games 9")).finish().await.with_code(0);
    assert_has(&run.stdout, "m has no cost: its provider did not count");
}

#[tokio::test]
async fn what_bought_no_move_still_counts_whatever_changes() {
    for command in [PUZZLES, "tournament --bot greedy"] {
        let home = Home::new();
        let mut requests = Vec::new();
        for change in ["--max-tokens 10", "--max-tokens 11", "--max-tokens 11 --seed 5"] {
            // The server is another one each time, too.
            let field = Field(vec![("m", Model::start(Api::Openai, |_| cut()).await)]);
            let run = field.start(&home, &format!("{command} --games 4 --budget 0.01 {change}"));
            assert_has(&run.finish().await.with_code(1).stderr, "Stopped at the budget");
            requests.push(field.model("m").requests());
        }
        assert!(requests[2] < requests[0], "{requests:?}");
        assert_close(spent(&home), requests.iter().sum::<usize>() as f64 * cost(100, 10));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn spending_outlives_any_signal() {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};

    for (signal, code) in
        [(SIGINT, Some(130)), (SIGTERM, Some(143)), (SIGHUP, Some(129)), (SIGKILL, None)]
    {
        let step = call("move_step", json!({ "direction": "down" }));
        let answers = [step.clone(), step.clone(), Answer::Hang(say("Hm").into())];
        let model = Model::playing(Api::Openai, answers).await;
        let home = Home::new();
        let field = Field(vec![("m", model)]);
        let flags = "eval --games 1 --budget 5";
        let run = field.start(&home, flags);
        field.model("m").until_requests(3).await;
        run.signal(signal);
        assert_eq!(run.wait().await.code, code);
        if code.is_some() {
            assert_eq!(home.results()["unfinished"][0]["moves"], "DD");
            assert_has(&home.read("out/report.html"), "have cost 0.000600");
        }

        field.model("m").go_on(move |_| step.clone());
        field.start(&home, flags).finish().await.with_code(0);
        let answered = (field.model("m").requests() - 1) as f64;
        let results = home.results();
        assert_close(
            results["players"][0]["summary"]["cost"].as_f64().unwrap(),
            answered * cost(100, 10),
        );
        assert_eq!(results["spending"][0]["unsettled_requests"], 1);
    }
}

#[tokio::test]
async fn a_record_of_version_1_and_results_older_than_any_record_count_against_a_budget() {
    let old_results = include_str!("fixtures/eval-puzzles-v2.json");
    let old_cost =
        serde_json::from_str::<Value>(old_results).unwrap()["players"][0]["summary"]["cost"].take();
    let record = concat!(include_str!("fixtures/spending-v1.jsonl"), r#"{"type":"cou"#);
    let cases = [
        ("results.json", old_results, old_cost.as_f64().unwrap(), "spent. The rest"),
        ("spending.jsonl", record, cost(1000 + 100 + 100, 100 + 10 + 1), "held for requests"),
    ];
    for (name, content, expected, message) in cases {
        let home = Home::new();
        home.write(&format!("out/{name}"), content);
        let field = Field::of_one("scripted", Skill::Reckless).await;
        for _ in 0..2 {
            let flags = format!("{PUZZLES} --games 3 --budget {}", expected + 0.001);
            assert_has(&field.start(&home, &flags).finish().await.with_code(1).stderr, message);
            assert_close(spent(&home), expected);
        }
        assert_eq!(field.model("scripted").requests(), 0);
    }
}

/// The parts of a request in the order of its prompt, each with whether it has a cache mark.
fn parts(body: &Value) -> Vec<(String, bool)> {
    let part = |part: &Value| {
        let text = part.as_str().or(part["text"].as_str()).or(part["content"].as_str());
        (text.unwrap_or_default().to_owned(), part.get("cache_control").is_some())
    };
    let contents = items(&body["messages"]).iter().map(|message| &message["content"]);
    let parts_of = |content: &Value| match content {
        Value::Array(parts) => parts.iter().map(part).collect(),
        whole => vec![part(whole)],
    };
    body.get("system").into_iter().chain(contents).flat_map(parts_of).collect()
}

#[tokio::test]
async fn claude_is_asked_to_cache_only_what_the_next_request_repeats() {
    for api in [Api::Anthropic, Api::Openai] {
        let mut ways = ["down", "left", "up", "right"].into_iter().cycle();
        let model =
            Model::unusual(api, move |_| call("move_step", json!({ "direction": ways.next() })))
                .await;
        let home = Home::new();
        let mut command = home.contest("eval --suite classic --games 1 --max-steps 16");
        command.args([
            "--model",
            "anthropic/claude-x",
            "--api",
            api.name(),
            "--base-url",
            &model.url,
        ]);
        Running::start(&mut command).finish().await.with_code(0);

        let requests = Vec::from_iter(model.seen().iter().map(|seen| parts(&seen.body)));
        let texts = |parts: &[(String, bool)]| Vec::from_iter(parts.iter().map(|it| it.0.clone()));
        for (number, pair) in requests.windows(2).enumerate() {
            let cached = pair[0].iter().rposition(|(_, is_marked)| *is_marked).unwrap();
            assert_eq!(texts(&pair[0][..=cached]), texts(&pair[1][..=cached]), "{api:?} {number}");
            let uncached_boards =
                pair[0][cached + 1..].iter().filter(|it| it.0.contains("```")).count();
            assert!(
                number < 5 || uncached_boards == if number % 4 == 0 { 4 } else { 0 },
                "{api:?} {number}"
            );
        }
    }
}

#[tokio::test]
async fn a_position_that_stands_alone_is_not_written_to_the_cache() {
    let model = Model::start(Api::Anthropic, |seen| Skill::Reckless.answer(seen)).await;
    let field = Field(vec![("m", model)]);
    field
        .start(&Home::new(), "eval --games 1 --view image --max-steps 1")
        .finish()
        .await
        .with_code(0);
    assert!(!field.model("m").seen()[0].body["messages"].to_string().contains("cache_control"));
}
