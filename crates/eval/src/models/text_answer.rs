//! `--answers text`: a reply that ends in a line such as `Move: up`.
//!
//! The line is read as the tool call that it stands for, so both forms of answer are then checked
//! and scored by the same code.

use serde_json::json;
use snake_llm::{Reply, Tool, ToolCall};
use snake_shared::engine::Direction;

use super::tools::{MOVE_PATH, MOVE_STEP};

const LABELS: [&str; 2] = ["move", "移动"];
/// The words before a label that still make its line an answer, and not a remark about a move.
const ANSWER_PREFIXES: [&str; 7] = ["", "final", "my", "next", "my final", "answer", "最终"];
/// What follows a direction that is only one of two.
const HEDGES: [&str; 4] = ["or ", "and/or", "/", "或"];
/// The tags around reasoning that a server has left in the text.
const THINKING_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("[think]", "[/think]")];
/// Markdown, JSON and LaTeX that models put around an answer.
const MARKUP: [&str; 11] =
    [r"\boxed", r"\textbf", r"\text", "*", "_", "`", "$", "\"", "'", "{", "}"];

/// How to answer in place of calling `tools`.
pub fn instruction(tools: &[Tool]) -> &'static str {
    if allows_paths(tools) {
        "End your reply with a line such as \"Move: up\". The move is up, down, left or right. For \
         several steps write \"Move: up, up, left\"; they stop after eating."
    } else {
        "End your reply with a line such as \"Move: up\". The move is up, down, left or right."
    }
}

/// The call of one of `tools` that the answer in `reply` stands for.
pub fn as_call(reply: &Reply, tools: &[Tool]) -> Option<ToolCall> {
    // A move in a reply that was cut off may be one that the model was only weighing.
    if reply.is_truncated || (reply.is_unconfirmed && !ends_in_bare_answer(&reply.text)) {
        return None;
    }
    let (name, arguments) = match moves_in(&reply.text)?[..] {
        [direction] => (MOVE_STEP, json!({ "direction": direction })),
        ref path if allows_paths(tools) => (MOVE_PATH, json!({ "directions": path })),
        _ => return None,
    };
    Some(ToolCall { name: name.into(), arguments: arguments.to_string(), ..ToolCall::default() })
}

fn allows_paths(tools: &[Tool]) -> bool {
    tools.iter().any(|tool| tool.name == MOVE_PATH)
}

/// Whether the last line has the label, directions and no other word.
fn ends_in_bare_answer(reply: &str) -> bool {
    let line = reply.trim_end().lines().last().unwrap_or_default().to_lowercase();
    let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| LABELS.contains(&word))
        && words.all(|word| Direction::parse(word).is_some())
}

/// The directions of the last line that begins with the label, or else of the last label anywhere.
fn moves_in(reply: &str) -> Option<Vec<Direction>> {
    let reply = reply.to_lowercase().replace('：', ":");
    let reply = without_thinking(&reply).to_owned();
    let reply = MARKUP.iter().fold(reply, |text, markup| text.replace(markup, " "));
    // Each candidate is the text of its line before the label, and all the text after the colon.
    let candidates = reply.rmatch_indices(':').filter_map(|(colon, _)| {
        let before =
            LABELS.iter().find_map(|label| reply[..colon].trim_end().strip_suffix(label))?;
        let is_whole_word = !before.ends_with(|c: char| c.is_ascii_alphabetic());
        is_whole_word.then_some((before.rsplit('\n').next()?, &reply[colon + 1..]))
    });
    let begins_line = |(before, _): &(&str, &str)| {
        ANSWER_PREFIXES.contains(&before.trim_matches(|c: char| !c.is_alphabetic()))
    };
    let (_, answer) = candidates.clone().find(begins_line).or_else(|| candidates.clone().next())?;
    directions_in(answer.trim_start().lines().next()?)
}

fn without_thinking(mut reply: &str) -> &str {
    for (opening, closing) in THINKING_TAGS {
        reply = reply.rsplit_once(closing).map_or(reply, |(_, after)| after);
        reply = reply.split_once(opening).map_or(reply, |(before, _)| before);
    }
    reply
}

/// A list of directions, or one direction before a remark. Hedging between two is no answer.
fn directions_in(line: &str) -> Option<Vec<Direction>> {
    let answer = line.split(['(', '（', '.', '。', '<']).next()?;
    // Chinese that follows an English word has no space before it.
    let is_english = answer.starts_with(|c: char| c.is_ascii_alphabetic());
    let separates = |c: char| c != '/' && (!c.is_alphanumeric() || (is_english && !c.is_ascii()));
    let words = answer.split(separates).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.skip_while(|&word| word == "go"));
    let first = Direction::parse(words.first()?)?;
    let path: Option<Vec<_>> = words.iter().map(|word| Direction::parse(word)).collect();
    let rest = line.split_once(words[0])?.1.trim_start_matches([' ', ',', '，', '(', '（']);
    let hedges = HEDGES.iter().any(|hedge| rest.starts_with(hedge));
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
            ("I go up. Move: go up", "U"),
            ("Move: left\nMy move: up", "U"),
            ("Move: left\nWhy not the other move: up is a trap.", "L"),
            ("Move: up\n\nWhy this move: it is free.", "U"),
            ("Move: left\nAlternative move: up", "L"),
            (r"$$\text{Move: } \boxed{\text{left}}$$", "L"),
            ("```json\n{\"move\": \"left\"}\n```", "L"),
            ("Move: left因为安全", "L"),
            ("<think>Move: up</think>Move: down", "D"),
            ("<think>Move: up seems fine</think>\nI go left.", ""),
            ("[THINK]Move: up seems fine, but", ""),
            ("Move: up or down", ""),
            ("Move: up/down", ""),
            ("Move: up / down", ""),
            ("Move: up (or down)", ""),
            ("Move: up and/or left", ""),
            ("移动：上 或 下", ""),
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
        let reply = |text: &str| Reply { text: text.into(), ..Reply::default() };
        assert_eq!(as_call(&reply("Move: up, left"), &both).unwrap().name, MOVE_PATH);
        assert!(as_call(&reply("Move: up, left"), &both[..1]).is_none());
        assert_eq!(as_call(&reply("Move: up"), &both[..1]).unwrap().name, MOVE_STEP);
    }

    #[test]
    fn a_reply_that_never_ended_counts_only_if_it_looks_complete() {
        let cases = [
            ("The food is above.\n**Move:** up\n", true),
            ("One option is Move: up, but that enters a tr", false),
            ("Move: up\nNo, that is a tr", false),
        ];
        for (text, is_answer) in cases {
            let reply = Reply { text: text.into(), is_unconfirmed: true, ..Reply::default() };
            assert_eq!(as_call(&reply, &[tools::move_step()]).is_some(), is_answer, "{text}");
        }
    }
}
