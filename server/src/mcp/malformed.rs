//! Error responses to lines that are not valid messages.
//!
//! A response needs the request's id, or the client goes on waiting. So the id is recovered from
//! before or after the fault, even where the JSON as a whole cannot be parsed.

use std::fmt;

use rmcp::ErrorData;
use serde::{
    Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use serde_json::{Value, json};

const SHAPE: &str =
    r#"A request is {"jsonrpc": "2.0", "id", "method", "params"}, and a batch holds 1 to 64."#;

/// The response to `json`, or `None` if it is a notification, which JSON-RPC never answers.
pub fn response(json: &str) -> Option<String> {
    let error = match serde_json::from_str::<Value>(json) {
        Err(error) => ErrorData::parse_error(format!("Not JSON: {error}."), None),
        Ok(value) if value["method"].is_string() && value.get("id").is_none() => return None,
        Ok(_) => ErrorData::invalid_request(SHAPE, None),
    };
    Some(error_response(json.as_bytes(), &error))
}

/// The response to a line that is over the limit. Its middle may have been dropped.
pub fn too_long(line: &[u8]) -> String {
    error_response(line, &ErrorData::parse_error("A message has at most 1 MiB.", None))
}

fn error_response(json: &[u8], error: &ErrorData) -> String {
    let id = leading_id(json).or_else(|| trailing_id(json));
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
}

/// The id, if it comes before the fault.
fn leading_id(json: &[u8]) -> Option<Value> {
    let mut id = None;
    serde_json::Deserializer::from_slice(json).deserialize_map(FindId(&mut id)).ok();
    id
}

/// The id, if it comes after the fault.
///
/// This parses from the last `"id"` to the end as an object. An `"id"` inside a nested object
/// leaves an extra closing brace, so it is not mistaken for the request's.
fn trailing_id(json: &[u8]) -> Option<Value> {
    let start = json.windows(4).rposition(|key| key == br#""id""#)?;
    let mut rest: Value = serde_json::from_slice(&[b"{", &json[start..]].concat()).ok()?;
    Some(rest["id"].take())
}

/// A visitor that stores the field `id` as soon as it is read, so that a later error does not lose
/// it.
struct FindId<'a>(&'a mut Option<Value>);

impl<'de> Visitor<'de> for FindId<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if name == "id" {
                *self.0 = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_response_has_the_requests_id_wherever_that_can_be_found() {
        let cases = [
            (r#"{"id": 7, "params": nope}"#, json!([7, -32700])),
            (r#"{"params": nope, "id": "x"}"#, json!(["x", -32700])),
            (r#"{"params": {"a": nope, "id": 1}}"#, json!([null, -32700])),
            (r#"{"id": 7}"#, json!([7, -32600])),
            ("[]", json!([null, -32600])),
        ];
        for (line, expected) in cases {
            let response: Value = serde_json::from_str(&response(line).unwrap()).unwrap();
            assert_eq!(json!([response["id"], response["error"]["code"]]), expected, "{line}");
        }
        assert_eq!(response(r#"{"method": "notifications/cancelled", "params": 1}"#), None);
    }
}
