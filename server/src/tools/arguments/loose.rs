//! Lenient conversions from JSON values, which accept what a model meant to write.

use serde_json::Value;

/// Whether `value` is `null` or blank text, with which models fill the arguments that they don't
/// use.
pub fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

pub fn is_zero(value: &Value) -> bool {
    number(value) == Some(0.0)
}

/// A string without its padding, or a number or a boolean as it is written.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

pub fn boolean(value: &Value) -> Option<bool> {
    match text(value)?.to_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// A finite number, which may be written inside a string.
pub fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    number.is_finite().then_some(number)
}

/// A whole number from `min` to `max`. `max` must be below 2^53, so that a float holds it exactly.
pub fn integer(value: &Value, min: u64, max: u64) -> Option<u64> {
    let number = number(value)?;
    let is_in_range = (min as f64..=max as f64).contains(&number);
    (number.fract() == 0.0 && is_in_range).then_some(number as u64)
}
