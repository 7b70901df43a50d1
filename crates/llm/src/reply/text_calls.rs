//! Extracting tool calls that a server did not recognise, and so passed on as text.
//!
//! A call counts only where it ends the answer and stands apart from any prose, so that an example
//! in an explanation is never run.

use serde_json::Value;

use crate::{JsonObject, Tool, ToolCall};

/// The tags with which the usual chat templates begin a call.
const OPENINGS: [&str; 3] = ["<tool_call>", "<function=", "[TOOL_CALLS]"];
const SENTENCE_ENDS: [char; 5] = ['\n', '.', '!', '。', '！'];

/// Splits `text` into its prose and the calls with which it ends, if it ends with any.
pub fn extract<'a>(text: &'a str, tools: &[Tool]) -> Option<(&'a str, Vec<ToolCall>)> {
    // Only `</think>` is sought, because some chat templates write the opening tag themselves.
    let answer = text.split_once("</think>").map_or(text, |(_, answer)| answer);
    let start = OPENINGS.iter().filter_map(|opening| answer.find(opening)).min().unwrap_or(0);
    let (prose, mut rest) = answer.split_at(start);
    let stands_apart =
        prose.trim().is_empty() || prose.trim_end_matches(' ').ends_with(SENTENCE_ENDS);
    let is_quoted = prose.contains("<think>") || prose.matches("```").count() % 2 == 1;
    if !stands_apart || is_quoted {
        return None;
    }
    let mut calls = Vec::new();
    loop {
        rest = skip_wrappers(rest);
        if rest.is_empty() {
            return (!calls.is_empty()).then_some((prose.trim(), calls));
        }
        let (more, after) = json_calls(rest, tools).or_else(|| tagged_call(rest, tools))?;
        calls.extend(more);
        rest = after;
    }
}

fn skip_wrappers(mut text: &str) -> &str {
    let wrappers = ["<tool_call>", "</tool_call>", "[TOOL_CALLS]"];
    while let Some(rest) = wrappers.iter().find_map(|tag| text.trim_start().strip_prefix(tag)) {
        text = rest;
    }
    text.trim_start()
}

/// Parses a leading `{"name": …, "arguments": …}` or a list of those, and returns the rest too.
fn json_calls<'a>(text: &'a str, tools: &[Tool]) -> Option<(Vec<ToolCall>, &'a str)> {
    let (written, rest) = leading_json(text)?;
    let read = |written: &Value| {
        let tool = tools.iter().find(|tool| written["name"] == tool.name)?;
        Some(call(tool, written.get("arguments").or(written.get("parameters"))?))
    };
    let list = written.as_array().map_or(std::slice::from_ref(&written), Vec::as_slice);
    Some((list.iter().map(read).collect::<Option<_>>()?, rest))
}

/// Parses a leading call in the tags of Qwen, Llama, GLM or Mistral, and returns the rest too.
fn tagged_call<'a>(text: &'a str, tools: &[Tool]) -> Option<(Vec<ToolCall>, &'a str)> {
    let (name, body, closing) = match text.strip_prefix("<function=") {
        Some(rest) => rest.split_once('>').map(|(name, body)| (name, body, "</function>"))?,
        None => {
            let (name, body) = text.split_at(text.find(['<', '[', '\n'])?);
            match body.strip_prefix("[ARGS]") {
                Some(body) => (name, body, ""),
                None => (name, body, "</tool_call>"),
            }
        }
    };
    let tool = tools.iter().find(|tool| tool.name == name.trim())?;
    let (arguments, rest) = leading_json(body).unwrap_or_else(|| parameters(body, tool));
    // Without its closing tag, a call may have been cut off before its last arguments.
    let rest = rest.trim_start().strip_prefix(closing)?;
    Some((vec![call(tool, &arguments)], rest))
}

/// Parses the tagged arguments with which `text` begins, and returns the rest too.
fn parameters<'a>(mut text: &'a str, tool: &Tool) -> (Value, &'a str) {
    let mut arguments = JsonObject::new();
    while let Some((name, value, rest)) = parameter(text.trim_start()) {
        let name = name.trim();
        let value = value.trim();
        let schema = tool.schema.get("properties").and_then(|properties| properties.get(name));
        let is_text = schema.is_some_and(|schema| schema["type"] == "string");
        let typed = match value {
            _ if is_text => None,
            // The chat templates print booleans as Python does.
            "True" | "False" => Some((value == "True").into()),
            _ => serde_json::from_str(value).ok(),
        };
        arguments.insert(name.to_owned(), typed.unwrap_or_else(|| value.into()));
        text = rest;
    }
    (arguments.into(), text)
}

/// Splits `text` into its first tagged argument's name, that argument's value, and the rest.
fn parameter(text: &str) -> Option<(&str, &str, &str)> {
    if let Some(rest) = text.strip_prefix("<parameter=") {
        let (name, rest) = rest.split_once('>')?;
        let (value, rest) = rest.split_once("</parameter>")?;
        return Some((name, value, rest));
    }
    let (name, rest) = text.strip_prefix("<arg_key>")?.split_once("</arg_key>")?;
    let (value, rest) =
        rest.trim_start().strip_prefix("<arg_value>")?.split_once("</arg_value>")?;
    Some((name, value, rest))
}

fn leading_json(text: &str) -> Option<(Value, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, &text[values.byte_offset()..]))
}

fn call(tool: &Tool, arguments: &Value) -> ToolCall {
    ToolCall { name: tool.name.clone(), arguments: arguments.to_string(), ..ToolCall::default() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const ARGUMENTS: &str = r#"{"to":"7","steps":2}"#;

    fn read(text: &str) -> Vec<String> {
        let properties = json!({ "to": { "type": "string" }, "steps": { "type": "integer" } });
        let schema = JsonObject::from_iter([("properties".into(), properties)]);
        let tools = [Tool { name: "go".into(), description: String::new(), schema }];
        let calls = extract(text, &tools).map(|(_, calls)| calls).unwrap_or_default();
        calls.into_iter().map(|call| call.arguments).collect()
    }

    #[test]
    fn the_format_of_each_model_family_is_read() {
        let qwen = "<function=go>\n<parameter=to>\n7\n</parameter>\n\
                    <parameter=steps>\n2\n</parameter>\n</function>";
        let glm = "<tool_call>go\n<arg_key>to</arg_key>\n<arg_value>7</arg_value>\n\
                   <arg_key>steps</arg_key><arg_value>2</arg_value>\n</tool_call>";
        let hermes = format!(r#"{{"name": "go", "arguments": {ARGUMENTS}}}"#);
        let forms = [
            format!(r#"{{"name": "go", "parameters": {ARGUMENTS}}}"#),
            format!("<tool_call>\n{hermes}\n</tool_call>\n"),
            format!("<tool_call>\n{qwen}\n</tool_call>"),
            format!("{qwen}\n</tool_call>"),
            format!("<function=go>{ARGUMENTS}</function>"),
            glm.into(),
            format!(r#"[TOOL_CALLS][{{"name": "go", "arguments": {ARGUMENTS}}}]"#),
            format!("[TOOL_CALLS]go[ARGS]{ARGUMENTS}"),
        ];
        for form in forms {
            assert_eq!(read(&form), [ARGUMENTS], "{form}");
            assert_eq!(read(&form.repeat(2)), [ARGUMENTS; 2], "{form}");
        }
    }

    #[test]
    fn only_a_whole_call_that_ends_the_answer_is_read() {
        let call = r#"{"name": "go", "arguments": {}}"#;
        let tagged = format!("<tool_call>\n{call}\n</tool_call>\n");
        let cases = [
            (format!("<think>Not {tagged}</think>\n\n{tagged}{tagged}"), 2),
            (format!("Up is safe.</think>{call}"), 1),
            (format!("I will go up:\n\n{tagged}"), 1),
            (format!("向上走。{tagged}"), 1),
            (format!("<think>Perhaps.\n{tagged}"), 0),
            (format!("<think>{tagged}</think>"), 0),
            (format!("You could send {tagged}"), 0),
            (format!("{tagged}That is how a call looks."), 0),
            (format!("```json\n{call}\n```"), 0),
            (format!("```\n{tagged}"), 0),
            (call.replace("go", "fly"), 0),
            (r#"{"name": "go"}"#.into(), 0),
            ("<tool_call><function=go><parameter=to>7</parameter>".into(), 0),
            ("go\n".into(), 0),
            ("[]".into(), 0),
        ];
        for (text, count) in cases {
            assert_eq!(read(&text).len(), count, "{text}");
        }
    }
}
