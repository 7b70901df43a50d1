//! Making a reply's tool calls usable, whatever a small model or a lax server made of them.

use std::collections::HashSet;

use super::text_calls;
use crate::{Reply, Tool, json::non_empty_object};

/// The length of a generated call id. Mistral accepts no other.
const ID_LENGTH: usize = 9;

/// Drops a truncated call, extracts calls that were written as text, and makes every id unique.
pub fn repair_calls(mut reply: Reply, tools: &[Tool]) -> Reply {
    // A call that was cut off before its arguments must not pass for a call that has none.
    if reply.is_truncated {
        reply.calls.pop_if(|call| non_empty_object(&call.arguments).is_none());
    }
    if reply.calls.is_empty()
        && let Some((prose, calls)) = text_calls::extract(&reply.text, tools)
    {
        reply.text = prose.to_owned();
        reply.calls = calls;
    }
    let mut ids = HashSet::new();
    for call in &mut reply.calls {
        if call.id.is_empty() || !ids.insert(call.id.clone()) {
            call.id = std::iter::repeat_with(fastrand::alphanumeric).take(ID_LENGTH).collect();
        }
    }
    reply
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ToolCall;

    #[test]
    fn calls_get_unique_ids_and_a_truncated_one_is_dropped() {
        let call = |id: &str| ToolCall { id: id.into(), ..ToolCall::default() };
        let calls = vec![call("x"), call("x"), call(""), call("cut")];
        let reply = repair_calls(Reply { calls, is_truncated: true, ..Reply::default() }, &[]);
        let ids: HashSet<_> = reply.calls.iter().map(|call| call.id.as_str()).collect();
        assert_eq!(ids.len(), 3);
        assert!(ids.contains("x") && !ids.contains("") && !ids.contains("cut"), "{ids:?}");
    }
}
