//! Reading JSON.
//!
//! Serde compiles a type's `Deserialize` again for each kind of input, so the page reads JSON only
//! from a `&str`. A call of `serde_json::from_slice` or `from_value` would add a second copy.

use serde::Deserialize;

/// Returns `None` unless `bytes` are the JSON of a `T`, in UTF-8.
pub fn from_bytes<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    serde_json::from_str(str::from_utf8(bytes).ok()?).ok()
}
