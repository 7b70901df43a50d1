//! Lists as models write them in a tool's arguments.
//!
//! A list may be a JSON array, an array inside a string, or a string of items with separators. Any
//! other value is a list of one.

use serde_json::Value;

/// The items of a list of single words, such as directions. Any punctuation separates them.
pub fn words(list: &Value) -> Vec<Value> {
    items(list, |c| !c.is_alphanumeric())
}

/// The items of a list of names. A name may contain punctuation, so only commas and spaces separate
/// them.
pub fn names(list: &Value) -> Vec<Value> {
    items(list, |c| matches!(c, ',' | '，' | '、' | ' ' | '\n'))
}

fn items(list: &Value, is_separator: fn(char) -> bool) -> Vec<Value> {
    match list {
        Value::Array(items) => items.clone(),
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| {
            text.split(is_separator).filter(|item| !item.is_empty()).map(Value::from).collect()
        }),
        other => vec![other.clone()],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_list_is_read_in_any_form() {
        // Each case is a list, its words and its names.
        let cases = [
            (json!(["a-b", 1]), json!(["a-b", 1]), json!(["a-b", 1])),
            (json!(r#"["a-b", "c"]"#), json!(["a-b", "c"]), json!(["a-b", "c"])),
            (
                json!("a, b，上、c\nd"),
                json!(["a", "b", "上", "c", "d"]),
                json!(["a", "b", "上", "c", "d"]),
            ),
            (json!("a-b c"), json!(["a", "b", "c"]), json!(["a-b", "c"])),
            (json!("['a' -> 'b']"), json!(["a", "b"]), json!(["['a'", "->", "'b']"])),
            (json!(" , "), json!([]), json!([])),
            (json!(7), json!([7]), json!([7])),
        ];
        for (list, expected_words, expected_names) in cases {
            assert_eq!(json!(words(&list)), expected_words, "{list}");
            assert_eq!(json!(names(&list)), expected_names, "{list}");
        }
    }
}
