//! How `chat` handles a provider's failures and a model's mistakes.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{APIS, Answer, Api, Home, KEY, Model, assert_has, call, say};

fn http_error(status: u16, retry_after: Option<&'static str>) -> Answer {
    Answer::Reject(status, "not now".into(), retry_after)
}

#[tokio::test]
async fn transient_errors_are_retried_and_a_move_is_made_only_once() {
    for api in APIS {
        let step = call("move_step", json!({ "direction": "down" }));
        let answers = [
            http_error(429, Some("0.2")),
            Answer::Unfinished(step.clone().into()),
            step,
            http_error(500, None),
            Answer::Overloaded,
            say("Moved."),
        ];
        let model = Model::with_answers(api, answers).await;
        let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
        assert_eq!(chat.stdout.matches("move_step").count(), 1);
        assert_has(&chat.stdout, "turn 1\nMoved.");
        assert_has(&chat.stderr, "429 Too Many Requests: not now; trying again in 0.2 s");
        for cause in ["stopped before its end", "HTTP 500", "Overloaded"] {
            assert_has(&chat.stderr, cause);
        }
        // A retry repeats its request exactly.
        let seen = model.seen();
        assert_eq!(seen[0].body, seen[2].body);
        assert_eq!(seen[3].body, seen[5].body);
    }
}

#[tokio::test]
async fn an_outage_is_reported_and_the_conversation_survives() {
    for api in APIS {
        let down = http_error(503, Some("0"));
        let answers = [call("start_game", json!({})), down.clone(), down, say("Back.")];
        let model = Model::with_answers(api, answers).await;
        let home = Home::new();
        let mut chat = home.start("chat", &model, &["--retries", "1"]);
        chat.send("start\ngo on\n").await;
        let chat = chat.finish().await.with_code(1);
        assert_has(&chat.stderr, "failed 2 times: HTTP 503");
        assert_has(&chat.stdout, "Back.");
        let last = &model.seen()[3];
        assert_eq!(last.user.join(", "), "start, go on");
        assert_eq!(last.results.len(), 1);
    }
}

#[tokio::test]
async fn a_silent_provider_times_out() {
    let model = Model::with_answers(Api::Openai, [Answer::Hang(say("Hm").into())]).await;
    let arguments = ["--timeout", "1", "--retries", "0", "hi"];
    assert_has(&Home::new().chat(&model, &arguments).await.with_code(1).stderr, "timed out");
}

#[tokio::test]
async fn a_provider_that_sends_only_keep_alives_times_out() {
    const EVENT_STREAM: &str = "text/event-stream";
    const EMPTY_DELTA: &str =
        "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\",\"content\":\"\"}}]}\n\n";

    let cases = [
        (Api::Openai, EVENT_STREAM, ": keep-alive\n\n"),
        (Api::Openai, EVENT_STREAM, EMPTY_DELTA),
        (Api::Openai, "application/json", "\n"),
        (Api::Anthropic, EVENT_STREAM, "event: ping\ndata: {\"type\":\"ping\"}\n\n"),
    ];
    let check = async |(api, content_type, keep_alive)| {
        let model = Model::start(api, move |_| Answer::KeepAlive(content_type, keep_alive)).await;
        let chat = Home::new().chat(&model, &["--timeout", "2", "hi"]).await.with_code(1);
        assert_has(&chat.stderr, "stayed open for 6 s with no reply");
    };
    join_all(cases.map(check)).await;
}

#[tokio::test]
async fn a_rejected_key_is_neither_retried_nor_shown() {
    for api in APIS {
        let rejection = Answer::Reject(401, format!("Bad key {KEY}"), None);
        let model = Model::with_answers(api, [rejection]).await;
        let chat = Home::new().chat(&model, &["hi"]).await.with_code(1);
        assert_has(&chat.stderr, "Bad key [hidden]");
        assert_has(&chat.stderr, "SNAKE_MCP_API_KEY");
        assert_eq!(model.requests(), 1);
    }
}

#[tokio::test]
async fn an_invalid_call_goes_back_to_the_model_as_an_error() {
    for api in APIS {
        let invalid_json = ("move_step".to_owned(), r#"{"direction": "up"#.to_owned());
        let answers = [
            Answer::Reply(String::new(), vec![invalid_json]),
            call("fly", json!({})),
            call("move_step", json!({ "direction": "forward" })),
            call("move_step", json!({ "direction": "up" })),
            say("There."),
        ];
        let model = Model::with_answers(api, answers).await;
        let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
        assert_eq!(chat.stdout.matches('✗').count(), 3);
        assert_has(&chat.stdout, "turn 1\nThere.");
        let causes = ["not valid JSON", "no tool \"fly\"", "forward"];
        for (result, cause) in model.seen()[4].results.iter().zip(causes) {
            assert!(result.starts_with("Error: ") && result.contains(cause), "{result}");
        }
    }
}

#[tokio::test]
async fn a_call_that_is_written_as_text_is_run() {
    // SmolLM3 gave this reply through llama.cpp.
    let reply = r#"{"name": "auto_path_find", "arguments": {"stop_at_score": 11, "game_id": ""}}"#;
    for api in APIS {
        let model = Model::with_answers(api, [say(reply), say("Started.")]).await;
        let chat = Home::new().chat(&model, &["play"]).await.with_code(0);
        assert_has(&chat.stdout, "game over (target), score 20");
        assert_has(model.seen()[1].last_result(), "Autopilot: on");
    }
}

#[tokio::test]
async fn an_extra_body_adds_and_removes_fields_of_the_request() {
    let model = Model::with_answers(Api::Openai, [say("Hi.")]).await;
    let extra_body = r#"{"temperature": 0, "stream_options": null}"#;
    let arguments = ["--extra-body", extra_body, "--max-tokens", "50", "hi"];
    Home::new().chat(&model, &arguments).await.with_code(0);
    let body = &model.seen()[0].body;
    assert_eq!(body["temperature"], 0);
    assert_eq!(body["max_tokens"], 50);
    assert_eq!(body.get("stream_options"), None);
}

#[tokio::test]
async fn a_truncated_call_is_not_run_and_the_model_is_told_why() {
    for api in APIS {
        let partial_call = Answer::Reply(String::new(), vec![("start_game".into(), String::new())]);
        let truncated = Answer::AtLimit(partial_call.into());
        let model = Model::with_answers(api, [truncated.clone(), say("Short.")]).await;
        let chat = Home::new().chat(&model, &["play"]).await.with_code(0);
        assert!(!chat.stdout.contains("start_game"), "{}", chat.stdout);
        assert_has(&model.seen()[1].user.concat(), "cut off at the token limit");

        // After three truncated replies in a row, the user is told which flag to raise.
        let model = Model::start(api, move |_| truncated.clone()).await;
        assert_has(&Home::new().chat(&model, &["play"]).await.with_code(1).stderr, "--max-tokens");
        assert_eq!(model.requests(), 3);
    }
}
