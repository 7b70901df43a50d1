//! The tools with which a model moves, and how its calls of them are read.

use serde_json::{Value, json};
use snake_llm::{JsonObject, Tool, ToolCall};
use snake_mcp_client::unknown_tool_message;
use snake_shared::engine::Direction;

pub const MOVE_STEP: &str = "move_step";
pub const MOVE_PATH: &str = "move_path";
/// The relay's limit on one call.
pub const MAX_DIRECTIONS: usize = 400;

pub fn move_step() -> Tool {
    tool(MOVE_STEP, "Move one cell.", "direction", direction())
}

pub fn move_path() -> Tool {
    let description = "Move one cell for each direction, in order. Stops after eating.";
    tool(MOVE_PATH, description, "directions", json!({ "type": "array", "items": direction() }))
}

fn direction() -> Value {
    json!({ "type": "string", "enum": Direction::ALL })
}

fn tool(name: &str, description: &str, argument: &str, schema: Value) -> Tool {
    let note = json!({ "type": "string", "description": "Your reason, in brief." });
    let schema = [
        ("type", json!("object")),
        ("properties", json!({ "note": note, argument: schema })),
        ("required", json!([argument])),
    ];
    let schema = schema.into_iter().map(|(field, value)| (field.to_owned(), value)).collect();
    Tool { name: name.into(), description: description.into(), schema }
}

/// A call's arguments and the moves that they ask for, if any; or why it is refused.
pub fn read(call: &ToolCall, tools: &[Tool]) -> Result<(JsonObject, Vec<Direction>), String> {
    if !tools.iter().any(|tool| tool.name == call.name) {
        return Err(unknown_tool_message(&call.name, tools));
    }
    let arguments = call.parse_arguments()?;
    let moves = match (&*call.name, arguments.get("direction"), arguments.get("directions")) {
        (MOVE_STEP, Some(word), _) => vec![read_step(word).ok_or_else(|| unreadable(word))?],
        (MOVE_PATH, _, Some(path)) => read_path(path).ok_or_else(|| unreadable(path))?,
        _ => Vec::new(),
    };
    Ok((arguments, moves))
}

fn read_step(word: &Value) -> Option<Direction> {
    Direction::parse(word.as_str()?)
}

fn read_path(path: &Value) -> Option<Vec<Direction>> {
    match path {
        Value::Array(words) => words.iter().map(read_step).collect(),
        Value::String(list) => {
            let words = list.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.map(Direction::parse).collect()
        }
        _ => None,
    }
}

fn unreadable(written: &Value) -> String {
    format!("Nothing moved. A direction is up, down, left or right, and you wrote {written}.")
}
