//! Classifying a failed attempt: its cause, which other requests it affects, and whether a retry or
//! another form of the request could succeed.

mod error_body;
mod retry;

use std::time::Duration;

use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;

/// Error codes for a tool call that the provider could not parse. Another sample may be valid.
const BAD_GENERATION_CODES: [&str; 4] =
    ["tool_use_failed", "failed_generation", "output_parse_failed", "malformed_function_call"];
/// Keywords by which an error says that the request itself is at fault.
const REJECTION_KEYWORDS: [&str; 9] = [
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
/// Keywords by which an error says that the prompt does not fit the context window.
const TOO_LONG_KEYWORDS: [&str; 5] =
    ["context length", "context_length", "context window", "context size", "too long"];
/// Keywords by which an error says that a content filter stopped the request.
const FILTER_KEYWORDS: [&str; 13] = [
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
    /// No other would: the model or a filter objects to this request's content.
    Declined,
    /// The failure may be particular to this request.
    Request,
    /// Every request to this provider would fail.
    Provider,
}

/// Why an attempt got no usable reply.
#[derive(Debug)]
pub struct Failure {
    /// The cause, which may quote the API key.
    pub message: String,
    pub status: Option<StatusCode>,
    pub scope: Scope,
    /// How many times the request was sent.
    pub attempts: u16,
    is_transient: bool,
    /// The delay that the provider asked for.
    retry_after: Option<Duration>,
}

impl Failure {
    /// A failure that a retry may not meet again.
    pub fn transient(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            status: None,
            scope: Scope::Request,
            attempts: 1,
            is_transient: true,
            retry_after: None,
        }
    }

    /// A failure that is not worth a retry.
    pub fn permanent(message: impl Into<String>) -> Self {
        Self { is_transient: false, ..Self::transient(message) }
    }

    /// The model or a content filter declined the request.
    pub fn declined(message: impl Into<String>) -> Self {
        Self { scope: Scope::Declined, ..Self::permanent(message) }
    }

    /// No connection could be made.
    pub fn unreachable(message: impl Into<String>) -> Self {
        Self { scope: Scope::Provider, ..Self::transient(message) }
    }

    /// The address does not lead to a model's API.
    pub fn misconfigured(message: impl Into<String>) -> Self {
        Self { scope: Scope::Provider, ..Self::permanent(message) }
    }

    /// The error in an event of a response with status 200, if the event has one.
    pub fn from_event(event: &Value) -> Option<Self> {
        let error = error_body::error_in(event)?;
        let json = error.to_string();
        let message = error_body::innermost_cause(error).unwrap_or_else(|| json.clone());
        Some(Self::classify(error_body::implied_status(error), message, &json))
    }

    /// The error in a response whose status is not 200.
    pub fn from_response(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let message = match error_body::innermost_cause(&body.trim().into()) {
            Some(cause) => format!("HTTP {status}: {cause}"),
            None => format!("HTTP {status}"),
        };
        let mut failure = Self::classify(Some(status), message, body);
        failure.retry_after = retry::delay_in_headers(headers).or(failure.retry_after);
        if let Some(delay) = failure.retry_after.filter(|&delay| delay > retry::MAX_DELAY) {
            failure.message += &format!(" (it asks to wait {} s)", delay.as_secs());
        }
        failure
    }

    /// The failure for a response with `status`, `body` and no headers.
    #[cfg(test)]
    pub fn example(status: u16, body: &str) -> Self {
        Self::from_response(StatusCode::from_u16(status).unwrap(), &HeaderMap::new(), body)
    }

    fn classify(status: Option<StatusCode>, message: String, body: &str) -> Self {
        let body = body.to_lowercase();
        let code = status.map(|status| status.as_u16());
        // `insufficient_quota` is retried too, because DashScope uses it for its rate limit.
        let is_transient = matches!(code, None | Some(408 | 409 | 429 | 500..))
            || BAD_GENERATION_CODES.iter().any(|code| body.contains(code));
        let retry_after = retry::delay_in_body(&body);
        let mut failure = Self { status, is_transient, retry_after, ..Self::transient(message) };
        if matches!(code, None | Some(400 | 403 | 422 | 451)) && failure.mentions(&FILTER_KEYWORDS)
        {
            return Self { status, ..Self::declined(failure.message) };
        }
        if matches!(code, Some(300..=399 | 401..=405 | 407 | 413 | 429))
            || failure.is_prompt_too_long()
        {
            failure.scope = Scope::Provider;
        }
        failure
    }

    /// Whether a word of the message starts with one of `keywords`, which must be in lower case.
    pub fn mentions(&self, keywords: &[&str]) -> bool {
        let message = self.message.to_lowercase();
        let mut found = keywords.iter().flat_map(|keyword| message.match_indices(keyword));
        found.any(|(start, _)| !message[..start].ends_with(|c: char| c.is_ascii_alphabetic()))
    }

    pub fn blames_the_request(&self) -> bool {
        self.mentions(&REJECTION_KEYWORDS)
    }

    pub fn is_prompt_too_long(&self) -> bool {
        self.mentions(&TOO_LONG_KEYWORDS)
    }

    pub fn is_rate_limit(&self) -> bool {
        self.status == Some(StatusCode::TOO_MANY_REQUESTS)
    }

    pub fn is_bad_request(&self) -> bool {
        matches!(self.status, Some(StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY))
            && self.scope != Scope::Declined
    }

    /// Whether the request might be accepted without one of its optional parts.
    ///
    /// A 404 counts because providers answer an unknown item id with it. A server error that blames
    /// the request counts because a gateway may pass a rejection on as a fault of its own.
    pub fn may_be_about_a_part(&self) -> bool {
        let is_rejection = self.is_bad_request() || self.status == Some(StatusCode::NOT_FOUND);
        let is_passed_on =
            self.status.is_none_or(|status| status.is_server_error()) && self.blames_the_request();
        ((is_rejection && !self.is_transient) || is_passed_on)
            && !self.is_prompt_too_long()
            && self.scope != Scope::Declined
    }

    /// How long to wait before retry number `retry`, counted from 0. It is `None` if the failure is
    /// permanent, or if the provider asks for too long a wait.
    pub fn retry_delay(&self, retry: u8) -> Option<Duration> {
        let delay = self.retry_after.unwrap_or_else(|| retry::backoff(retry, self.is_rate_limit()));
        (self.is_transient && delay <= retry::MAX_DELAY).then_some(delay)
    }
}

#[cfg(test)]
mod tests;
