//! Dates and numbers as text.

use js_sys::Date;
use wasm_bindgen::{JsValue, UnwrapThrowExt};

use crate::language::Phrases;

/// A Unix time in milliseconds, as a local date and time in the page's language.
pub fn date(unix_ms: i64, say: &Phrases) -> String {
    let options = js_sys::JSON::parse(r#"{"dateStyle":"medium","timeStyle":"short"}"#);
    to_date(unix_ms).to_locale_string(say.tag, &options.unwrap_throw()).into()
}

/// A Unix time in milliseconds, as a local time on a 24-hour clock.
pub fn time(unix_ms: i64) -> String {
    to_date(unix_ms).to_locale_time_string("en-GB").into()
}

/// A number to one decimal place, with a typographic minus sign.
pub fn tenths(value: f64) -> String {
    let rounded = (value * 10.0).round() / 10.0;
    let sign = if rounded < 0.0 { "−" } else { "" };
    format!("{sign}{:.1}", rounded.abs())
}

fn to_date(unix_ms: i64) -> Date {
    Date::new(&JsValue::from_f64(unix_ms as f64))
}
