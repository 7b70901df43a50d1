//! Providers that fail, and models that make mistakes.

use serde_json::json;

use crate::support::{APIS, Answer, Api, Home, KEY, Model, assert_has, call, say};

fn refuse(status: u16, wait: Option<&'static str>) -> Answer {
    Answer::Refuse(status, "not now".into(), wait)
}

#[tokio::test]
async fn passing_faults_are_retried_and_a_move_is_made_once() {
    for api in APIS {
        let step = call("move_step", json!({ "direction": "down" }));
        let answers = [
            refuse(429, Some("0.2")),
            Answer::Cut(step.clone().into()),
            step,
            refuse(500, None),
            Answer::Overloaded,
            say("Moved."),
        ];
        let model = Model::playing(api, answers).await;
        let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
        assert_eq!(chat.stdout.matches("move_step").count(), 1);
        assert_has(&chat.stdout, "turn 1\nMoved.");
        assert_has(&chat.stderr, "429 Too Many Requests: not now; trying again in 0.2 s");
        for cause in ["stopped before its end", "HTTP 500", "Overloaded"] {
            assert_has(&chat.stderr, cause);
        }
        let seen = model.seen();
        assert!(seen[0].body == seen[2].body && seen[3].body == seen[5].body);
    }
}

#[tokio::test]
async fn an_outage_is_reported_and_the_conversation_survives() {
    for api in APIS {
        let down = refuse(503, Some("0"));
        let answers = [call("start_game", json!({})), down.clone(), down, say("Back.")];
        let (home, model) = (Home::new(), Model::playing(api, answers).await);
        let mut chat = home.start("chat", &model, &["--retries", "1"]);
        chat.send("start\ngo on\n").await;
        let chat = chat.finish().await.with_code(1);
        assert_has(&chat.stderr, "failed 2 times: HTTP 503");
        assert_has(&chat.stdout, "Back.");
        let last = &model.seen()[3];
        assert_eq!((last.user.join(", "), last.results.len()), ("start, go on".into(), 1));
    }
}

#[tokio::test]
async fn a_silent_provider_times_out() {
    let model = Model::playing(Api::Openai, [Answer::Hang(say("Hm").into())]).await;
    let arguments = ["--timeout", "1", "--retries", "0", "hi"];
    assert_has(&Home::new().chat(&model, &arguments).await.with_code(1).stderr, "timed out");
}

#[tokio::test]
async fn a_provider_that_sends_only_keep_alives_is_given_up() {
    const EVENTS: &str = "text/event-stream";
    let cases = [
        (Api::Openai, EVENTS, ": keep-alive\n\n"),
        (
            Api::Openai,
            EVENTS,
            "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\",\"content\":\"\"}}]}\n\n",
        ),
        (Api::Openai, "application/json", "\n"),
        (Api::Anthropic, EVENTS, "event: ping\ndata: {\"type\":\"ping\"}\n\n"),
    ];
    let chat = async |(api, kind, text)| {
        let model = Model::start(api, move |_| Answer::KeepAlive(kind, text)).await;
        let chat = Home::new().chat(&model, &["--timeout", "2", "hi"]).await.with_code(1);
        assert_has(&chat.stderr, "stayed open for 6 s with no reply");
    };
    futures_util::future::join_all(cases.map(chat)).await;
}

#[tokio::test]
async fn a_refused_key_is_neither_retried_nor_shown() {
    for api in APIS {
        let model =
            Model::playing(api, [Answer::Refuse(401, format!("Bad key {KEY}"), None)]).await;
        let chat = Home::new().chat(&model, &["hi"]).await.with_code(1);
        assert_has(&chat.stderr, "Bad key [hidden]");
        assert_has(&chat.stderr, "SNAKE_MCP_API_KEY");
        assert_eq!(model.seen().len(), 1);
    }
}

#[tokio::test]
async fn mistakes_go_back_to_the_model() {
    for api in APIS {
        let broken = ("move_step".to_owned(), r#"{"direction": "up"#.to_owned());
        let answers = [
            Answer::Reply(String::new(), vec![broken]),
            call("fly", json!({})),
            call("move_step", json!({ "direction": "forward" })),
            call("move_step", json!({ "direction": "up" })),
            say("There."),
        ];
        let model = Model::playing(api, answers).await;
        let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
        assert_eq!(chat.stdout.matches('✗').count(), 3);
        assert_has(&chat.stdout, "turn 1\nThere.");
        let results = &model.seen()[4].results;
        for (result, cause) in results.iter().zip(["not valid JSON", "no tool \"fly\"", "forward"])
        {
            assert!(result.starts_with("Error: ") && result.contains(cause), "{result}");
        }
    }
}

#[tokio::test]
async fn a_call_that_is_written_as_text_is_run() {
    // As SmolLM3 answered through llama.cpp.
    let written =
        r#"{"name": "auto_path_find", "arguments": {"stop_at_score": 11, "game_id": ""}}"#;
    for api in APIS {
        let model = Model::playing(api, [say(written), say("Started.")]).await;
        let chat = Home::new().chat(&model, &["play"]).await.with_code(0);
        assert_has(&chat.stdout, "game over (target), score 20");
        assert_has(model.seen()[1].last_result(), "Autopilot: on");
    }
}

#[tokio::test]
async fn extra_fields_reach_the_provider() {
    let model = Model::playing(Api::Openai, [say("Hi.")]).await;
    let extra = r#"{"temperature": 0, "stream_options": null}"#;
    Home::new()
        .chat(&model, &["--extra-body", extra, "--max-tokens", "50", "hi"])
        .await
        .with_code(0);
    let body = &model.seen()[0].body;
    assert_eq!((&body["temperature"], &body["max_tokens"]), (&json!(0), &json!(50)));
    assert!(body.get("stream_options").is_none());
}

#[tokio::test]
async fn a_model_whose_reply_was_cut_is_told_and_half_a_call_is_not_run() {
    for api in APIS {
        let half = Answer::Reply(String::new(), vec![("start_game".into(), String::new())]);
        let cut = Answer::AtLimit(half.into());
        let model = Model::playing(api, [cut.clone(), say("Short.")]).await;
        let chat = Home::new().chat(&model, &["play"]).await.with_code(0);
        assert!(!chat.stdout.contains("start_game"), "{}", chat.stdout);
        assert_has(&model.seen()[1].user.concat(), "cut off at the token limit");

        let model = Model::start(api, move |_| cut.clone()).await;
        assert_has(&Home::new().chat(&model, &["play"]).await.with_code(1).stderr, "--max-tokens");
        assert_eq!(model.seen().len(), 3);
    }
}
