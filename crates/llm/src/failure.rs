//! Why a request failed, and whether to send it again.

use std::time::{Duration, SystemTime};

use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// Rate limits count by the minute, and this makes the usual five retries outlast one.
const RATE_LIMIT_FACTOR: u32 = 6;
const LONGEST_RATE_LIMIT_BACKOFF: Duration = Duration::from_secs(60);
/// A provider that asks for more has closed for the day; the user should hear of it now.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The model wrote a call that its provider could not read. Another try may go better.
const BAD_GENERATION: [&str; 4] =
    ["tool_use_failed", "failed_generation", "output_parse_failed", "malformed_function_call"];
/// Words by which an error says that the request itself is at fault.
const REJECTIONS: [&str; 9] = [
    "support",
    "unsupported",
    "unknown",
    "unrecognized",
    "unexpected",
    "invalid",
    "extra",
    "must",
    "not allowed",
];
const TOO_LONG: [&str; 5] =
    ["context length", "context_length", "context window", "context size", "too long"];

/// Words by which an error says that a content filter stopped the request.
const FILTERED: [&str; 13] = [
    "content_filter",
    "content filter",
    "content_policy",
    "content management policy",
    "content exists risk",
    "data_inspection_failed",
    "datainspectionfailed",
    "high risk",
    "invalid_prompt",
    "moderation",
    "prohibited_content",
    "usage policy",
    "敏感",
];

/// Which other requests would meet the same failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// None: the model or a filter objects to this one's content.
    Declined,
    /// Perhaps none.
    Request,
    /// All of them.
    Provider,
}

/// Why a request got no usable reply.
#[derive(Debug)]
pub struct Failure {
    pub message: String,
    pub status: Option<StatusCode>,
    pub scope: Scope,
    /// How often the request was sent.
    pub tries: u16,
    is_transient: bool,
    retry_after: Option<Duration>,
}

impl Failure {
    /// One that may well not happen again.
    pub fn transient(message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            message,
            status: None,
            scope: Scope::Request,
            tries: 1,
            is_transient: true,
            retry_after: None,
        }
    }

    pub fn permanent(message: impl Into<String>) -> Self {
        Self { is_transient: false, ..Self::transient(message) }
    }

    pub fn declined(message: impl Into<String>) -> Self {
        Self { scope: Scope::Declined, ..Self::permanent(message) }
    }

    pub fn unreachable(message: impl Into<String>) -> Self {
        Self { scope: Scope::Provider, ..Self::transient(message) }
    }

    pub fn misconfigured(message: impl Into<String>) -> Self {
        Self { scope: Scope::Provider, ..Self::permanent(message) }
    }

    /// An error that came inside an answer with status 200.
    pub fn reported_in(event: &Value) -> Option<Self> {
        let nested = ["/error", "/response/error", "/choices/0/error"].map(|it| event.pointer(it));
        let error = nested.into_iter().flatten().find(|error| !error.is_null());
        let error = error.or((event["type"] == "error").then_some(event))?;
        let message = cause_in(error).unwrap_or_else(|| error.to_string());
        Some(Self::of(status_in(error), message, &error.to_string()))
    }

    pub fn refusal(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let message = match &*cause_in(&body.trim().into()).unwrap_or_default() {
            "" => format!("HTTP {status}"),
            cause => format!("HTTP {status}: {cause}"),
        };
        let mut failure = Self::of(Some(status), message, body);
        failure.retry_after = retry_after(headers).or(failure.retry_after);
        if let Some(wait) = failure.retry_after.filter(|&wait| wait > LONGEST_WAIT) {
            failure.message += &format!(" (it asks to wait {} s)", wait.as_secs());
        }
        failure
    }

    /// `insufficient_quota` is retried too, because DashScope uses it for its rate limit.
    fn of(status: Option<StatusCode>, message: String, body: &str) -> Self {
        let body = body.to_lowercase();
        let is_busy = |it: StatusCode| matches!(it.as_u16(), 408 | 409 | 429 | 500..);
        let is_transient =
            status.is_none_or(is_busy) || BAD_GENERATION.iter().any(|sign| body.contains(sign));
        let mut failure =
            Self { status, is_transient, retry_after: wait_in(&body), ..Self::transient(message) };
        let code = status.map(|status| status.as_u16());
        if matches!(code, None | Some(400 | 403 | 422 | 451)) && failure.mentions(&FILTERED) {
            return Self { status, ..Self::declined(failure.message) };
        }
        if matches!(code, Some(300..=399 | 401..=405 | 407 | 413 | 429)) || failure.is_too_long() {
            failure.scope = Scope::Provider;
        }
        failure
    }

    /// Whether a word of the message starts with one of `signs`.
    pub fn mentions(&self, signs: &[&str]) -> bool {
        let message = self.message.to_lowercase();
        let mut found = signs.iter().flat_map(|sign| message.match_indices(sign));
        found.any(|(start, _)| !message[..start].ends_with(|c: char| c.is_ascii_alphabetic()))
    }

    pub fn blames_the_request(&self) -> bool {
        self.mentions(&REJECTIONS)
    }

    pub fn is_too_long(&self) -> bool {
        self.mentions(&TOO_LONG)
    }

    pub fn is_rate_limit(&self) -> bool {
        self.status == Some(StatusCode::TOO_MANY_REQUESTS)
    }

    pub fn is_bad_request(&self) -> bool {
        matches!(self.status, Some(StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY))
            && self.scope != Scope::Declined
    }

    /// Whether the request might be taken without one of its parts. An item's id can earn a 404,
    /// and a gateway may pass a refusal on as a fault of its own.
    pub fn may_be_about_a_part(&self) -> bool {
        let is_refusal = self.is_bad_request() || self.status == Some(StatusCode::NOT_FOUND);
        let is_passed_on =
            self.status.is_none_or(|it| it.is_server_error()) && self.blames_the_request();
        ((is_refusal && !self.is_transient) || is_passed_on)
            && !self.is_too_long()
            && self.scope != Scope::Declined
    }

    /// How long to wait before retry number `retry` (from 0), or `None` if it would be no use.
    pub fn wait(&self, retry: u8) -> Option<Duration> {
        let backoff = || {
            let doubled = FIRST_WAIT * (1 << retry.min(8));
            let wait = match self.status {
                Some(StatusCode::TOO_MANY_REQUESTS) => {
                    (doubled * RATE_LIMIT_FACTOR).min(LONGEST_RATE_LIMIT_BACKOFF)
                }
                _ => doubled.min(LONGEST_BACKOFF),
            };
            // Jitter keeps parallel games from all coming back at once.
            wait.mul_f64(0.75 + fastrand::f64() / 4.0)
        };
        let wait = self.retry_after.unwrap_or_else(backoff);
        (self.is_transient && wait <= LONGEST_WAIT).then_some(wait)
    }
}

/// The innermost cause. A gateway wraps its provider's error in its own, often as a string of JSON.
fn cause_in(error: &Value) -> Option<String> {
    match error {
        Value::String(text) => {
            let inner = serde_json::from_str(text).ok();
            let cause = inner.as_ref().and_then(cause_in).unwrap_or_else(|| text.clone());
            Some(cause).filter(|cause| !cause.is_empty())
        }
        Value::Array(errors) => cause_in(errors.first()?),
        Value::Object(_) => {
            let places = ["/metadata/raw", "/error", "/message", "/detail"];
            let cause = places.into_iter().find_map(|place| cause_in(error.pointer(place)?))?;
            let names = ["code", "param"].into_iter().filter_map(|field| error[field].as_str());
            let unsaid = names.filter(|name| !cause.contains(name));
            Some(unsaid.fold(cause.clone(), |cause, name| format!("{cause} ({name})")))
        }
        _ => None,
    }
}

/// The status that an error inside a stream would have had outside one.
fn status_in(error: &Value) -> Option<StatusCode> {
    let number = ["code", "status", "status_code"].into_iter().find_map(|field| {
        let digits = error[field].to_string();
        digits.trim_matches('"').parse().ok().filter(|number| (400..600).contains(number))
    });
    let kind = format!("{} {}", error["type"], error["code"]);
    let kinds = [("rate_limit", 429), ("quota", 429), ("invalid", 400), ("context_length", 400)];
    let by_kind = kinds.into_iter().find(|(part, _)| kind.contains(part)).map(|(_, it)| it);
    StatusCode::from_u16(number.or(by_kind)?).ok()
}

/// The wait that a body in lower case asks for, in a field or in a sentence.
fn wait_in(body: &str) -> Option<Duration> {
    ["retrydelay", "retry in", "retry after", "try again in"].into_iter().find_map(|lead| {
        let is_gap = |c: char| !c.is_alphanumeric() && c != '.';
        let words = body.split_once(lead)?.1.split(is_gap).filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(2).map(|word| word.trim_end_matches('.')).collect();
        let parse = |text: &str| humantime::parse_duration(text).ok();
        parse(words.first()?).or_else(|| parse(&words.concat()))
    })
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until = |text| {
        let date = httpdate::parse_http_date(text).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    let milliseconds = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    milliseconds.or_else(|| header("retry-after").and_then(|text| seconds(text).or(until(text))))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn wait(status: u16, header: (&'static str, &str), body: &str) -> Option<Duration> {
        let mut headers = HeaderMap::new();
        headers.insert(header.0, header.1.parse().unwrap());
        Failure::refusal(StatusCode::from_u16(status).unwrap(), &headers, body).wait(0)
    }

    #[test]
    fn the_provider_chooses_the_wait() {
        assert_eq!(wait(429, ("retry-after", "7"), ""), Some(Duration::from_secs(7)));
        assert_eq!(wait(529, ("retry-after-ms", "250"), ""), Some(Duration::from_millis(250)));
        let past = "Sun, 06 Nov 1994 08:49:37 GMT";
        assert_eq!(wait(503, ("retry-after", past), ""), Some(Duration::ZERO));
        for nonsense in ["-1", "NaN", "1e99", "soon"] {
            assert!(wait(503, ("retry-after", nonsense), "").unwrap() <= FIRST_WAIT);
        }
    }

    #[test]
    fn what_waiting_cannot_cure_is_not_retried() {
        let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
        assert_eq!(wait(429, ("retry-after", &tomorrow), ""), None);
        assert_eq!(wait(401, ("retry-after", "1"), ""), None);
        assert_eq!(wait(429, ("a", "b"), "Please try again in 3h2m."), None);
    }

    #[test]
    fn a_wait_is_read_from_the_body() {
        let cases = [
            (r#"[{"error":{"details":[{"retryDelay": "20s"}]}}]"#, 20_000),
            (r#"{"error":{"message":"{\"retryDelay\": \"1.5s\"}"}}"#, 1500),
            ("Please try again in 1m2.5s. Need more tokens?", 62_500),
            ("Please retry after 7 seconds.", 7000),
        ];
        for (body, milliseconds) in cases {
            assert_eq!(wait(429, ("a", "b"), body), Some(Duration::from_millis(milliseconds)));
        }
    }

    #[test]
    fn five_retries_outlast_a_limit_per_minute() {
        let body = r#"{"error":{"code":"insufficient_quota"}}"#;
        let failure = Failure::refusal(StatusCode::TOO_MANY_REQUESTS, &HeaderMap::new(), body);
        let total: Duration = (0..5).map(|retry| failure.wait(retry).unwrap()).sum();
        assert!(total > Duration::from_secs(60), "{total:?}");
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
            (
                json!({"error": {"message": "Bad", "code": "tool_use_failed"}}),
                "Bad (tool_use_failed)",
            ),
            (
                json!({"detail": [{"loc": ["stream_options"]}]}),
                r#"{"detail":[{"loc":["stream_options"]}]}"#,
            ),
        ];
        for (body, cause) in cases {
            let failure =
                Failure::refusal(StatusCode::BAD_REQUEST, &HeaderMap::new(), &body.to_string());
            assert_eq!(failure.message, format!("HTTP 400 Bad Request: {cause}"));
        }
    }

    #[test]
    fn an_error_in_a_stream_is_judged_as_its_status_would_be() {
        let cases = [
            (json!({"error": {"type": "overloaded_error"}}), true),
            (json!({"type": "error", "code": "rate_limit_exceeded", "message": "Wait"}), true),
            (json!({"response": {"error": {"code": "server_error", "message": "Oops"}}}), true),
            (json!({"error": {"type": "invalid_request_error", "code": "tool_use_failed"}}), true),
            (json!({"error": {"type": "invalid_request_error"}}), false),
            (json!({"choices": [{"error": {"code": 402}}]}), false),
        ];
        for (event, is_retried) in cases {
            assert_eq!(
                Failure::reported_in(&event).unwrap().wait(0).is_some(),
                is_retried,
                "{event}"
            );
        }
        assert!(Failure::reported_in(&json!({"response": {"error": null}})).is_none());
    }

    #[test]
    fn the_backoff_doubles_up_to_a_limit() {
        let wait = |retry| Failure::transient("").wait(retry).unwrap().as_secs_f64();
        assert!((3.0..=4.0).contains(&wait(3)));
        assert!((22.5..=30.0).contains(&wait(u8::MAX)));
    }
}
