//! While the disk hangs, only writes wait.

use serde_json::json;

use crate::support::{Api, Disk, StdioClient, Viewer, folder};

#[tokio::test]
async fn every_read_is_answered_even_in_the_room_whose_move_is_waiting() {
    let disk = Disk::new().await;
    let folder = folder();
    // `stdio` has one runtime thread, so any disk access on it would stop everything.
    let mut client = StdioClient::after(&disk.set_up(), folder.path()).await;
    let relay = Api::of(folder.path());
    let finished = relay.play_game(json!({})).await;
    relay.call("auto_path_find", json!({"room": "auto", "tick_ms": 20})).await;
    relay.call("start_game", json!({})).await;

    disk.hang(&["write", "sync", "lock"]);
    let api = relay.clone();
    let moving = tokio::spawn(async move { api.step("up").await });
    disk.until_blocked().await;
    for room in ["main", "auto", "empty"] {
        let state = client.call("get_state", json!({"room": room})).await;
        let waited = json!({"room": room, "turn": 100_000, "timeout_s": 1});
        let waited = client.call("wait_for", waited).await;
        assert_eq!(waited["timed_out"], true, "{room}");
        assert_eq!(waited["turn"], state["turn"], "{room}");
        Viewer::join(&relay, room).await.ask(json!({"type": "ping"}), "pong").await;
    }
    assert_eq!(relay.state().await["turn"], 0);
    assert_eq!(client.call("list_games", json!({})).await["games"].as_array().unwrap().len(), 3);
    client.call("review_game", json!({"game_id": finished["game_id"]})).await;
    relay.export(&finished["game_id"]).await;
    assert!(!moving.is_finished());

    disk.recover();
    assert_eq!(moving.await.unwrap()["turn"], 1);
    let turn = client.call("get_state", json!({"room": "auto"})).await["turn"].as_u64().unwrap();
    let resumed = client.call("wait_for", json!({"room": "auto", "turn": turn + 3})).await;
    assert_eq!(resumed["timed_out"], false);
}
