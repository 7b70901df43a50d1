//! The ways in which a history is shortened.

use std::collections::HashSet;

use snake_llm::Message;

use super::{exchanges_mut, size};

/// Drops every picture except those of the last exchange that has any. If no exchange has one, the
/// user's pictures are the latest, and stay.
pub fn drop_old_pictures(messages: &mut Vec<Message>) {
    let mut newest_first =
        exchanges_mut(messages).rev().filter(|exchange| exchange.pictures().next().is_some());
    if newest_first.next().is_none() {
        return;
    }
    for exchange in newest_first {
        exchange.drop_pictures();
    }
    messages.retain(|message| !matches!(message, Message::Picture(_)));
}

/// Drops every board except the latest of each room in the last exchange that has any.
pub fn drop_old_boards(messages: &mut [Message]) {
    let mut kept_rooms = HashSet::new();
    for exchange in exchanges_mut(messages).rev() {
        let is_latest = kept_rooms.is_empty();
        for result in exchange.results.iter_mut().rev() {
            let Some(room) = &result.board_of else { continue };
            let is_kept = is_latest && kept_rooms.insert(room.clone());
            if !is_kept {
                result.text = without_board(&result.text);
                result.board_of = None;
            }
        }
    }
}

/// Drops messages until the history takes at most `target_bytes`, or no more can go.
pub fn drop_old_messages(messages: &mut Vec<Message>, target_bytes: usize) {
    let mut bytes = size::total_bytes(messages);
    while bytes > target_bytes
        && let Some(index) = least_needed(messages)
    {
        bytes -= size::bytes(&messages.remove(index));
    }
    // Providers require a history to start with the user.
    messages.drain(..messages.iter().position(is_from_user).unwrap_or(0));
}

/// The message to drop next: the oldest exchange that has tool calls, or else the oldest message
/// before the user's latest request.
///
/// Two exchanges are spared by the first rule: the latest with calls, and the first after the
/// request, whose result often holds a seat key or a host key.
fn least_needed(messages: &[Message]) -> Option<usize> {
    let request = messages.iter().rposition(is_from_user).unwrap_or(0);
    let latest_calls = messages.iter().rposition(has_calls);
    let is_spared = |index| index == request + 1 || Some(index) == latest_calls;
    (0..messages.len())
        .find(|&index| has_calls(&messages[index]) && !is_spared(index))
        .or((request > 0).then_some(0))
}

fn is_from_user(message: &Message) -> bool {
    matches!(message, Message::User(_))
}

fn has_calls(message: &Message) -> bool {
    matches!(message, Message::Exchange(exchange) if !exchange.results.is_empty())
}

/// Keeps a result's lines up to the one that names the room. They hold any refusal or key, the turn
/// and the score.
fn without_board(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take_while(|line| !line.starts_with("```")).collect();
    if let Some(room_line) = lines.iter().position(|line| line.starts_with("Room ")) {
        lines.truncate(room_line + 1);
    }
    lines.push("[old board left out]");
    lines.join("\n")
}
