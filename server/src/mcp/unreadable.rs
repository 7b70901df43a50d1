//! The answer to a text that is no message. It needs the request's id, or the client waits on.

use std::fmt;

use rmcp::ErrorData;
use serde::{
    Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use serde_json::{Value, json};

const SHAPE: &str =
    r#"A request is {"jsonrpc": "2.0", "id", "method", "params"}, and a batch holds 1 to 64."#;

/// A malformed notification gets none, as JSON-RPC asks.
pub fn complaint(json: &[u8]) -> Option<String> {
    let error = match serde_json::from_slice::<Value>(json) {
        Err(error) => ErrorData::parse_error(format!("Not JSON: {error}."), None),
        Ok(value) if value["method"].is_string() && value.get("id").is_none() => return None,
        Ok(_) => ErrorData::invalid_request(SHAPE, None),
    };
    Some(answer(json, &error))
}

/// For a line of which only the two ends were kept.
pub fn too_long(ends: &[u8]) -> String {
    answer(ends, &ErrorData::parse_error("A message has at most 1 MiB.", None))
}

fn answer(json: &[u8], error: &ErrorData) -> String {
    let id = leading_id(json).or_else(|| trailing_id(json));
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
}

/// The id, if it comes before the fault.
fn leading_id(json: &[u8]) -> Option<Value> {
    let mut id = None;
    serde_json::Deserializer::from_slice(json).deserialize_map(FindId(&mut id)).ok();
    id
}

/// The id, if it comes after the fault. One that is nested leaves a brace over, and is not taken.
fn trailing_id(json: &[u8]) -> Option<Value> {
    let start = json.windows(4).rposition(|key| key == br#""id""#)?;
    let mut rest: Value = serde_json::from_slice(&[b"{", &json[start..]].concat()).ok()?;
    Some(rest["id"].take())
}

struct FindId<'a>(&'a mut Option<Value>);

impl<'de> Visitor<'de> for FindId<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            match name.as_str() {
                "id" => *self.0 = Some(fields.next_value()?),
                _ => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}
