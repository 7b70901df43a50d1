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

pub fn move_step() -> Tool {
    tool(MOVE_STEP, "Move one cell.", "direction", direction_schema())
}

pub fn move_path() -> Tool {
    let description = "Move one cell for each direction, in order. Stops after eating.";
    let schema = json!({ "type": "array", "items": direction_schema() });
    tool(MOVE_PATH, description, "directions", schema)
}

fn direction_schema() -> Value {
    json!({ "type": "string", "enum": Direction::ALL })
}

/// A tool that takes an optional `note` and one required `argument`.
fn tool(name: &str, description: &str, argument: &str, argument_schema: Value) -> Tool {
    let note = json!({ "type": "string", "description": "Your reason, in brief." });
    let schema = JsonObject::from_iter([
        ("type".into(), json!("object")),
        ("properties".into(), json!({ "note": note, argument: argument_schema })),
        ("required".into(), json!([argument])),
    ]);
    Tool { name: name.into(), description: description.into(), schema }
}

pub struct ParsedCall {
    pub arguments: JsonObject,
    /// The moves that the call asks for. It is empty if the call names no direction.
    pub moves: Vec<Direction>,
}

/// Parses one call.
///
/// # Errors
///
/// Refuses a tool that is not among `tools`, arguments that are not JSON, and an unknown direction.
pub fn parse_call(call: &ToolCall, tools: &[Tool]) -> Result<ParsedCall, String> {
    if !tools.iter().any(|tool| tool.name == call.name) {
        return Err(unknown_tool_message(&call.name, tools));
    }
    let arguments = call.parse_arguments()?;
    let moves = match (&*call.name, arguments.get("direction"), arguments.get("directions")) {
        (MOVE_STEP, Some(word), _) => vec![parse_step(word).ok_or_else(|| unreadable(word))?],
        (MOVE_PATH, _, Some(path)) => parse_path(path).ok_or_else(|| unreadable(path))?,
        _ => Vec::new(),
    };
    Ok(ParsedCall { arguments, moves })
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
        if parsed.moves.is_empty() {
            return Err(format!("Nothing moved: {} needs a direction.", call.name));
        }
        moves.extend(parsed.moves);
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
