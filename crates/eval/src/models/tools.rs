//! The tools with which a model moves, and the parsing of its calls.
//!
//! Each error here is the text of a refusal, which goes back to the model as the call's result.

use serde_json::{Value, json};
use snake_llm::{JsonObject, Tool, ToolCall};
use snake_mcp_client::unknown_tool_message;
use snake_shared::{
    engine::{Direction, Position},
    loose_list,
};

pub const MOVE_STEP: &str = "move_step";
pub const MOVE_PATH: &str = "move_path";
pub const GET_STATE: &str = "get_state";
/// The relay's limit on the directions in one call of `move_path`.
pub const MAX_DIRECTIONS: usize = 400;

const NOTE_DESCRIPTION: &str = "Your reason, in brief.";

pub fn move_step() -> Tool {
    let properties = json!({ "note": note_schema(NOTE_DESCRIPTION), "direction": step_schema() });
    tool(MOVE_STEP, "Move one cell.", properties, Some("direction"))
}

pub fn move_path() -> Tool {
    let description = "Move one cell for each direction, in order. Stops after eating.";
    let properties = json!({ "note": note_schema(NOTE_DESCRIPTION), "directions": path_schema() });
    tool(MOVE_PATH, description, properties, Some("directions"))
}

/// The tools of a game that is one conversation, in which each result has the new state.
pub fn for_conversation() -> Vec<Tool> {
    let note = note_schema("Your reasoning, shown to viewers.");
    let mut path = path_schema();
    path["minItems"] = json!(1);
    path["maxItems"] = json!(MAX_DIRECTIONS);
    vec![
        tool(
            MOVE_STEP,
            "Move one cell and get the state after it.",
            json!({ "direction": step_schema(), "note": note }),
            Some("direction"),
        ),
        tool(
            MOVE_PATH,
            "Move one cell for each direction, in order. Stops after eating. A list with a \
             reversal is refused whole.",
            json!({ "directions": path, "note": note }),
            Some("directions"),
        ),
        tool(GET_STATE, "Get the state. Changes nothing.", json!({}), None),
    ]
}

fn step_schema() -> Value {
    json!({ "type": "string", "enum": Direction::ALL })
}

fn path_schema() -> Value {
    json!({ "type": "array", "items": step_schema() })
}

fn note_schema(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

fn tool(name: &str, description: &str, properties: Value, required: Option<&str>) -> Tool {
    let mut schema = JsonObject::from_iter([
        ("type".into(), json!("object")),
        ("properties".into(), properties),
    ]);
    schema.extend(required.map(|argument| ("required".into(), json!([argument]))));
    Tool { name: name.into(), description: description.into(), schema }
}

/// The moves that one call asks for. There are none if it names no direction. Its other arguments
/// are ignored, so that a model can reach nothing but its own game.
///
/// # Errors
///
/// Refuses a tool that is not among `tools`, arguments that are not JSON, and an unknown direction.
pub fn parse_call(call: &ToolCall, tools: &[Tool]) -> Result<Vec<Direction>, String> {
    if !tools.iter().any(|tool| tool.name == call.name) {
        return Err(unknown_tool_message(&call.name, tools));
    }
    let arguments = call.parse_arguments()?;
    match (&*call.name, arguments.get("direction"), arguments.get("directions")) {
        (MOVE_STEP, Some(word), _) => Ok(vec![parse_step(word).ok_or_else(|| unreadable(word))?]),
        (MOVE_PATH, _, Some(path)) => parse_path(path).ok_or_else(|| unreadable(path)),
        _ => Ok(Vec::new()),
    }
}

/// The moves of all of `calls` in order, for the snake in `seat`.
///
/// # Errors
///
/// Refuses all the calls if any is invalid or names no direction, or if a move is a reversal.
pub fn parse_moves(
    calls: &[ToolCall],
    tools: &[Tool],
    position: &Position,
    seat: usize,
) -> Result<Vec<Direction>, String> {
    let mut moves = Vec::new();
    for call in calls {
        let parsed = parse_call(call, tools)?;
        if parsed.is_empty() {
            return Err(format!("Nothing moved: {} needs a direction.", call.name));
        }
        moves.extend(parsed);
    }
    let reverses_first = moves.first().is_some_and(|&first| position.is_reversal(seat, first));
    let reverses_later = moves.windows(2).any(|pair| pair[1] == pair[0].opposite());
    if reverses_first || reverses_later {
        return Err("Nothing moved: the snake cannot reverse into its own neck.".into());
    }
    Ok(moves)
}

fn parse_step(word: &Value) -> Option<Direction> {
    Direction::parse(word.as_str()?)
}

fn parse_path(path: &Value) -> Option<Vec<Direction>> {
    loose_list::words(path).iter().map(parse_step).collect()
}

fn unreadable(written: &Value) -> String {
    format!("Nothing moved. A direction is up, down, left or right, and you wrote {written}.")
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Seed, Size};

    use super::*;

    /// The moves as letters, or the refusal. The snake is heading right.
    fn parse(calls: &[(&str, &str)]) -> String {
        let call = |&(name, arguments): &(&str, &str)| ToolCall {
            name: name.into(),
            arguments: arguments.into(),
            ..ToolCall::default()
        };
        let calls: Vec<_> = calls.iter().map(call).collect();
        let position = Seed::from_bits(1).classic(Size::STANDARD);
        match parse_moves(&calls, &[move_step(), move_path()], &position, 0) {
            Ok(moves) => moves.into_iter().map(Direction::letter).collect(),
            Err(refusal) => refusal,
        }
    }

    const UP: (&str, &str) = (MOVE_STEP, r#"{"direction": "up"}"#);

    #[test]
    fn the_moves_of_all_calls_are_joined_in_order() {
        let cases: [(&[_], _); 4] = [
            (&[], ""),
            (&[UP], "U"),
            (&[(MOVE_PATH, r#"{"directions": "down, left -> up"}"#)], "DLU"),
            (&[UP, (MOVE_PATH, r#"{"directions": ["left", "down"]}"#)], "ULD"),
        ];
        for (calls, letters) in cases {
            assert_eq!(parse(calls), letters);
        }
    }

    #[test]
    fn one_bad_call_refuses_the_whole_reply() {
        let cases: [(&[_], _); 6] = [
            (&[UP, ("start_game", "{}")], "start_game"),
            (&[UP, (MOVE_STEP, "{}")], "move_step needs a direction"),
            (&[(MOVE_STEP, r#"{"direction": "forward"}"#)], "you wrote \"forward\""),
            (&[(MOVE_PATH, r#"{"directions": 3}"#)], "you wrote 3"),
            (&[(MOVE_STEP, r#"{"direction": "left"}"#)], "cannot reverse"),
            (&[UP, (MOVE_STEP, r#"{"direction": "down"}"#)], "cannot reverse"),
        ];
        for (calls, refusal) in cases {
            assert!(parse(calls).contains(refusal), "{calls:?}");
        }
    }
}
