//! WebSocket frames, encoded once and written to any number of sockets.

use serde::Serialize;
use tungstenite::protocol::{
    CloseFrame,
    frame::{
        Frame,
        coding::{CloseCode, Data, OpCode},
    },
};

/// One text frame of JSON for each message.
pub fn of(messages: impl IntoIterator<Item = impl Serialize>) -> Vec<u8> {
    encode(messages.into_iter().map(|message| {
        let json = serde_json::to_vec(&message).unwrap_or_default();
        Frame::message(json, OpCode::Data(Data::Text), true)
    }))
}

pub fn ping() -> Vec<u8> {
    encode([Frame::ping(Vec::new())])
}

pub fn close(code: CloseCode, reason: &str) -> Vec<u8> {
    encode([Frame::close(Some(CloseFrame { code, reason: reason.into() }))])
}

fn encode(frames: impl IntoIterator<Item = Frame>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for frame in frames {
        frame.format(&mut bytes).expect("writing to a vector cannot fail");
    }
    bytes
}
