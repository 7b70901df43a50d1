//! A tool's definition, as `tools/list` gives it.

use serde_json::{Map, Value, json};
use snake_shared::names::RoomName;

use super::{
    spec::{Impact, Spec},
    tool::Tool,
};

impl Tool {
    /// The definition for a caller who has `own_room` as their default room, if they have one.
    pub fn definition(self, own_room: Option<&RoomName>) -> Value {
        let Spec { name, title, description, impact, .. } = *self.spec;
        let is_idempotent = matches!(impact, Impact::Reads | Impact::Ends { is_idempotent: true });
        json!({
            "name": name,
            "title": title,
            "description": description,
            "inputSchema": input_schema(self.spec, own_room),
            "outputSchema": (self.output_schema)(),
            "annotations": {
                "title": title,
                "readOnlyHint": impact == Impact::Reads,
                "destructiveHint": matches!(impact, Impact::Ends { .. }),
                "idempotentHint": is_idempotent,
                "openWorldHint": false,
            },
        })
    }
}

fn input_schema(spec: &Spec, own_room: Option<&RoomName>) -> Value {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for parameter in spec.listed_parameters() {
        properties.insert(parameter.name.to_owned(), parameter.schema());
        if parameter.is_required {
            required.push(parameter.name);
        }
    }
    // Many models write out a default that they have read, so the description must name the true
    // one.
    if let (Some(room), Some(own_room)) = (properties.get_mut("room"), own_room) {
        room["description"] = format!("The game's room. The default is \"{own_room}\".").into();
    }
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_schema_has_the_listed_arguments_and_the_callers_own_room() {
        let own_room = RoomName::parse("den").unwrap();
        let schema = input_schema(Tool::named("move_step").unwrap().spec, Some(&own_room));
        let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        assert_eq!(names, ["direction", "note", "expect_turn", "seat", "room", "game_id", "view"]);
        assert_eq!(schema["required"], json!(["direction"]));
        let room = schema["properties"]["room"]["description"].as_str().unwrap();
        assert!(room.ends_with("The default is \"den\"."), "{room}");
    }
}
