//! Rewriting tool schemas into forms that providers accept. One schema that a provider rejects
//! fails the whole request.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::json::{JsonObject, items};

const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
/// The keywords that a flattened root keeps beside its properties.
const ROOT_KEYWORDS: [&str; 5] =
    ["title", "description", "additionalProperties", "$defs", "definitions"];
/// The keywords that every provider accepts.
const BASIC_KEYWORDS: [&str; 6] =
    ["type", "description", "enum", "properties", "required", "items"];
/// How far references and combinators are followed. The limit ends a cycle of references.
const MAX_DEPTH: usize = 4;

/// Replaces `allOf`, `anyOf`, `oneOf` and `$ref` at the root of a JSON Schema, which providers
/// reject, with one object that has the properties of every branch.
///
/// The result may allow more than the tool does, but the tool's server still validates each call.
pub fn flatten_schema_root(schema: &JsonObject) -> JsonObject {
    let root = Value::from(schema.clone());
    let mut properties = JsonObject::new();
    let required = collect_properties(&root, &root, &mut properties, MAX_DEPTH);
    for property in properties.values_mut() {
        inline_branch_references(property, &root, MAX_DEPTH);
    }
    let mut flat = schema.clone();
    flat.retain(|keyword, _| ROOT_KEYWORDS.contains(&keyword.as_str()));
    flat.insert("type".into(), "object".into());
    flat.insert("properties".into(), properties.into());
    if !required.is_empty() {
        flat.insert("required".into(), required.into());
    }
    flat
}

/// Adds the properties of `schema` and of its branches to `properties`, and returns the names that
/// every valid call must have.
fn collect_properties(
    schema: &Value,
    root: &Value,
    properties: &mut JsonObject,
    depth: usize,
) -> Vec<Value> {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let merged = properties.get(name).map_or(property.clone(), |known| any_of(known, property));
        properties.insert(name.clone(), merged);
    }
    let mut required = items(&schema["required"]).to_vec();
    let Some(depth) = depth.checked_sub(1) else { return required };
    if let Some(target) = local_reference(schema).and_then(|pointer| root.pointer(pointer)) {
        required.extend(collect_properties(target, root, properties, depth));
    }
    for combinator in COMBINATORS {
        let required_by_branch: Vec<_> = items(&schema[combinator])
            .iter()
            .map(|branch| collect_properties(branch, root, properties, depth))
            .collect();
        let is_always_required = |name: &&Value| {
            combinator == "allOf" || required_by_branch.iter().all(|names| names.contains(name))
        };
        required.extend(required_by_branch.iter().flatten().filter(is_always_required).cloned());
    }
    let mut seen = HashSet::new();
    required.retain(|name| seen.insert(name.clone()));
    required
}

/// The JSON pointer in the `$ref` of `schema`, if it refers to the same document.
fn local_reference(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix('#')
}

/// Inlines each reference that points into a branch of the root, because flattening removes those.
fn inline_branch_references(schema: &mut Value, root: &Value, depth: usize) {
    if let Some(pointer) = local_reference(schema)
        && COMBINATORS.iter().any(|combinator| pointer.starts_with(&format!("/{combinator}/")))
    {
        *schema = match root.pointer(pointer) {
            Some(target) if depth > 0 => target.clone(),
            _ => json!({}),
        };
        return inline_branch_references(schema, root, depth.saturating_sub(1));
    }
    let children: Vec<_> = match schema {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(list) => list.iter_mut().collect(),
        _ => return,
    };
    for child in children {
        inline_branch_references(child, root, depth);
    }
}

/// A schema that accepts whatever `known` or `other` does. Providers allow `anyOf` below the root.
fn any_of(known: &Value, other: &Value) -> Value {
    let mut branches = known.get("anyOf").map_or(vec![known.clone()], |list| items(list).to_vec());
    if known == other || branches.contains(other) {
        return known.clone();
    }
    branches.push(other.clone());
    json!({ "anyOf": branches })
}

/// `schema` without validation keywords such as `minItems`, which some providers reject.
pub fn without_limits(schema: &JsonObject) -> JsonObject {
    let simplify = |child: &Value| child.as_object().map(without_limits).unwrap_or_default().into();
    let basic = schema.iter().filter(|(keyword, _)| BASIC_KEYWORDS.contains(&keyword.as_str()));
    let simplified = basic.map(|(keyword, value)| {
        let value = match (keyword.as_str(), value) {
            ("items", _) => simplify(value),
            ("properties", Value::Object(properties)) => {
                properties.iter().map(|(name, property)| (name, simplify(property))).collect()
            }
            _ => value.clone(),
        };
        (keyword.clone(), value)
    });
    simplified.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_at_the_root_become_one_object() {
        let text = json!({ "type": "string" });
        let kind = |name| json!({ "const": name });
        let by_path = json!({
            "properties": { "kind": kind("file"), "path": text },
            "required": ["kind", "path"],
        });
        let like_path = json!({ "$ref": "#/anyOf/0/properties/path" });
        let by_url = json!({
            "properties": { "kind": kind("web"), "url": text, "to": like_path },
            "required": ["kind", "url"],
        });
        let schema = json!({
            "$schema": "x",
            "$defs": { "url": by_url },
            "anyOf": [by_path, { "$ref": "#/$defs/url" }],
            "not": { "$ref": "#" },
        });
        let expected = json!({
            "$defs": { "url": by_url },
            "type": "object",
            "properties": {
                "kind": { "anyOf": [kind("file"), kind("web")] },
                "path": text, "url": text, "to": text,
            },
            "required": ["kind"],
        });
        assert_eq!(Value::from(flatten_schema_root(schema.as_object().unwrap())), expected);
        let endless = json!({ "allOf": [{ "$ref": "#" }] });
        assert_eq!(flatten_schema_root(endless.as_object().unwrap())["properties"], json!({}));
    }

    #[test]
    fn a_limit_is_removed_but_a_property_with_its_name_is_kept() {
        let list =
            json!({ "type": "array", "minItems": 1, "items": { "type": "integer", "minimum": 0 } });
        let schema = json!({ "type": "object", "properties": { "minimum": list } });
        let list = json!({ "type": "array", "items": { "type": "integer" } });
        let expected = json!({ "type": "object", "properties": { "minimum": list } });
        assert_eq!(Value::from(without_limits(schema.as_object().unwrap())), expected);
    }
}
