//! `--answers text`: a reply that ends in a line such as `Move: up`.
//!
//! The line is read as the tool call that it stands for, so both forms of answer are then checked
//! and scored by the same code.

use serde_json::json;
use snake_llm::{Tool, ToolCall};
use snake_shared::engine::Direction;

use super::tools::{MOVE_PATH, MOVE_STEP};

const LABELS: [&str; 2] = ["move", "移动"];

/// How to answer in place of calling `tools`.
pub fn instruction(tools: &[Tool]) -> &'static str {
    if allows_paths(tools) {
        "End your reply with a line such as \"Move: up\". The move is up, down, left or right. For \
         several steps write \"Move: up, up, left\"; they stop after eating."
    } else {
        "End your reply with a line such as \"Move: up\". The move is up, down, left or right."
    }
}

/// The call of one of `tools` that the last `Move:` in `reply` stands for.
pub fn as_call(reply: &str, tools: &[Tool]) -> Option<ToolCall> {
    let (name, arguments) = match moves_in(reply)?[..] {
        [direction] => (MOVE_STEP, json!({ "direction": direction })),
        ref path if allows_paths(tools) => (MOVE_PATH, json!({ "directions": path })),
        _ => return None,
    };
    Some(ToolCall { name: name.into(), arguments: arguments.to_string(), ..ToolCall::default() })
}

fn allows_paths(tools: &[Tool]) -> bool {
    tools.iter().any(|tool| tool.name == MOVE_PATH)
}

/// The directions after the last label. Markdown around them is ignored, and so is a remark after
/// them. An answer that hedges between two moves is no answer.
fn moves_in(reply: &str) -> Option<Vec<Direction>> {
    let reply = reply.to_lowercase().replace(['*', '_', '`'], "").replace('：', ":");
    let follows_label = |&(colon, _): &(usize, _)| {
        let before = LABELS.iter().find_map(|label| reply[..colon].trim_end().strip_suffix(label));
        before.is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    let (colon, _) = reply.rmatch_indices(':').find(follows_label)?;
    let line = reply[colon + 1..].trim_start().lines().next()?;
    let answer = line.split(['(', '（', '.', '。', '<']).next()?;
    let separates = |c: char| !c.is_alphanumeric() && c != '/';
    let words = Vec::from_iter(answer.split(separates).filter(|word| !word.is_empty()));
    let first = Direction::parse(words.first()?)?;
    let path: Option<Vec<_>> = words.iter().map(|word| Direction::parse(word)).collect();
    let hedges = words.get(1) == Some(&"or");
    (!hedges).then(|| path.unwrap_or(vec![first]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::tools;

    #[test]
    fn the_last_move_line_counts_however_it_is_dressed() {
        let cases = [
            ("Move: up", "U"),
            ("The food is left.\r\nmove:LEFT\r\n", "L"),
            ("**Move:** `Down`.", "D"),
            ("**Final move**: \"right\"", "R"),
            ("Move:\nup", "U"),
            ("<answer>Move: up</answer>", "U"),
            ("移动：向上。", "U"),
            ("Move: up\nNo, wait.\nMove: down\nGood luck!", "D"),
            ("Move: up, up -> left", "UUL"),
            ("Move: up, left (then right)", "UL"),
            ("Move: up, right is blocked", "U"),
            ("Move: up or down", ""),
            ("Move: up/down", ""),
            ("Move: up\nMove: forward", ""),
            ("Safe moves: up, left", ""),
            ("Remove: up", ""),
            ("I will go up.", ""),
            ("Move:", ""),
        ];
        for (reply, expected) in cases {
            let letters = moves_in(reply).into_iter().flatten().map(Direction::letter);
            assert_eq!(String::from_iter(letters), expected, "{reply}");
        }
    }

    #[test]
    fn a_path_is_an_answer_only_where_a_model_with_tools_could_send_one() {
        let both = [tools::move_step(), tools::move_path()];
        assert_eq!(as_call("Move: up, left", &both).unwrap().name, MOVE_PATH);
        assert!(as_call("Move: up, left", &both[..1]).is_none());
        assert_eq!(as_call("Move: up", &both[..1]).unwrap().name, MOVE_STEP);
    }
}
