//! What a provider's reason for finishing a reply means, in any API's words.
//!
//! Providers invent reasons freely, so each kind is recognised by a substring.

use crate::{Reply, failure::Failure};

const FAULTS: [&str; 7] =
    ["malformed", "error", "fail", "insufficient", "unexpected", "abort", "cancel"];
const FILTERS: [&str; 8] = [
    "content_filter",
    "refusal",
    "safety",
    "sensitive",
    "prohibited",
    "recitation",
    "blocklist",
    "guardrail",
];
const LIMITS: [&str; 6] = ["length", "max_tokens", "max_output", "limit", "context", "incomplete"];
const NORMAL_ENDS: [&str; 4] = ["stop", "end_turn", "eos", "completed"];

/// Marks `reply` as truncated, or turns it into a failure, if one of `reasons` says so.
pub fn apply(mut reply: Reply, reasons: &[String]) -> Result<Reply, Failure> {
    for reason in reasons {
        let lower_case = reason.to_lowercase();
        let is_among = |kinds: &[&str]| kinds.iter().any(|kind| lower_case.contains(kind));
        let cause = format!("the reply ended with \"{reason}\"");
        if is_among(&FAULTS) {
            return Err(Failure::transient(cause));
        } else if is_among(&FILTERS) {
            return Err(Failure::declined(format!("it declined to answer: {cause}")));
        } else if is_among(&LIMITS) {
            reply.is_truncated = true;
        } else if reply.is_empty() && !is_among(&NORMAL_ENDS) {
            return Err(Failure::transient(format!("{cause}, and was empty")));
        }
    }
    Ok(reply)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_decides_what_becomes_of_the_reply() {
        let cases = [
            ("", "stop", "complete"),
            ("Hi", "tool_calls", "complete"),
            ("Hi", "a_new_reason", "complete"),
            ("", "eos_token", "complete"),
            ("", "length", "truncated"),
            ("Hi", "model_context_window_exceeded", "truncated"),
            ("", "tool_calls", "retried"),
            ("", "a_new_reason", "retried"),
            ("Hi", "function_call_filter: MALFORMED_FUNCTION_CALL", "retried"),
            ("Hi", "insufficient_system_resource", "retried"),
            ("Hi", "content_filter", "reported"),
        ];
        for (text, reason, expected) in cases {
            let result = apply(Reply { text: text.into(), ..Reply::default() }, &[reason.into()]);
            let verdict = match &result {
                Ok(reply) if reply.is_truncated => "truncated",
                Ok(_) => "complete",
                Err(failure) if failure.retry_delay(0).is_some() => "retried",
                Err(_) => "reported",
            };
            assert_eq!(verdict, expected, "{text:?} {reason}");
            assert!(result.err().is_none_or(|failure| failure.message.contains(reason)));
        }
    }
}
