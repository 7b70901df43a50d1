//! Lenient accessors for JSON whose shape a provider may have changed.

use serde_json::{Map, Value};

/// A JSON object, whose fields keep their order.
pub type JsonObject = Map<String, Value>;

/// Appends a streamed fragment to the string at `field`, which is created if it is not a string.
pub fn append(object: &mut JsonObject, field: &str, fragment: &str) {
    if let Some(Value::String(text)) = object.get_mut(field) {
        text.push_str(fragment);
    } else {
        object.insert(field.to_owned(), fragment.into());
    }
}

/// The items of an array, or none for any other value.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The content of a string, or `""` for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A tool call's arguments as JSON text. Some servers send them as an object instead of a string.
pub fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null | Value::String(_) => text(arguments).to_owned(),
        object => object.to_string(),
    }
}

/// Parses `text` if it is a complete JSON object with at least one field.
pub fn non_empty_object(text: &str) -> Option<JsonObject> {
    serde_json::from_str(text).ok().filter(|object: &JsonObject| !object.is_empty())
}
