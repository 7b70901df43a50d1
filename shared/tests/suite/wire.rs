//! The socket's messages, pinned by fixtures with one message a line.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use snake_shared::{
    engine::{EndReason, Seed},
    wire::{ClientMessage, Gap, Rankings, RoomState, ServerMessage, Status},
};

use crate::support::cells;

const FROM_SERVER: &str = include_str!("../fixtures/server-messages.jsonl");
const FROM_CLIENT: &str = include_str!("../fixtures/client-messages.jsonl");

fn read<T: DeserializeOwned>(message: &Value) -> T {
    serde_json::from_str(&message.to_string()).unwrap_or_else(|error| panic!("{message}: {error}"))
}

/// Each line is written back as it was, and reads the same with an unknown field in it.
fn check_pinned<T: Serialize + DeserializeOwned + PartialEq + Debug>(fixture: &str) {
    for line in fixture.lines() {
        let mut json: Value = serde_json::from_str(line).unwrap();
        let message: T = read(&json);
        assert_eq!(serde_json::to_value(&message).unwrap(), json);
        json["from_a_later_release"] = json!({"nested": [1, null]});
        assert_eq!(read::<T>(&json), message);
    }
}

/// A 6×6 game on turn 1, with the head at (4,3) and the food at (4,1).
fn room() -> RoomState {
    serde_json::from_str(FROM_SERVER.lines().next().unwrap()).unwrap()
}

#[test]
fn server_messages_are_pinned() {
    check_pinned::<ServerMessage>(FROM_SERVER);
}

#[test]
fn client_messages_are_pinned() {
    check_pinned::<ClientMessage>(FROM_CLIENT);
}

#[test]
fn rankings_are_pinned() {
    let game =
        r#"{"game_id":"g","player":"Mei","score":10,"steps":4,"started_at":1,"step_by_step":true}"#;
    let rating = r#"{"mode":"standard","player":{"kind":"bot","name":"careful"},"rating":27.5,"uncertainty":8.0,"games":3,"wins":2,"draws":0,"losses":1}"#;
    let rankings =
        format!(r#"{{"people":[{game}],"clients":[],"autopilot":[],"arena":[{rating}]}}"#);
    check_pinned::<Rankings>(&rankings);
}

#[test]
fn unknown_types_are_ignored() {
    let json = json!({"type": "fireworks", "turn": "soon"});
    assert_eq!(read::<ClientMessage>(&json), ClientMessage::Unknown);
    let mut state = room();
    assert_eq!(state.apply(&read(&json)), Ok(()));
    assert_eq!(state, room());
}

#[test]
fn clients_may_leave_out_what_is_optional() {
    for kind in ["hello", "follow", "start", "start_match", "join_match"] {
        assert_ne!(read::<ClientMessage>(&json!({"type": kind})), ClientMessage::Unknown);
    }
}

#[test]
fn steps_do_what_each_step_does() {
    let eat = json!({"moves": ["up"], "food": [{"x": 0, "y": 0}]});
    let mut batched = room();
    let mut singly = room();
    let steps = json!({"type": "steps", "turn": 2, "steps": [{"moves": ["up"]}, eat]});
    batched.apply(&read(&steps)).unwrap();
    singly.apply(&read(&json!({"type": "step", "turn": 2, "moves": ["up"]}))).unwrap();
    let step = json!({"type": "step", "turn": 3, "moves": ["up"], "food": eat["food"]});
    singly.apply(&read(&step)).unwrap();
    assert_eq!(batched, singly);
    assert_eq!((batched.position.turn, batched.position.score()), (3, 10));
    assert_eq!(batched.position.food, cells(&[(0, 0)]));
}

#[test]
fn a_message_that_does_not_follow_is_a_gap() {
    let messages = [
        json!({"type": "step", "turn": 1, "moves": ["up"]}),
        json!({"type": "step", "turn": 3, "moves": ["up"]}),
        json!({"type": "step", "turn": 2, "moves": ["left"]}),
        json!({"type": "step", "turn": 2, "moves": []}),
        json!({"type": "steps", "turn": 3, "steps": [{"moves": ["up"]}]}),
        json!({"type": "steps", "turn": u32::MAX, "steps": [{"moves": ["up"]}]}),
        json!({"type": "end", "turn": 2, "end_reason": "stopped", "seed": 1}),
    ];
    for message in messages {
        let mut state = room();
        assert_eq!(state.apply(&read(&message)), Err(Gap), "{message}");
        assert_eq!(state, room());
    }
}

#[test]
fn the_end_tells_the_seed_and_frees_the_snake() {
    let mut state = room();
    let end = json!({"type": "end", "turn": 1, "end_reason": "stopped", "seed": 9});
    state.apply(&read(&end)).unwrap();
    assert_eq!((state.status, state.position.end_reason), (Status::Over, Some(EndReason::Stopped)));
    assert_eq!((state.seed, state.control().driver.clone()), (Some(Seed::from_bits(9)), None));
}

#[test]
fn the_latest_note_stays_before_the_latest_moves_until_another_comes() {
    let mut state = RoomState::empty("main");
    let mut turns_after = |steps: u32, note: Option<&str>| {
        for _ in 0..steps {
            let turn = state.position.turn + 1;
            let direction = ["down", "left", "up", "right"][turn as usize / 2 % 4];
            let notes = Vec::from_iter(note.map(|text| json!({"snake": 0, "text": text})));
            let step = json!({"type": "step", "turn": turn, "moves": [direction], "notes": notes});
            state.apply(&read(&step)).unwrap();
        }
        Vec::from_iter(state.recent().iter().map(|recent| recent.turn))
    };
    turns_after(2, Some("first"));
    assert_eq!(turns_after(16, None), Vec::from_iter([2].into_iter().chain(7..=18)));
    assert_eq!(turns_after(1, Some("second")), Vec::from_iter(8..=19));
}
