//! Making a reply's calls usable, whatever a small model or a lax server made of them.

use std::collections::HashSet;

use super::{
    calls::filled_object,
    message::{Reply, Tool},
    written,
};

/// The length that Mistral insists on.
const ID_CHARS: usize = 9;

pub fn calls(mut reply: Reply, tools: &[Tool]) -> Reply {
    // A call that was cut off before its arguments must not pass for one that has none.
    if reply.is_truncated {
        reply.calls.pop_if(|call| filled_object(&call.arguments).is_none());
    }
    if reply.calls.is_empty()
        && let Some((prose, calls)) = written::calls(&reply.text, tools)
    {
        reply.text = prose.to_owned();
        reply.calls = calls;
    }
    let mut ids = HashSet::new();
    for call in &mut reply.calls {
        if call.id.is_empty() || !ids.insert(call.id.clone()) {
            call.id = std::iter::repeat_with(fastrand::alphanumeric).take(ID_CHARS).collect();
        }
    }
    reply
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ToolCall;

    #[test]
    fn calls_get_ids_of_their_own_and_a_cut_one_is_not_run() {
        let call = |id: &str| ToolCall { id: id.into(), ..ToolCall::default() };
        let sent = vec![call("x"), call("x"), call(""), call("cut")];
        let calls = calls(Reply { calls: sent, is_truncated: true, ..Reply::default() }, &[]).calls;
        let ids: HashSet<_> = calls.iter().map(|call| call.id.as_str()).collect();
        assert!(ids.len() == 3 && ids.contains("x") && !ids.contains("") && !ids.contains("cut"));
    }
}
