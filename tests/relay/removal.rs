//! What a running relay does when the operator deletes one of its games.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Relay, Viewer, folder, on_folder};

async fn delete(folder: &Path, game: &Value) {
    let game_id = game["game_id"].as_str().unwrap();
    on_folder(folder, &format!("games delete {game_id}")).await.unwrap();
}

#[tokio::test]
async fn a_rematch_plays_on_when_its_first_match_is_deleted_or_pruned() {
    for is_pruned in [false, true] {
        let folder = folder();
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let first = relay.lose_match("Ada").await;
        let room = first["room"].as_str().unwrap();
        let mut page = Viewer::join(&relay, room).await;
        page.ask(json!({"type": "rematch", "game_id": first["game_id"]}), "hosting").await;
        let seated = relay.call("join_match", json!({"room": room, "player": "Ada"})).await;
        let seat = seated["seat"].as_str().unwrap();
        assert!(seat.starts_with(first["game_id"].as_str().unwrap()));

        if is_pruned {
            on_folder(folder.path(), "games prune --keep 0 --include-ranked").await.unwrap();
        } else {
            delete(folder.path(), &first).await;
        }
        assert_eq!(relay.game_ids().await, [seated["game_id"].clone()]);
        let step = json!({"seat": seat, "direction": seated["direction"]});
        assert_eq!(relay.call("move_step", step).await["turn"], 1);

        relay.kill().await;
        let relay = Relay::in_folder(folder.path(), &[]).await;
        assert_eq!(relay.call("get_state", json!({"seat": seat})).await["turn"], 1);
    }
}

#[tokio::test]
async fn a_room_stops_showing_a_game_that_is_deleted() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let game = relay.play_game(json!({"player": "A rude name"})).await;
    let mut viewer = Viewer::join(&relay, "main").await;
    delete(folder.path(), &game).await;

    viewer.until(|room| room.game_id.is_none()).await;
    assert_eq!(relay.state().await["status"], "ready");
    assert_eq!(relay.step("up").await["turn"], 1);
}
