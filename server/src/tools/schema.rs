//! Flat JSON schemas of Rust types.
//!
//! Clients drop tools over `$ref`, `anyOf` and lists of types, so none of those is left. Nor is
//! `required`, because a refusal may come with no state at all.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value, json};

/// The schema of `T`, whose absent values must be left out and not written as `null`.
pub fn flat_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
    flatten(settings.into_generator().root_schema_for::<T>().as_value())
}

fn flatten(schema: &Value) -> Value {
    if let Some(some) = schema["anyOf"].get(0) {
        // An `Option`, whose other case is `null`.
        return flatten(some);
    }
    if let Some(variants) = schema["oneOf"].as_array() {
        // An enum with doc comments on its variants.
        return json!({"type": "string", "enum": Vec::from_iter(variants.iter().flat_map(words))});
    }
    let mut flat = json!({"type": schema["type"].get(0).unwrap_or(&schema["type"])});
    if schema["enum"].is_array() {
        flat["enum"] = words(schema).collect();
    }
    if let Some(items) = schema.get("items") {
        flat["items"] = flatten(items);
    }
    if let Some(properties) = schema["properties"].as_object() {
        let properties = properties.iter().map(|(name, it)| (name.clone(), flatten(it)));
        flat["properties"] = Map::from_iter(properties).into();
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
