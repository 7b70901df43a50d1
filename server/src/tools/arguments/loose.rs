//! JSON values, read as they were meant.

use serde_json::Value;

/// Whether it is `null` or `""`, with which models fill the arguments that they don't use.
pub fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n: &f64| n.is_finite())
}

/// A whole number from `min` to `max`, which is below 2^53 so that a float holds each exactly.
pub fn integer(value: &Value, min: u64, max: u64) -> Option<u64> {
    let fits = |number: &f64| number.fract() == 0.0 && (min as f64..=max as f64).contains(number);
    number(value).filter(fits).map(|number| number as u64)
}

/// An array, an array written inside a string, or words with commas between them.
pub fn list(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| {
            let words = text.split([',', '，', '、', ' ', '\n']).filter(|word| !word.is_empty());
            words.map(Value::from).collect()
        }),
        other => vec![other.clone()],
    }
}
