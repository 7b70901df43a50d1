//! Reading and joining JSON whose shape a provider may have bent.

use serde_json::Value;

use super::message::JsonObject;

/// Adds a streamed piece to the string at `field`.
pub fn append(object: &mut JsonObject, field: &str, piece: &str) {
    match object.get_mut(field) {
        Some(Value::String(text)) => text.push_str(piece),
        _ => drop(object.insert(field.to_owned(), piece.into())),
    }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A call's arguments, which some servers send as an object and not as its text.
pub fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null | Value::String(_) => text(arguments).to_owned(),
        object => object.to_string(),
    }
}
