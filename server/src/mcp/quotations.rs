//! Keeping errors short.

use rmcp::ErrorData;
use serde_json::Value;

const MAX_CHARS: usize = 500;

/// Cuts what an error's `data` quotes of the request, which may be all of it.
pub fn cut(error: &mut ErrorData) {
    let fields = error.data.iter_mut().filter_map(Value::as_object_mut).flatten();
    for (_, field) in fields {
        if let Value::String(text) = field {
            *text = format!("{text:.MAX_CHARS$}");
        }
    }
}
