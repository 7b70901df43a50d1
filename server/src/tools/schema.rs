//! Flat JSON schemas of Rust types, for the results of tools.
//!
//! Some clients drop a tool whose schema has `$ref`, `anyOf` or a type array, so those are removed.
//! `required` is removed too, because a refusal may come with no state at all.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

/// The schema of `T`. It does not allow `null`, so `T` must skip its absent fields when serialised.
pub fn flat_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    flatten(settings.into_generator().root_schema_for::<T>().as_value())
}

fn flatten(schema: &Value) -> Value {
    // schemars writes an `Option` as `anyOf`, with `null` as the second case.
    if let Some(some) = schema["anyOf"].get(0) {
        return flatten(some);
    }
    // schemars writes an enum as `oneOf` if its variants have doc comments.
    if let Some(variants) = schema["oneOf"].as_array() {
        let words: Vec<_> = variants.iter().flat_map(words).collect();
        return json!({"type": "string", "enum": words});
    }
    let mut flat = json!({"type": schema["type"].get(0).unwrap_or(&schema["type"])});
    if schema["enum"].is_array() {
        flat["enum"] = words(schema).collect();
    }
    if let Some(items) = schema.get("items") {
        flat["items"] = flatten(items);
    }
    if let Some(properties) = schema["properties"].as_object() {
        let properties = properties.iter().map(|(name, schema)| (name.clone(), flatten(schema)));
        flat["properties"] = properties.collect();
    }
    flat
}

/// The strings that `schema` allows.
fn words(schema: &Value) -> impl Iterator<Item = &str> {
    let listed = schema["enum"].as_array().into_iter().flatten();
    listed.chain([&schema["const"]]).filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use snake_shared::{engine::Cell, wire::Status};

    use super::*;

    #[test]
    fn options_and_enums_come_out_flat() {
        type Example = Option<Vec<Option<Cell>>>;
        let cell = json!({"x": {"type": "integer"}, "y": {"type": "integer"}});
        let cells = json!({"type": "array", "items": {"type": "object", "properties": cell}});
        assert_eq!(flat_schema::<Example>(), cells);

        let status = json!({"type": "string", "enum": ["running", "over", "ready"]});
        assert_eq!(flat_schema::<Option<Status>>(), status);
    }
}
