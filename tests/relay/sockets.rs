//! A room's socket, for viewers and for pages that drive.

use futures_util::SinkExt;
use serde_json::json;
use snake_shared::wire::{PlayerKind, Status};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Relay, Viewer, circling};

#[tokio::test]
async fn early_and_late_viewers_see_the_same_game_and_other_rooms_see_none_of_it() {
    let relay = Relay::start().await;
    let mut early = Viewer::join(&relay, "main").await;
    let mut elsewhere = Viewer::join(&relay, "other").await;
    relay.call("start_game", json!({"seed": 1})).await;
    relay.step("up").await;
    assert_eq!(early.expect("step").await["moves"], json!(["up"]));
    relay.step("right").await;
    assert_eq!(early.expect("step").await, json!({"type": "step", "turn": 2, "moves": ["right"]}));

    relay.eat("main").await;
    let mut late = Viewer::join(&relay, "MAIN").await;
    late.assert_shows(&relay.state().await);
    relay.eat("main").await;
    let ended = relay.call("end_game", json!({})).await;
    assert_eq!(ended["viewers"], 2);
    for viewer in [&mut early, &mut late] {
        assert_eq!(viewer.expect("end").await["seed"], 1);
        viewer.assert_shows(&ended);
    }
    let (_, before_the_end) = early.heard.split_last().unwrap();
    assert!(before_the_end.iter().all(|message| message.get("seed").is_none()));

    elsewhere.ask(json!({"type": "get_state"}), "state").await;
    assert_eq!((elsewhere.heard.len(), elsewhere.room.status), (2, Status::Ready));
}

#[tokio::test]
async fn viewers_are_told_how_many_there_are() {
    let relay = Relay::start().await;
    let mut first = Viewer::join(&relay, "main").await;
    let second = Viewer::join(&relay, "main").await;
    assert_eq!((first.room.viewers, second.room.viewers), (1, 2));
    first.until(|room| room.viewers == 2).await;
    drop(second);
    first.until(|room| room.viewers == 1).await;
}

#[tokio::test]
async fn a_page_takes_the_snake_from_an_active_driver_only_with_take_over() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "Mei").await;
    let game_id = relay.step("up").await["game_id"].take();
    page.until(|room| room.position.turn == 1).await;
    page.refused(page.step_message("right"), "not_driver").await;
    page.refused(json!({"type": "start"}), "not_driver").await;

    page.ask(json!({"type": "take_over", "game_id": game_id}), "control").await;
    page.step("right").await;
    let state = relay.state().await;
    assert_eq!(state["driver"], json!({"kind": "person", "name": "Mei"}));
    page.assert_shows(&state);

    relay.step("down").await;
    page.until(|room| room.position.turn == 3).await;
    assert_eq!(page.room.control().driver.as_ref().unwrap().kind, PlayerKind::Client);
}

#[tokio::test]
async fn when_the_driving_page_closes_another_page_can_step() {
    let relay = Relay::start().await;
    let mut driver = Viewer::player(&relay, "main", "Mei").await;
    driver.ask(json!({"type": "start", "width": 10, "height": 12}), "start").await;
    let mut successor = Viewer::player(&relay, "main", "Bo").await;
    successor.refused(successor.step_message("up"), "not_driver").await;

    drop(driver);
    successor.until(|room| room.control().driver.is_none()).await;
    successor.step("up").await;
    assert_eq!(relay.state().await["driver"]["name"], "Bo");
}

#[tokio::test]
async fn a_bad_message_is_named_and_harms_neither_the_game_nor_the_socket() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "Mei").await;
    let id = page.ask(json!({"type": "start"}), "start").await["game_id"].take();
    let before = relay.state().await;
    let step =
        |id: &_, turn, to| json!({"type": "step", "game_id": id, "turn": turn, "direction": to});
    let cases = [
        (json!("hello"), "bad_message"),
        (json!({"turn": 1}), "bad_message"),
        (step(&id, 1, "forward"), "bad_message"),
        (step(&id, 1, "left"), "reversal"),
        (step(&id, 0, "up"), "wrong_turn"),
        (step(&id, 2, "up"), "wrong_turn"),
        (step(&json!("other"), 1, "up"), "stale_game"),
        (json!({"type": "start", "width": 41}), "bad_argument"),
        (json!({"type": "add_bot", "bot": "greedy"}), "no_match"),
    ];
    for (message, code) in cases {
        page.refused(message, code).await;
    }
    page.socket.send(Message::binary(vec![1, 2])).await.unwrap();
    assert_eq!(page.expect("error").await["code"], "bad_message");
    page.send(json!({"type": "from_the_future", "x": 1})).await;
    page.ask(json!({"type": "get_state", "extra": true}), "state").await;
    assert_eq!(relay.state().await, before);
}

#[tokio::test]
async fn a_bad_room_is_refused_on_the_socket() {
    let relay = Relay::start().await;
    let mut viewer = Viewer::connect(&relay, "no spaces").await;
    assert_eq!(viewer.next().await["code"], "bad_room");
    assert_eq!(viewer.close_code().await, 1008);
}

#[tokio::test]
async fn a_viewer_that_stops_reading_delays_nobody_and_then_gets_the_whole_state() {
    let relay = Relay::start().await;
    let mut stalled = Viewer::join(&relay, "main").await;
    let mut reading = Viewer::join(&relay, "main").await;
    relay.call("start_game", json!({"width": 40, "height": 40})).await;
    // These steps come to about 450 KB, more than the kernel and the relay buffer for one viewer.
    for turn in 1..=300 {
        relay
            .call("move_step", json!({"direction": circling(turn), "note": "想".repeat(500)}))
            .await;
        reading.until(|room| u64::from(room.position.turn) == turn).await;
    }
    assert_eq!(reading.heard.iter().filter(|message| message["type"] == "state").count(), 1);

    stalled.expect("state").await;
    stalled.assert_shows(&relay.state().await);
    relay.step(circling(301)).await;
    stalled.until(|room| room.position.turn == 301).await;
}
