//! Tools' schemas in the forms that providers take. One that they refuse fails the whole request.

use serde_json::{Value, json};

use super::{loose::items, message::JsonObject};

const BRANCHES: [&str; 3] = ["allOf", "anyOf", "oneOf"];
/// What a root keeps beside its properties.
const ROOT_KEYWORDS: [&str; 5] =
    ["title", "description", "additionalProperties", "$defs", "definitions"];
const BASIC_KEYWORDS: [&str; 6] =
    ["type", "description", "enum", "properties", "required", "items"];
/// A reference may lead back to where it stands.
const MAX_DEPTH: usize = 4;

/// `schema` with a plain object at its root, which has the properties of all its alternatives.
///
/// That allows more than the tool does, but its server still checks each call.
pub fn with_plain_root(schema: &JsonObject) -> JsonObject {
    let root = Value::from(schema.clone());
    let mut properties = JsonObject::new();
    let required = gather(&root, &root, &mut properties, MAX_DEPTH);
    properties.values_mut().for_each(|property| inline_lost_references(property, &root, MAX_DEPTH));
    let mut plain = schema.clone();
    plain.retain(|keyword, _| ROOT_KEYWORDS.contains(&keyword.as_str()));
    plain.extend([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    if !required.is_empty() {
        plain.insert("required".into(), required.into());
    }
    plain
}

/// Adds the properties of `schema` and of its branches, and returns those that every call needs.
fn gather(schema: &Value, root: &Value, properties: &mut JsonObject, depth: usize) -> Vec<Value> {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let merged = properties.get(name).map_or(property.clone(), |known| either(known, property));
        properties.insert(name.clone(), merged);
    }
    let mut required = items(&schema["required"]).to_vec();
    let Some(depth) = depth.checked_sub(1) else { return required };
    let reference = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    required.extend(reference.into_iter().flat_map(|it| gather(it, root, properties, depth)));
    for keyword in BRANCHES {
        let branches = items(&schema[keyword]).iter();
        let needs: Vec<_> = branches.map(|it| gather(it, root, properties, depth)).collect();
        let is_needed =
            |name: &&Value| keyword == "allOf" || needs.iter().all(|it| it.contains(name));
        required.extend(needs.iter().flatten().filter(is_needed).cloned());
    }
    let mut seen = std::collections::HashSet::new();
    required.retain(|name| seen.insert(name.clone()));
    required
}

/// Replaces each reference into a branch of the root, since the branches go.
fn inline_lost_references(schema: &mut Value, root: &Value, depth: usize) {
    let pointer = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'));
    let is_lost =
        |pointer: &&str| BRANCHES.iter().any(|it| pointer.starts_with(&format!("/{it}/")));
    if let Some(pointer) = pointer.filter(is_lost) {
        *schema = root.pointer(pointer).filter(|_| depth > 0).cloned().unwrap_or(json!({}));
        return inline_lost_references(schema, root, depth.saturating_sub(1));
    }
    let inline = |inner| inline_lost_references(inner, root, depth);
    match schema {
        Value::Object(fields) => fields.values_mut().for_each(inline),
        Value::Array(list) => list.iter_mut().for_each(inline),
        _ => {}
    }
}

/// A property that takes what either does. Below the root, alternatives are allowed.
fn either(known: &Value, other: &Value) -> Value {
    let mut forms = known.get("anyOf").map_or(vec![known.clone()], |forms| items(forms).to_vec());
    if known == other || forms.contains(other) {
        return known.clone();
    }
    forms.push(other.clone());
    json!({ "anyOf": forms })
}

/// `schema` with only the keywords that every provider knows.
pub fn without_limits(schema: &JsonObject) -> JsonObject {
    let inner = |schema: &Value| schema.as_object().map(without_limits).unwrap_or_default().into();
    let basic = schema.iter().filter(|(keyword, _)| BASIC_KEYWORDS.contains(&keyword.as_str()));
    let simplified = basic.map(|(keyword, value)| match (keyword.as_str(), value) {
        ("items", _) => (keyword.clone(), inner(value)),
        ("properties", Value::Object(properties)) => {
            (keyword.clone(), properties.iter().map(|(name, it)| (name, inner(it))).collect())
        }
        _ => (keyword.clone(), value.clone()),
    });
    simplified.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_at_the_root_become_one_object() {
        let (text, kind) = (json!({ "type": "string" }), |name| json!({ "const": name }));
        let by_path = json!({ "properties": { "kind": kind("file"), "path": text }, "required": ["kind", "path"] });
        let like_path = json!({ "$ref": "#/anyOf/0/properties/path" });
        let by_url = json!({ "properties": { "kind": kind("web"), "url": text, "to": like_path }, "required": ["kind", "url"] });
        let schema = json!({
            "$schema": "x",
            "$defs": { "url": by_url },
            "anyOf": [by_path, { "$ref": "#/$defs/url" }],
            "not": { "$ref": "#" },
        });
        let expected = json!({
            "$defs": { "url": by_url },
            "type": "object",
            "properties": { "kind": { "anyOf": [kind("file"), kind("web")] }, "path": text, "url": text, "to": text },
            "required": ["kind"],
        });
        assert_eq!(Value::from(with_plain_root(schema.as_object().unwrap())), expected);
        let endless = json!({ "allOf": [{ "$ref": "#" }] });
        assert_eq!(with_plain_root(endless.as_object().unwrap())["properties"], json!({}));
    }

    #[test]
    fn limits_go_and_a_property_of_the_same_name_stays() {
        let list =
            json!({ "type": "array", "minItems": 1, "items": { "type": "integer", "minimum": 0 } });
        let schema = json!({ "type": "object", "properties": { "minimum": list } });
        let list = json!({ "type": "array", "items": { "type": "integer" } });
        let expected = json!({ "type": "object", "properties": { "minimum": list } });
        assert_eq!(Value::from(without_limits(schema.as_object().unwrap())), expected);
    }
}
