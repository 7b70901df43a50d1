//! Providers and gateways that deviate from their API, each in a way that real ones do.

use serde_json::{Value, json};

use crate::support::{
    APIS, Answer, Api, Home, Model, Running, assert_has, call, chunks, say, serve,
};

const DOWN: &str = r#"{"direction":"down"}"#;

/// A Chat Completions delta with one fragment of a tool call.
fn fragment(index: u8, name: &str, arguments: &str) -> Value {
    let function = json!({ "name": name, "arguments": arguments });
    json!({ "tool_calls": [{ "index": index, "id": "call_1", "function": function }] })
}

fn step() -> Answer {
    call("move_step", json!({ "direction": "down" }))
}

fn reject(message: &str) -> Answer {
    Answer::Reject(400, message.into(), None)
}

/// A mock that gives `answers` in order, but rejects each request for which `fault` has a message.
async fn strict(
    api: Api,
    fault: impl Fn(&str) -> Option<&'static str> + Send + 'static,
    answers: Vec<Answer>,
) -> Model {
    let mut answers = answers.into_iter();
    let answer = move |body: &Value| match fault(&body.to_string()) {
        Some(message) => reject(message),
        None => answers.next().unwrap(),
    };
    Model::unvalidated(api, answer).await
}

#[tokio::test]
async fn a_call_that_is_repeated_or_written_as_text_makes_one_move() {
    let block = |index: u8| {
        let block = json!({ "type": "tool_use", "id": "t", "name": "move_step", "input": {} });
        let input = |json| {
            let delta = json!({ "partial_json": json });
            json!({ "type": "content_block_delta", "index": index, "delta": delta })
        };
        [
            json!({ "type": "content_block_start", "index": index, "content_block": block }),
            input("{}"),
            input(DOWN),
        ]
    };
    let call = format!(r#"{{"name": "move_step", "arguments": {DOWN}}}"#);
    let written = format!("<think>Down is safe.</think>\n<tool_call>\n{call}\n</tool_call>");
    let stop = [json!({ "type": "message_stop" })];
    let cases = [
        (
            Api::Openai,
            chunks([fragment(0, "move_step", DOWN), fragment(1, "move_step", DOWN)], "tool_calls"),
        ),
        (
            Api::Openai,
            chunks([fragment(0, "move_step", "{}"), fragment(0, "", DOWN)], "tool_calls"),
        ),
        (Api::Anthropic, Answer::Events([&block(0)[..], &block(1), &stop].concat())),
    ];
    for (api, answer) in cases.into_iter().chain(APIS.map(|api| (api, say(&written)))) {
        let model = strict(api, |_| None, vec![answer, say("Moved.")]).await;
        let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
        assert_eq!(chat.stdout.matches("move_step direction=down →").count(), 1, "{}", chat.stdout);
        assert_has(&chat.stdout, "turn 1\nMoved.");
        assert_eq!(model.seen()[1].body.to_string().matches("Running. Turn").count(), 1);
    }
}

#[tokio::test]
async fn the_calls_of_a_generation_that_was_abandoned_are_not_run() {
    let start = json!({ "type": "message_start" });
    let tool_use = |id, name, input| {
        let block = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
        json!({ "type": "content_block_start", "index": 0, "content_block": block })
    };
    let down = json!({ "direction": "down" });
    let stop = json!({ "type": "message_stop" });
    let added = |index, id| {
        let item = json!({
            "type": "function_call", "call_id": id, "name": "move_step", "arguments": DOWN,
        });
        json!({ "type": "response.output_item.done", "output_index": index, "item": item })
    };
    let cases = [
        (
            Api::Anthropic,
            vec![Answer::Events(vec![tool_use("a", "end_game", json!({})), stop.clone()]), step()],
        ),
        (
            Api::Anthropic,
            vec![Answer::Events(vec![
                tool_use("a", "move_step", down.clone()),
                start,
                tool_use("b", "move_step", down),
                stop,
            ])],
        ),
        (
            Api::Responses,
            vec![Answer::Events(vec![
                added(0, "a"),
                json!({ "type": "response.created" }),
                added(1, "b"),
                json!({ "type": "response.completed" }),
            ])],
        ),
    ];
    for (api, answers) in cases {
        let model = strict(api, |_| None, [answers, vec![say("Moved.")]].concat()).await;
        let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
        assert_eq!(chat.stdout.matches('•').count(), 1, "{}", chat.stdout);
        assert_has(&chat.stdout, "turn 1\nMoved.");
    }
}

#[tokio::test]
async fn a_rejection_that_a_gateway_reports_as_a_server_error_is_negotiated() {
    let model = Model::unvalidated(Api::Openai, |body| match body.get("stream_options") {
        Some(_) => Answer::Reject(500, "Unknown field stream_options".into(), Some("0")),
        None => say("Hello."),
    })
    .await;
    assert_has(&Home::new().chat(&model, &["hi"]).await.with_code(0).stdout, "Hello.");
}

#[tokio::test]
async fn a_rejected_optional_part_is_omitted_from_then_on() {
    let cases = [
        (Api::Openai, r#""content":"""#, "text content blocks must be non-empty"),
        (Api::Openai, r#""content":"""#, "Provider returned error"),
        (Api::Openai, "reasoning_content", "property 'reasoning_content' is unsupported"),
        (Api::Openai, "reasoning_content", "请求参数有误"),
        (Api::Openai, "stream_options", "Extra inputs are not permitted"),
        (Api::Openai, r#""max_tokens""#, "Use 'max_completion_tokens' instead."),
        (Api::Openai, r#""role":"system""#, "Developer instruction is not enabled"),
        (Api::Openai, "minItems", "Invalid schema for function 'move_path'"),
        (Api::Anthropic, "cache_control", "Invalid request"),
        (
            Api::Responses,
            "encrypted_content",
            "Encrypted content is not supported with this model.",
        ),
        (Api::Responses, r#""id":"rs_"#, "Item with id 'rs_1' not found."),
        (Api::Responses, r#""summary":"auto""#, "You must be verified to generate summaries."),
        (Api::Responses, r#""strict""#, "Unknown parameter: 'tools[0].strict'."),
    ];
    for (api, part, message) in cases {
        let fault = move |body: &str| body.contains(part).then_some(message);
        let model = strict(api, fault, vec![step(), step(), step(), say("Moved.")]).await;
        let chat = Home::new().chat(&model, &["--max-tokens", "99", "move"]).await.with_code(0);
        assert_has(&chat.stdout, "turn 3\nMoved.");
        assert_eq!(chat.stderr.matches("took it without").count(), 1, "{part}: {}", chat.stderr);
        assert_has(&model.seen().pop().unwrap().body.to_string(), "You are an assistant");
    }
}

#[tokio::test]
async fn an_address_with_a_path_works_with_or_without_v1() {
    for path in ["/api/v1/chat/completions", "/api/chat/completions"] {
        let reply =
            json!({ "choices": [{ "message": { "content": "Found." }, "finish_reason": "stop" }] });
        let app = axum::Router::new().route(path, axum::routing::post(axum::Json(reply)));
        let url = format!("{}/api", serve(app).await);
        let home = Home::new();
        let mut command = home.relay_command("chat");
        command.args(["--model", "m", "--base-url", &url, "hi"]);
        assert_has(&Running::start(&mut command).finish().await.with_code(0).stdout, "Found.");
    }
}

#[tokio::test]
async fn a_reasoning_summary_is_requested_beside_the_extra_body_and_logged() {
    let home = Home::new();
    let model = Model::start(Api::Responses, |_| step()).await;
    let flags =
        ["--games", "1", "--out", "out", "--extra-body", r#"{"reasoning":{"effort":"low"}}"#];
    home.start("eval", &model, &flags).finish().await.with_code(0);
    assert_eq!(model.seen()[0].body["reasoning"], json!({ "effort": "low", "summary": "auto" }));
    assert_has(&home.read("out/conversations.jsonl"), r#""reasoning":"Thinking it over.""#);
}

#[tokio::test]
async fn two_rejected_parts_are_omitted_and_the_others_are_kept() {
    let signed = json!({ "reasoning": "Down.", "reasoning_details": [{ "data": "sealed" }] });
    let answers =
        vec![chunks([signed, fragment(0, "move_step", DOWN)], "tool_calls"), say("Moved.")];
    let fault = |body: &str| match body {
        _ if body.contains(r#""reasoning":"#) => Some("property 'reasoning' is unsupported"),
        _ if body.contains(r#""content":"""#) => Some("content must not be empty"),
        _ => None,
    };
    let model = strict(Api::Openai, fault, answers).await;
    assert_has(&Home::new().chat(&model, &["move"]).await.with_code(0).stdout, "Moved.");
    let last = model.seen().pop().unwrap().body.to_string();
    assert!(last.contains("sealed") && last.contains("include_usage"), "{last}");
}

#[tokio::test]
async fn a_provider_that_will_not_stream_is_asked_for_whole_replies() {
    let whole =
        json!({ "choices": [{ "message": { "content": "Whole." }, "finish_reason": "stop" }] });
    let fault =
        |body: &str| body.contains(r#""stream":true"#).then_some("You must be verified to stream");
    let model = strict(Api::Openai, fault, vec![Answer::Json(200, whole)]).await;
    assert_has(&Home::new().chat(&model, &["hi"]).await.with_code(0).stdout, "Whole.");
}

#[tokio::test]
async fn reasoning_whose_signature_a_trim_invalidated_is_omitted() {
    let mut moves = 0;
    let model = Model::unvalidated(Api::Openai, move |body| {
        let messages = body["messages"].as_array().unwrap();
        let sign =
            |end| messages[..end].iter().map(|it| it["content"].to_string().len()).sum::<usize>();
        let is_broken = |index: usize| {
            messages[index].get("reasoning_details").is_some_and(|it| it[0]["data"] != sign(index))
        };
        if (0..messages.len()).any(is_broken) {
            return reject("Provider returned error");
        }
        moves += 1;
        let signed = json!({ "reasoning_details": [{ "data": sign(messages.len()) }] });
        if moves > 10 {
            say("Done.")
        } else {
            chunks([signed, fragment(0, "move_step", DOWN)], "stop")
        }
    })
    .await;
    let chat = Home::new().chat(&model, &["play"]).await.with_code(0);
    assert_has(&chat.stdout, "turn 10\nDone.");
    assert_has(&chat.stderr, "without reasoning from before a trim of the history.");
    assert_has(&model.seen().pop().unwrap().body.to_string(), "reasoning_details");
}

#[tokio::test]
async fn a_delay_in_the_body_is_honoured_and_a_quota_error_is_retried() {
    let answers = [
        Answer::Json(
            429,
            json!([{ "error": { "message": "Slow", "details": [{ "retryDelay": "0.3s" }] } }]),
        ),
        step(),
        Answer::Json(429, json!({ "error": { "message": "Spent", "code": "insufficient_quota" } })),
        say("Moved."),
    ];
    let model = Model::with_answers(Api::Openai, answers).await;
    let chat = Home::new().chat(&model, &["move"]).await.with_code(0);
    assert_has(&chat.stderr, "Slow; trying again in 0.3 s");
    assert_has(&chat.stdout, "turn 1\nMoved.");
}

#[tokio::test]
async fn a_call_that_the_provider_could_not_parse_is_retried_and_then_reported() {
    let groq =
        json!({ "error": { "message": "Failed to call a function.", "code": "tool_use_failed" } });
    let faults = [
        (chunks([], "function_call_filter: MALFORMED_FUNCTION_CALL"), "MALFORMED_FUNCTION_CALL"),
        (Answer::Json(400, groq), "tool_use_failed"),
    ];
    for (fault, name) in faults {
        let model =
            Model::with_answers(Api::Openai, [fault.clone(), step(), fault.clone(), fault]).await;
        let chat = Home::new().chat(&model, &["--retries", "1", "move"]).await.with_code(1);
        assert_has(&chat.stdout, "turn 1\n");
        assert_has(chat.stderr.split_once("failed 2 times: ").unwrap().1, name);
    }
}

#[tokio::test]
async fn a_rejection_is_reported_with_its_innermost_cause() {
    let raw =
        json!({ "error": { "message": "For function tools, use /v1/responses." } }).to_string();
    let wrapped =
        json!({ "error": { "message": "Provider returned error", "metadata": { "raw": raw } } });
    let model = Model::start(Api::Openai, move |_| Answer::Json(400, wrapped.clone())).await;
    let chat = Home::new().chat(&model, &["hi"]).await.with_code(1);
    assert_has(
        &chat.stderr,
        "Bad Request: For function tools, use /v1/responses.\nTry --api responses.",
    );
    assert_eq!(model.seen().len(), 3, "only `stream_options` is worth a guess");
}

#[tokio::test]
async fn a_silent_context_overflow_causes_one_warning_and_a_shorter_history() {
    for (context, warnings) in [(4096, 1), (32_768, 0)] {
        let mut moves = 0;
        let model = Model::unvalidated(Api::Openai, move |body| {
            moves += 1;
            let delta = if moves > 10 {
                json!({ "content": "Done." })
            } else {
                fragment(0, "move_step", DOWN)
            };
            let read = (body.to_string().len() / 3).min(context);
            let usage = json!({ "prompt_tokens": read, "completion_tokens": 9 });
            Answer::Events(vec![
                json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }], "usage": usage }),
            ])
        })
        .await;
        let chat = Home::new().chat(&model, &["play"]).await.with_code(0);
        assert_eq!(
            chat.stderr.matches("OLLAMA_CONTEXT_LENGTH").count(),
            warnings,
            "{}",
            chat.stderr
        );
        let sizes = Vec::from_iter(model.seen().iter().map(|seen| seen.bytes));
        let is_sent_less = sizes[6..].iter().max() < sizes[..5].iter().max();
        assert_eq!(is_sent_less, warnings > 0, "{sizes:?}");
    }
}
