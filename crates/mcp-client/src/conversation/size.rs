//! Measuring a history.

use snake_llm::{Exchange, JsonObject, Message};

/// Roughly what an API's JSON adds to a message or a call.
const FRAMING_BYTES: usize = 100;
/// The length of a text that takes about as many tokens as a picture.
const PICTURE_BYTES: usize = 2000;

pub fn total_bytes(messages: &[Message]) -> usize {
    messages.iter().map(bytes).sum()
}

/// An estimate of what `message` adds to a request.
pub fn bytes(message: &Message) -> usize {
    match message {
        Message::User(text) => FRAMING_BYTES + text.len(),
        Message::Picture(_) => PICTURE_BYTES,
        Message::Exchange(exchange) => exchange_bytes(exchange),
    }
}

fn exchange_bytes(Exchange { reply, results, .. }: &Exchange) -> usize {
    let calls = reply.calls.iter().zip(results).map(|(call, result)| {
        let pictures = result.pictures.len() * PICTURE_BYTES;
        FRAMING_BYTES + call.arguments.len() + echo_bytes(&call.echo) + result.text.len() + pictures
    });
    FRAMING_BYTES + reply.text.len() + echo_bytes(&reply.echo) + calls.sum::<usize>()
}

fn echo_bytes(echo: &JsonObject) -> usize {
    echo.values().map(|value| value.to_string().len()).sum()
}

/// How many tool results of `message` hold a board.
pub fn boards(message: &Message) -> usize {
    let Message::Exchange(exchange) = message else { return 0 };
    exchange.results.iter().filter(|result| result.board_of.is_some()).count()
}

/// The number of boards or the number of pictures in the tool results, whichever is larger.
pub fn boards_or_pictures(messages: &[Message]) -> usize {
    let exchanges = messages.iter().filter(|message| matches!(message, Message::Exchange(_)));
    let pictures = exchanges.flat_map(Message::pictures).count();
    pictures.max(messages.iter().map(boards).sum())
}
