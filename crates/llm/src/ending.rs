//! What a provider's reason for ending a reply means, in any API's words.

use super::{failure::Failure, message::Reply};

/// Providers coin reasons freely, so each is known by a part of it.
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
const FINISHES: [&str; 4] = ["stop", "end_turn", "eos", "completed"];

/// The reply, unless one of `reasons` says that it is not what the model meant to send.
pub fn judge(mut reply: Reply, reasons: &[String]) -> Result<Reply, Failure> {
    let has = |reason: &str, parts: &[&str]| {
        parts.iter().any(|part| reason.to_lowercase().contains(part))
    };
    for reason in reasons {
        let cause = format!("the reply ended with \"{reason}\"");
        if has(reason, &FAULTS) {
            return Err(Failure::transient(cause));
        } else if has(reason, &FILTERS) {
            return Err(Failure::declined(format!("it declined to answer: {cause}")));
        } else if has(reason, &LIMITS) {
            reply.is_truncated = true;
        } else if reply.is_empty() && !has(reason, &FINISHES) {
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
            ("", "stop", "whole"),
            ("Hi", "tool_calls", "whole"),
            ("Hi", "a_new_reason", "whole"),
            ("", "eos_token", "whole"),
            ("", "length", "cut"),
            ("Hi", "model_context_window_exceeded", "cut"),
            ("", "tool_calls", "retried"),
            ("", "a_new_reason", "retried"),
            ("Hi", "function_call_filter: MALFORMED_FUNCTION_CALL", "retried"),
            ("Hi", "insufficient_system_resource", "retried"),
            ("Hi", "content_filter", "reported"),
        ];
        for (text, reason, expected) in cases {
            let outcome =
                match judge(Reply { text: text.into(), ..Reply::default() }, &[reason.into()]) {
                    Ok(reply) if reply.is_truncated => "cut",
                    Ok(_) => "whole",
                    Err(failure) if failure.wait(0).is_some() => "retried",
                    Err(_) => "reported",
                };
            assert_eq!(outcome, expected, "{text:?} {reason}");
        }
    }
}
