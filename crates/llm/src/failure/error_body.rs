//! Reading a provider's error object, whose shape differs from one provider to the next.

use reqwest::StatusCode;
use serde_json::Value;

/// Where a stream's event may hold an error, as JSON pointers.
const ERROR_POINTERS: [&str; 3] = ["/error", "/response/error", "/choices/0/error"];
/// Where an error may hold its cause, most specific first.
const CAUSE_POINTERS: [&str; 4] = ["/metadata/raw", "/error", "/message", "/detail"];
/// Parts of an error's `type` or `code`, and the status that each implies.
const STATUS_BY_KIND: [(&str, u16); 4] =
    [("rate_limit", 429), ("quota", 429), ("invalid", 400), ("context_length", 400)];

/// The error that `event` holds or is.
pub fn error_in(event: &Value) -> Option<&Value> {
    let mut nested = ERROR_POINTERS.iter().filter_map(|pointer| event.pointer(pointer));
    nested.find(|error| !error.is_null()).or((event["type"] == "error").then_some(event))
}

/// The innermost message of `error`, followed by any `code` or `param` that it does not mention.
/// A gateway wraps its provider's error in its own, often as a string of JSON.
pub fn innermost_cause(error: &Value) -> Option<String> {
    match error {
        Value::String(text) if text.is_empty() => None,
        Value::String(text) => {
            let inner = serde_json::from_str(text).ok();
            inner.as_ref().and_then(innermost_cause).or_else(|| Some(text.clone()))
        }
        Value::Array(errors) => innermost_cause(errors.first()?),
        Value::Object(_) => {
            let cause = CAUSE_POINTERS
                .iter()
                .find_map(|pointer| innermost_cause(error.pointer(pointer)?))?;
            let names = ["code", "param"].into_iter().filter_map(|field| error[field].as_str());
            let unmentioned = names.filter(|name| !cause.contains(name));
            Some(unmentioned.fold(cause.clone(), |cause, name| format!("{cause} ({name})")))
        }
        _ => None,
    }
}

/// The HTTP status that an error inside a stream would have had outside one.
pub fn implied_status(error: &Value) -> Option<StatusCode> {
    let stated = ["code", "status", "status_code"].into_iter().find_map(|field| {
        let digits = error[field].to_string();
        digits.trim_matches('"').parse().ok().filter(|number| (400..600).contains(number))
    });
    let kind = format!("{} {}", error["type"], error["code"]);
    let by_kind = STATUS_BY_KIND.into_iter().find(|(part, _)| kind.contains(part));
    StatusCode::from_u16(stated.or(by_kind.map(|(_, status)| status))?).ok()
}
