//! A disk that fills and is emptied again, simulated by a limit on the size of a process's files.

use std::time::Duration;

use rlimit::{INFINITY, Resource, prlimit};
use serde_json::json;

use crate::support::{Relay, StdioClient, Viewer, circling, eventually, folder, message_of};

fn fill_disk_of(pid: u32) {
    prlimit(pid.cast_signed(), Resource::FSIZE, Some((0, INFINITY)), None).unwrap();
}

fn empty_disk_of(pid: u32) {
    prlimit(pid.cast_signed(), Resource::FSIZE, Some((INFINITY, INFINITY)), None).unwrap();
}

#[tokio::test]
async fn a_full_disk_refuses_the_move_and_keeps_every_earlier_one() {
    let folder = folder();
    let relay = Relay::after("ulimit -f 600", folder.path()).await;
    let mut last = relay.call("start_game", json!({"width": 40, "height": 40})).await;
    for turn in 1..500 {
        let result = relay.result("move_step", json!({"direction": circling(turn)})).await;
        if result["isError"] == true {
            break;
        }
        last = result["structuredContent"].clone();
    }
    let next = json!({"direction": circling(last["turn"].as_u64().unwrap() + 1)});
    let refused = relay.refused("move_step", next.clone(), "storage").await;
    assert!(message_of(&refused).contains("full"), "{refused}");
    assert_eq!(refused["turn"], last["turn"]);
    assert_eq!(relay.metric("steps_total").await, last["turn"]);
    assert_eq!(relay.get("/healthz").await["status"], "failing");
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), &[]).await;
    assert_eq!(relay.state().await["board"], last["board"]);
    relay.call("move_step", next).await;
}

#[tokio::test]
async fn on_a_full_disk_the_autopilot_halts_and_says_why() {
    let folder = folder();
    let relay = Relay::after("ulimit -f 600", folder.path()).await;
    let mut viewer = Viewer::join(&relay, "main").await;
    relay.call("start_game", json!({"width": 40, "height": 40})).await;
    relay.call("auto_path_find", json!({"tick_ms": 1})).await;
    eventually(async || relay.result("get_state", json!({})).await["isError"] == true).await;

    assert_eq!(viewer.expect("error").await["code"], "storage");
    let refused = relay.refused("get_state", json!({}), "storage").await;
    assert!(refused.get("turn").is_none(), "a move that is not saved is not reported");
}

#[tokio::test]
async fn a_match_waits_for_the_disk_and_nobody_loses_a_turn() {
    let relay = Relay::start().await;
    let setup = json!({"room": "main", "bots": ["greedy"], "turn_timeout_s": 2});
    relay.call("start_match", setup).await;
    let seat = relay.call("join_match", json!({"player": "Ada"})).await["seat"].take();
    let up = json!({"seat": seat, "direction": "up"});
    fill_disk_of(relay.pid());
    relay.refused("move_step", up.clone(), "storage").await;

    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(relay.refused("move_step", up.clone(), "storage").await["turn"], 0);
    empty_disk_of(relay.pid());
    eventually(async || relay.get("/healthz").await["status"] == "ok").await;
    assert_eq!(relay.state().await["turn"], 0, "the turn's time begins again");
    let moved = relay.call("move_step", up).await;
    assert_eq!(
        json!([moved["turn"], moved["direction"], moved["missed_turns"]]),
        json!([1, "up", null])
    );
}

#[tokio::test]
async fn a_move_that_was_saved_before_the_disk_filled_is_reported_as_saved() {
    let relay = Relay::start().await;
    relay.call("start_match", json!({"room": "main", "turn_timeout_s": 3})).await;
    let seat = relay.call("join_match", json!({"player": "Ada"})).await["seat"].take();
    relay.call("join_match", json!({"player": "Silent"})).await;
    let moving = relay.refused("move_step", json!({"seat": seat, "direction": "up"}), "storage");
    let filling = async {
        eventually(async || relay.state().await["snakes"][0]["thinking"] == false).await;
        fill_disk_of(relay.pid());
    };
    let (refused, ()) = tokio::join!(moving, filling);
    assert!(message_of(&refused).contains("move for turn 1 was saved"), "{refused}");

    empty_disk_of(relay.pid());
    let resolved = relay.call("wait_for", json!({"seat": seat})).await;
    assert_eq!(json!([resolved["turn"], resolved["direction"]]), json!([1, "up"]));
}

#[tokio::test]
async fn the_autopilot_and_the_health_check_recover_without_a_request() {
    let relay = Relay::start().await;
    let mut viewer = Viewer::join(&relay, "main").await;
    let game_id = relay.call("auto_path_find", json!({"tick_ms": 10})).await["game_id"].take();
    fill_disk_of(relay.pid());
    assert_eq!(viewer.expect("error").await["code"], "storage");
    let halted_on = viewer.room.position.turn;

    empty_disk_of(relay.pid());
    viewer.until(|room| room.position.turn > halted_on + 5).await;
    assert_eq!(relay.get("/healthz").await["status"], "ok");
    assert!(relay.export(&game_id).await.result.turn > halted_on + 5);
}

#[tokio::test]
async fn a_client_that_takes_over_on_a_full_disk_stays_up_and_says_why() {
    let folder = folder();
    let first = StdioClient::start(folder.path(), &[]).await;
    let mut second = StdioClient::start(folder.path(), &[]).await;
    let before = second.call("move_step", json!({"direction": "up"})).await;
    fill_disk_of(second.pid());
    first.close().await;
    assert!(second.refusal("storage").await.contains("full"));

    empty_disk_of(second.pid());
    let after = second.state_once_served().await;
    assert_eq!((&after["board"], &after["watch_url"]), (&before["board"], &before["watch_url"]));
}

#[tokio::test]
async fn a_client_that_starts_on_a_full_disk_stays_up_and_says_why() {
    let folder = folder();
    let mut client = StdioClient::after("ulimit -S -f 0", folder.path()).await;
    assert!(client.refusal("storage").await.contains("full"));
    empty_disk_of(client.pid());
    client.state_once_served().await;
    assert_eq!(client.call("move_step", json!({"direction": "up"})).await["turn"], 1);
}
