//! What a power cut leaves of the games that were reported.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Disk, JOIN_CODE, Relay, Viewer, eventually, folder, on_folder};

/// The newest game that a power cut at this moment would leave.
async fn newest_on_disk(disk: &Disk) -> Value {
    let list = on_folder(disk.after_power_cut().path(), "games list --json").await.unwrap();
    serde_json::from_str::<Value>(&list).unwrap()["games"][0].clone()
}

#[tokio::test]
async fn a_result_and_its_rating_are_on_the_disk_when_they_are_reported() {
    let disk = Disk::new().await;
    let folder = folder();
    let relay = Relay::after(&disk.set_up(), folder.path()).await;
    relay.play_game(json!({"player": "Ada"})).await;
    let after_game = disk.after_power_cut();
    relay.lose_match("Bo").await;
    let after_match = disk.after_power_cut();

    assert_eq!(Relay::in_folder(after_game.path(), &[]).await.ranked("clients").await, ["Ada"]);
    let survivor = Relay::in_folder(after_match.path(), &[]).await;
    assert_eq!(survivor.ranked("arena").await, ["greedy", "Bo"]);
}

#[tokio::test]
async fn a_key_is_on_the_disk_when_it_is_given_out() {
    let disk = Disk::new().await;
    let folder = folder();
    let set_up = format!("{} SNAKE_MCP_JOIN_CODE={JOIN_CODE}", disk.set_up());
    let relay = Relay::after(&set_up, folder.path()).await;
    let amy = relay.join("Amy").await;
    let survivor = disk.after_power_cut();

    let relay = Relay::in_folder(survivor.path(), &[]).await;
    assert_eq!(relay.bearing(Some(&amy.key)).state().await["room"], amy.room);
}

#[tokio::test]
async fn a_move_reaches_the_disk_even_if_no_write_follows_it() {
    let disk = Disk::new().await;
    let folder = folder();
    let relay = Relay::after(&disk.set_up(), folder.path()).await;
    for (turn, direction) in [(1, "up"), (2, "left")] {
        relay.step(direction).await;
        eventually(async || newest_on_disk(&disk).await["turn"] == turn).await;
    }
}

#[tokio::test]
async fn nobody_learns_of_a_result_until_it_is_flushed() {
    let disk = Disk::new().await;
    let folder = folder();
    let relay = Relay::after(&disk.set_up(), folder.path()).await;
    relay.call("start_game", json!({"player": "Ada"})).await;
    let eaten = relay.eat("main").await;
    eventually(async || newest_on_disk(&disk).await["turn"] == eaten["turn"]).await;
    let mut viewer = Viewer::join(&relay, "main").await;

    disk.hang(&["sync"]);
    let api = relay.api.clone();
    let ending = tokio::spawn(async move { api.call("end_game", json!({})).await });
    disk.until_blocked().await;
    assert_eq!(relay.state().await["status"], "running");
    assert_eq!(viewer.ask(json!({"type": "get_state"}), "state").await["status"], "running");
    assert!(relay.ranked("clients").await.is_empty());
    assert!(!ending.is_finished());

    disk.recover();
    assert_eq!(ending.await.unwrap()["status"], "over");
    viewer.expect("end").await;
    assert_eq!(relay.ranked("clients").await, ["Ada"]);
}

#[tokio::test]
async fn the_autopilots_result_is_withheld_until_it_is_flushed_too() {
    let disk = Disk::new().await;
    let folder = folder();
    let relay = Relay::after(&disk.set_up(), folder.path()).await;
    // Distant food keeps the game from ending before the disk hangs.
    relay.start_with_food_out_of_reach(json!({})).await;
    relay.call("auto_path_find", json!({"stop_at_score": 30, "tick_ms": 20})).await;
    disk.hang(&["sync"]);
    disk.until_blocked().await;
    // The game gets time to reach its target. The assertions hold whether or not it does.
    tokio::time::sleep(Duration::from_secs(2)).await;
    let mut viewer = Viewer::join(&relay, "main").await;
    assert!(!viewer.room.position.is_over());
    assert_eq!(relay.state().await["status"], "running");

    disk.recover();
    viewer.until(|room| room.position.is_over()).await;
    assert_eq!(newest_on_disk(&disk).await["end_reason"], "target");
}

#[tokio::test]
async fn a_deletion_is_on_the_disk_when_it_is_reported() {
    let disk = Disk::new().await;
    let folder = folder();
    let relay = Relay::after(&disk.set_up(), folder.path()).await;
    let game = relay.play_game(json!({})).await;
    let mut delete = disk.command("games");
    delete.args(["delete", game["game_id"].as_str().unwrap(), "--data-dir"]).arg(folder.path());
    assert!(delete.output().await.unwrap().status.success());
    assert_eq!(newest_on_disk(&disk).await, Value::Null);
}
