//! An exchange in words: its arguments on one line, and what a model reads of its response.

use serde_json::Value;
use snake_shared::wire::RpcExchange;

/// `json` with indentation, or as it is if it was truncated or is not JSON.
pub fn indented(json: &str) -> String {
    serde_json::from_str::<Value>(json).map_or_else(|_| json.to_owned(), |json| format!("{json:#}"))
}

/// The fields of an object as `name: value`, on one line.
pub fn on_one_line(object: &Value) -> String {
    let fields = object.as_object().into_iter().flatten().map(|(name, value)| match value {
        Value::String(text) => format!("{name}: {text}"),
        _ => format!("{name}: {value}"),
    });
    fields.collect::<Vec<_>>().join(", ")
}

/// The arguments of a call or of a prompt, on one line.
pub fn arguments(exchange: &RpcExchange) -> String {
    let message: Value = serde_json::from_str(&exchange.message).unwrap_or_default();
    on_one_line(&message["params"]["arguments"])
}

/// The text that a client passes on to its model from `response`, if there is any.
pub fn for_the_model(response: &Value) -> Option<String> {
    let result = &response["result"];
    let items = |name: &str| result[name].as_array().into_iter().flatten();
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let block = |block: &Value| {
        text(&block["text"]).or_else(|| Some(format!("[{}]", text(&block["type"])?)))
    };
    let tool = |tool: &Value| {
        let parameters = tool["inputSchema"]["properties"].as_object().into_iter().flatten();
        let names: Vec<_> = parameters.map(|(name, _)| name.as_str()).collect();
        let description = tool["description"].as_str().unwrap_or_default();
        Some(format!("{}({})\n{description}", tool["name"].as_str()?, names.join(", ")))
    };
    let parts: Vec<_> = text(&result["instructions"])
        .into_iter()
        .chain(items("tools").filter_map(tool))
        .chain(items("content").chain(items("contents")).filter_map(block))
        .chain(items("messages").filter_map(|message| block(&message["content"])))
        .collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_model_reads_instructions_definitions_and_text_but_no_envelope() {
        let text = json!({"type": "text", "text": "Hi"});
        let schema = json!({"properties": {"to": {}, "note": {}}});
        let cases = [
            (json!({"instructions": "Play."}), Some("Play.")),
            (
                json!({"tools": [{"name": "go", "description": "Move.", "inputSchema": schema}]}),
                Some("go(to, note)\nMove."),
            ),
            (json!({"content": [text, {"type": "image", "data": "AAAA"}]}), Some("Hi\n\n[image]")),
            (json!({"contents": [{"uri": "a:b", "text": "Rules"}]}), Some("Rules")),
            (json!({"messages": [{"role": "user", "content": text}]}), Some("Hi")),
            (json!({}), None),
            (json!("(hidden)"), None),
        ];
        for (result, expected) in cases {
            assert_eq!(for_the_model(&json!({"result": result})).as_deref(), expected, "{result}");
        }
    }
}
