//! The console's form, which is made from a tool's input schema.

use serde_json::Value;
use snake_shared::loose_list;

use crate::{connection::Load, shell::Notice};

/// The name under which the console's calls are listed and ranked.
pub const CLIENT_NAME: &str = "console";

/// What has been entered in the console, and the response to its latest call.
#[derive(Debug, Default)]
pub struct Console {
    /// Empty until the user chooses a tool. The first is shown until then.
    pub tool: String,
    texts: Vec<(String, String)>,
    pub response: Option<Load<Value>>,
}

/// One argument of a tool.
pub struct Field<'a> {
    pub name: &'a str,
    pub is_required: bool,
    schema: &'a Value,
}

impl Console {
    pub(super) fn for_tool(tool: String) -> Self {
        Self { tool, ..Self::default() }
    }

    pub fn text_of(&self, name: &str) -> &str {
        self.texts.iter().find(|(own, _)| own == name).map_or("", |(_, text)| text)
    }

    /// The arguments for the tool with this `definition`. A field that is blank is left out.
    pub fn arguments(&self, definition: &Value) -> Value {
        let filled = Field::all_of(definition).filter_map(|field| {
            let text = self.text_of(field.name).trim();
            (!text.is_empty()).then(|| (field.name.to_owned(), field.value_of(text)))
        });
        Value::Object(filled.collect())
    }

    pub(super) fn fill(&mut self, name: String, text: String) {
        self.texts.retain(|(own, _)| *own != name);
        self.texts.push((name, text));
    }

    /// `None` says that a call has been sent.
    pub(super) fn receive(&mut self, response: Option<Result<Value, Notice>>) {
        self.response =
            Some(response.map_or(Load::Pending, |it| it.map_or_else(Load::Failed, Load::Ready)));
    }
}

impl<'a> Field<'a> {
    /// The fields of the tool with this `definition`, in the order of its schema.
    pub fn all_of(definition: &'a Value) -> impl Iterator<Item = Self> {
        let schema = &definition["inputSchema"];
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| Self {
            name,
            is_required: required.iter().any(|other| other == name),
            schema,
        })
    }

    pub fn description(&self) -> Option<&'a str> {
        self.schema["description"].as_str()
    }

    /// The values to choose among, or none if the field takes text.
    pub fn choices(&self) -> Vec<&'a str> {
        if self.schema["type"] == "boolean" { vec!["true", "false"] } else { words(self.schema) }
    }

    /// What the field takes, in the schema's terms.
    pub fn placeholder(&self) -> String {
        let Self { schema, .. } = self;
        match (schema.get("minimum"), schema.get("maximum")) {
            (Some(min), Some(max)) => format!("{min}–{max}"),
            _ if !words(&schema["items"]).is_empty() => words(&schema["items"]).join(", "),
            _ => schema["type"].as_str().unwrap_or_default().to_owned(),
        }
    }

    /// `text` as the schema's type. Text that does not fit is sent as it is, so that the user reads
    /// the refusal that a model would.
    fn value_of(&self, text: &str) -> Value {
        match serde_json::from_str(text) {
            _ if self.schema["type"] == "string" => text.into(),
            Ok(value) => value,
            Err(_) if self.schema["type"] == "array" => loose_list::names(&text.into()).into(),
            Err(_) => text.into(),
        }
    }
}

fn words(schema: &Value) -> Vec<&str> {
    schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_field_is_sent_as_the_type_that_its_schema_names() {
        let cases = [
            ("string", "12", json!({"x": "12"})),
            ("integer", " 12 ", json!({"x": 12})),
            ("integer", "twelve", json!({"x": "twelve"})),
            ("boolean", "false", json!({"x": false})),
            ("array", "up，left, up", json!({"x": ["up", "left", "up"]})),
            ("array", r#"["up"]"#, json!({"x": ["up"]})),
            ("string", " ", json!({})),
        ];
        for (kind, text, expected) in cases {
            let mut console = Console::default();
            console.fill("x".into(), text.into());
            let definition = json!({"inputSchema": {"properties": {"x": {"type": kind}}}});
            assert_eq!(console.arguments(&definition), expected, "{text}");
        }
    }
}
