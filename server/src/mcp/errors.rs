//! The JSON-RPC errors that several methods have in common.

use rmcp::{ErrorData, model::ErrorCode};
use serde_json::Value;
use snake_game::refusal::{Refusal, excerpt};

const MAX_QUOTED_CHARS: usize = 500;

pub fn invalid_params(refusal: Refusal) -> ErrorData {
    ErrorData::invalid_params(refusal.to_string(), None)
}

/// The error for a request that rmcp could not match to a method of the protocol.
///
/// That is either an unknown method, or a known one whose parameters have the wrong shape.
/// `has_handshake` is false from revision 2026-07-28 on, which removed some methods.
pub fn unmatched_request(method: &str, has_handshake: bool) -> ErrorData {
    let shape = match method {
        "initialize" if has_handshake => {
            r#"{"protocolVersion": text, "capabilities": object, "clientInfo": object}"#
        }
        "resources/subscribe" | "resources/unsubscribe" if has_handshake => r#"{"uri": text}"#,
        "resources/read" => r#"{"uri": text}"#,
        "prompts/get" => r#"{"name": text, "arguments": object}"#,
        "subscriptions/listen" => r#"{"notifications": {"resourceSubscriptions": [uri]}}"#,
        _ => {
            let message = format!("There is no method {}.", excerpt(method));
            return ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None);
        }
    };
    ErrorData::invalid_params(format!("The params of {method} are {shape}."), None)
}

/// Shortens the strings in an error's `data`, which may quote the whole of a large request.
pub fn truncate_data(error: &mut ErrorData) {
    let Some(Value::Object(fields)) = &mut error.data else { return };
    for field in fields.values_mut() {
        if let Value::String(text) = field {
            *text = text.chars().take(MAX_QUOTED_CHARS).collect();
        }
    }
}
