//! Making a reply's calls usable, whatever a small model or a lax server made of them.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    calls::filled_object,
    message::{Call, Reply, Tool},
};

/// The length that Mistral insists on.
const ID_CHARS: usize = 9;

pub fn calls(mut reply: Reply, tools: &[Tool]) -> Reply {
    // A call that was cut off before its arguments must not pass for one that has none.
    if reply.is_cut_short {
        reply.calls.pop_if(|call| filled_object(&call.arguments).is_none());
    }
    if reply.calls.is_empty()
        && let Some(calls) = written_calls(&reply.text, tools)
    {
        (reply.text, reply.calls) = (String::new(), calls);
    }
    let mut ids = HashSet::new();
    for call in &mut reply.calls {
        if call.id.is_empty() || !ids.insert(call.id.clone()) {
            call.id = std::iter::repeat_with(fastrand::alphanumeric).take(ID_CHARS).collect();
        }
    }
    reply
}

/// Small models often write their calls as their answer, and their server does not notice.
///
/// Only an answer that is nothing else counts, so that an example in an explanation is never run.
fn written_calls(text: &str, tools: &[Tool]) -> Option<Vec<Call>> {
    // Some chat templates write the opening tag themselves.
    let answer = text.split_once("</think>").map_or(text, |(_, answer)| answer);
    let blocks = answer.split("<tool_call>").map(|it| it.trim().trim_end_matches("</tool_call>"));
    let calls = blocks.filter(|json| !json.is_empty()).map(|json| {
        let written: Value = serde_json::from_str(json).ok()?;
        let tool = tools.iter().find(|tool| written["name"] == tool.name)?;
        let arguments = written.get("arguments").or(written.get("parameters"))?.to_string();
        Some(Call { name: tool.name.clone(), arguments, ..Call::default() })
    });
    calls.collect::<Option<Vec<_>>>().filter(|calls| !calls.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_call_to_a_known_tool_is_read_from_text() {
        let tools = [Tool { name: "a".into(), description: String::new(), schema: <_>::default() }];
        let call = r#"{"name": "a", "arguments": {}}"#;
        let tagged = format!("<tool_call>\n{call}\n</tool_call>\n");
        let cases = [
            (tagged.clone(), 1),
            (call.replace("arguments", "parameters"), 1),
            (format!("<think>Not {tagged}</think>\n\n{tagged}{tagged}"), 2),
            (format!("Up is safe.</think>{call}"), 1),
            (format!("<think>Perhaps {tagged}"), 0),
            (format!("<think>{tagged}</think>"), 0),
            (format!("You could send {tagged}"), 0),
            (format!("```json\n{call}\n```"), 0),
            (call.replace("\"a\"", "\"b\""), 0),
            (r#"{"name": "a"}"#.into(), 0),
        ];
        for (text, count) in cases {
            assert_eq!(written_calls(&text, &tools).map_or(0, |it| it.len()), count, "{text}");
        }
    }

    #[test]
    fn calls_get_ids_of_their_own_and_a_cut_one_is_not_run() {
        let call = |id: &str| Call { id: id.into(), ..Call::default() };
        let sent = vec![call("x"), call("x"), call(""), call("cut")];
        let calls = calls(Reply { calls: sent, is_cut_short: true, ..Reply::default() }, &[]).calls;
        let ids: HashSet<_> = calls.iter().map(|call| call.id.as_str()).collect();
        assert!(ids.len() == 3 && ids.contains("x") && !ids.contains("") && !ids.contains("cut"));
    }
}
