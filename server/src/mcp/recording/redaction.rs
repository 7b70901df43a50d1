//! Hides the parts of a message that could hold a seed or an unresolved move.
//!
//! A client's mistake can put those anywhere, so only the parts that are known to be harmless are
//! shown. Keys and the token are recognised by their text, and the relay hides them afterwards.

use serde_json::Value;
use snake_game::secret::HIDDEN;
use snake_shared::wire::BOARD_TOOL;

use crate::tools::{LoggedCall, shown_tool_name};

/// The methods whose parameters hold no secret, by their first segment.
const HARMLESS_METHODS: [&str; 9] = [
    "completion",
    "initialize",
    "logging",
    "notifications",
    "ping",
    "prompts",
    "resources",
    "server",
    "subscriptions",
];

/// The text that is shown for a client's `message`. If that is a `call`, `result` is the
/// `structuredContent` of its result, or `null` if there is none yet.
pub fn request(message: &Value, call: Option<&LoggedCall>, result: &Value) -> String {
    let mut shown = message.clone();
    hide_all_but(&mut shown, &["jsonrpc", "id", "method", "params"]);
    let method = message["method"].as_str().unwrap_or_default();
    let is_harmless = HARMLESS_METHODS.contains(&method.split('/').next().unwrap_or_default())
        || message["params"]["name"] == BOARD_TOOL;
    if let Some(params) = shown.get_mut("params").filter(|_| !is_harmless) {
        hide_all_but(params, &["name", "cursor", "_meta"]);
        if let Some(name) = params.get_mut("name") {
            *name = name.as_str().map_or(HIDDEN.to_owned(), shown_tool_name).into();
        }
        if let Some(call) = call
            && message["params"]["arguments"].is_object()
        {
            params["arguments"] = call.shown_arguments(result);
        }
    }
    shown.to_string()
}

/// The text that is shown for a response whose content is secret.
pub fn response(response: &Value) -> String {
    let mut shown = response.clone();
    hide_all_but(&mut shown, &["jsonrpc", "id"]);
    shown.to_string()
}

/// Whether `request` has arguments that are not an object, or more than a name in its `name`. The
/// error then quotes them.
pub fn is_malformed(request: &Value) -> bool {
    let params = &request["params"];
    let has_plain_name = match &params["name"] {
        Value::String(name) => shown_tool_name(name) == *name,
        name => name.is_null(),
    };
    !has_plain_name || !matches!(params["arguments"], Value::Object(_) | Value::Null)
}

/// Hides the value of each field that is not among the `kept`, or all of a `value` that has no
/// fields.
fn hide_all_but(value: &mut Value, kept: &[&str]) {
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            for (_, field) in fields.iter_mut().filter(|(name, _)| !kept.contains(&name.as_str())) {
                *field = HIDDEN.into();
            }
        }
        _ => *value = HIDDEN.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::tool_call_in, *};

    fn shown(message: &Value) -> String {
        request(message, tool_call_in(message).as_ref(), &Value::Null)
    }

    #[test]
    fn a_seed_is_hidden_wherever_a_mistake_has_put_it() {
        let seed = json!({"seed": 987_654});
        let call = |params| json!({"id": 1, "method": "tools/call", "params": params});
        let messages = [
            call(json!({"name": "start_game", "arguments": seed})),
            call(json!({"name": "start_game", "arguments": seed.to_string()})),
            call(json!({"name": "start_game", "args": seed})),
            call(json!({"name": "begin", "arguments": seed})),
            call(json!({"name": "start_game(seed=987654)"})),
            call(json!({"name": seed})),
            call(json!(["start_game", seed])),
            json!({"id": 1, "method": "start_game", "params": seed}),
            json!({"name": "start_game", "arguments": seed}),
            json!([[seed]]),
        ];
        for message in messages {
            assert!(!shown(&message).contains("987654"), "{message}");
        }
    }

    #[test]
    fn a_message_without_secrets_is_shown_as_it_was_sent() {
        let call = json!({"name": "get_state", "arguments": {"room": "a"}});
        let messages = [
            json!({"jsonrpc": "2.0", "method": "initialize", "params": {"capabilities": {}}}),
            json!({"method": "resources/read", "params": {"uri": "snake://rules"}, "id": "a"}),
            json!({"method": "tools/call", "params": call}),
            json!({"method": "tools/list", "params": null}),
        ];
        for message in messages {
            assert_eq!(shown(&message), message.to_string());
        }
    }
}
