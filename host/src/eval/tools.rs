//! The relay's tools as a model under test sees them: it can move and look, in its own game only.

use serde_json::{Value, json};
use snake_shared::engine::Direction;

use crate::{
    mcp,
    model::{Call, Object, Tool},
};

const MOVE_STEP: &str = "move_step";
pub const MOVE_PATH: &str = "move_path";
pub const GET_STATE: &str = "get_state";
/// The relay's limit on one call.
pub const MAX_DIRECTIONS: usize = 400;
/// The evaluation fills these in, or leaves them out, whatever the model sends.
const RESERVED: [&str; 5] = ["room", "game_id", "seat", "expect_turn", "view"];

/// The relay's own descriptions speak of seats, the autopilot and safe moves.
const DESCRIPTIONS: [(&str, &str); 3] = [
    (MOVE_STEP, "Move one cell and get the state after it."),
    (
        MOVE_PATH,
        "Move one cell for each direction, in order. Stops after eating. A list with a reversal \
         is refused whole.",
    ),
    (GET_STATE, "Get the state. Changes nothing."),
];

pub fn offered(relay_tools: &[Tool]) -> Vec<Tool> {
    let offer = |(name, description): (&str, &str)| {
        let mut schema = relay_tools.iter().find(|tool| tool.name == name)?.schema.clone();
        let properties = schema.get_mut("properties")?.as_object_mut()?;
        properties.retain(|name, _| !RESERVED.contains(&name.as_str()));
        Some(Tool { name: name.into(), description: description.into(), schema })
    };
    DESCRIPTIONS.into_iter().filter_map(offer).collect()
}

/// The arguments to pass on and the moves that they ask for, or why the call is refused.
pub fn admit(
    call: &Call,
    tools: &[Tool],
    steps_left: u32,
) -> Result<(Object, Vec<Direction>), String> {
    if !tools.iter().any(|tool| tool.name == call.name) {
        return Err(mcp::unknown_tool(&call.name, tools));
    }
    let mut arguments = call.parse_arguments()?;
    arguments.retain(|name, _| !RESERVED.contains(&name.as_str()));
    let mut moves = Vec::new();
    if let (MOVE_STEP, Some(direction)) = (&*call.name, arguments.get_mut("direction")) {
        moves.push(
            direction.as_str().and_then(Direction::parse).ok_or_else(|| unreadable(direction))?,
        );
        *direction = json!(moves[0]);
    }
    if let (MOVE_PATH, Some(path)) = (&*call.name, arguments.get_mut("directions")) {
        moves = read_path(path).ok_or_else(|| unreadable(path))?;
        moves.truncate(steps_left as usize);
        *path = json!(moves);
    }
    Ok((arguments, moves))
}

fn read_path(path: &Value) -> Option<Vec<Direction>> {
    match path {
        Value::Array(words) => words.iter().map(|word| Direction::parse(word.as_str()?)).collect(),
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

pub fn without_safe_moves(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with("Safe moves:")).collect::<Vec<_>>().join("\n")
}
