use std::time::SystemTime;

use serde_json::json;

use super::*;

fn delay_with_header(status: u16, name: &'static str, value: &str) -> Option<Duration> {
    let mut headers = HeaderMap::new();
    headers.insert(name, value.parse().unwrap());
    Failure::from_response(StatusCode::from_u16(status).unwrap(), &headers, "").retry_delay(0)
}

#[test]
fn the_status_and_the_cause_decide_what_is_tried_next() {
    let bad_generation = r#"{"error":{"message":"No call","code":"tool_use_failed"}}"#;
    // The columns are the status, the body, the scope, "is retried" and "may be about a part".
    let cases = [
        (408, "", Scope::Request, true, false),
        (429, "Slow down", Scope::Provider, true, false),
        (503, "Overloaded", Scope::Request, true, false),
        (500, "Unknown field stream_options", Scope::Request, true, true),
        (400, bad_generation, Scope::Request, true, false),
        (400, "No", Scope::Request, false, true),
        (422, "No", Scope::Request, false, true),
        (404, "Item not found", Scope::Provider, false, true),
        (400, "Invalid: over the context length", Scope::Provider, false, false),
        (400, "Stopped by the content filter", Scope::Declined, false, false),
        (451, "内容敏感", Scope::Declined, false, false),
        (401, "Invalid key", Scope::Provider, false, false),
        (402, "No credit", Scope::Provider, false, false),
        (302, "", Scope::Provider, false, false),
    ];
    for (status, body, scope, is_retried, may_be_about_a_part) in cases {
        let failure = Failure::example(status, body);
        assert_eq!(failure.scope, scope, "{status} {body}");
        assert_eq!(failure.retry_delay(0).is_some(), is_retried, "{status} {body}");
        assert_eq!(failure.may_be_about_a_part(), may_be_about_a_part, "{status} {body}");
    }
}

#[test]
fn an_error_in_a_stream_is_classified_as_its_status_would_be() {
    let cases = [
        (json!({"error": {"type": "overloaded_error"}}), true),
        (json!({"type": "error", "code": "rate_limit_exceeded", "message": "Wait"}), true),
        (json!({"response": {"error": {"code": "server_error", "message": "Oops"}}}), true),
        (json!({"error": {"type": "invalid_request_error", "code": "tool_use_failed"}}), true),
        (json!({"error": {"type": "invalid_request_error"}}), false),
        (json!({"choices": [{"error": {"code": 402}}]}), false),
    ];
    for (event, is_retried) in cases {
        let failure = Failure::from_event(&event).unwrap();
        assert_eq!(failure.retry_delay(0).is_some(), is_retried, "{event}");
    }
    assert!(Failure::from_event(&json!({"response": {"error": null}})).is_none());
}

#[test]
fn the_innermost_cause_is_reported() {
    let raw = r#"{"object":"error","message":"No tools here"}"#;
    let cases = [
        (
            json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}),
            "No tools here",
        ),
        (json!([{"error": {"message": "Slow down", "code": 429}}]), "Slow down"),
        (json!({"error": {"message": "Bad", "code": "tool_use_failed"}}), "Bad (tool_use_failed)"),
        (
            json!({"detail": [{"loc": ["stream_options"]}]}),
            r#"{"detail":[{"loc":["stream_options"]}]}"#,
        ),
    ];
    for (body, cause) in cases {
        let failure = Failure::example(400, &body.to_string());
        assert_eq!(failure.message, format!("HTTP 400 Bad Request: {cause}"));
    }
    assert_eq!(Failure::example(400, " ").message, "HTTP 400 Bad Request");
}

#[test]
fn a_delay_is_read_from_the_headers() {
    let cases = [
        ("retry-after", "7", 7000),
        ("retry-after-ms", "250", 250),
        ("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT", 0),
    ];
    for (name, value, milliseconds) in cases {
        assert_eq!(delay_with_header(503, name, value), Some(Duration::from_millis(milliseconds)));
    }
    for nonsense in ["-1", "NaN", "1e99", "soon"] {
        let delay = delay_with_header(503, "retry-after", nonsense).unwrap();
        assert!(delay <= Duration::from_millis(500), "{nonsense}");
    }
}

#[test]
fn a_delay_is_read_from_the_body() {
    let cases = [
        (r#"[{"error":{"details":[{"retryDelay": "20s"}]}}]"#, 20_000),
        (r#"{"error":{"message":"{\"retryDelay\": \"1.5s\"}"}}"#, 1500),
        ("Please try again in 1m2.5s. Need more tokens?", 62_500),
        ("Please retry after 7 seconds.", 7000),
    ];
    for (body, milliseconds) in cases {
        let delay = Failure::example(429, body).retry_delay(0);
        assert_eq!(delay, Some(Duration::from_millis(milliseconds)), "{body}");
    }
}

#[test]
fn a_failure_that_a_short_wait_cannot_cure_is_not_retried() {
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    assert_eq!(delay_with_header(429, "retry-after", &tomorrow), None);
    assert_eq!(delay_with_header(401, "retry-after", "1"), None);
    assert_eq!(Failure::example(429, "Please try again in 3h2m.").retry_delay(0), None);
}

#[test]
fn five_retries_outlast_a_rate_limit_per_minute() {
    let failure = Failure::example(429, r#"{"error":{"code":"insufficient_quota"}}"#);
    let total: Duration = (0..5).map(|retry| failure.retry_delay(retry).unwrap()).sum();
    assert!(total > Duration::from_secs(60), "{total:?}");
}

#[test]
fn the_backoff_doubles_up_to_a_limit() {
    let seconds = |retry| Failure::transient("").retry_delay(retry).unwrap().as_secs_f64();
    assert!((3.0..=4.0).contains(&seconds(3)));
    assert!((22.5..=30.0).contains(&seconds(u8::MAX)));
}
