//! Deleting or unranking one thing leaves the rest as it was.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Relay, STORE, Viewer, folder, on_folder};

async fn delete(folder: &Path, game: &Value) {
    let game_id = game["game_id"].as_str().unwrap();
    on_folder(folder, &format!("games delete {game_id}")).await.unwrap();
}

/// The last state of a rated match that `loser` opens and gives up after one turn.
async fn duel(relay: &Relay, loser: &str, winner: &str) -> Value {
    let mut host = Viewer::player(relay, "duels", loser).await;
    let host_key = host.ask(json!({"type": "start_match"}), "hosting").await["host_key"].take();
    host.ask(json!({"type": "join_match"}), "seated").await;
    let seated = relay.call("join_match", json!({"room": "duels", "player": winner})).await;
    let seat = host.ask(json!({"type": "find_seat"}), "seated").await["seat"].take();
    host.until(|room| room.seats().iter().all(|seat| seat.player.is_some())).await;
    let direction = host.room.position.snakes[0].direction;
    host.send(json!({"type": "move", "seat": seat, "turn": 1, "direction": direction})).await;
    relay
        .call("move_step", json!({"seat": seated["seat"], "direction": seated["direction"]}))
        .await;
    host.ask(json!({"type": "end", "game_id": seated["game_id"], "host_key": host_key}), "end")
        .await;
    seated
}

/// The ratings of `names`, in that order.
async fn ratings_of(relay: &Relay, names: &[&str]) -> Vec<Value> {
    let all = relay.get("/api/leaderboard").await["arena"].take();
    let find = |name| all.as_array().unwrap().iter().find(|it| it["player"]["name"] == name);
    names.iter().map(|&name| find(name).unwrap().clone()).collect()
}

#[tokio::test]
async fn the_rivals_of_an_unranked_name_keep_their_ratings_through_later_deletions() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let unrelated = duel(&relay, "Di", "Ed").await;
    for winner in ["Bo", "Cy", "Bo"] {
        duel(&relay, "Ada", winner).await;
    }
    let expected = ratings_of(&relay, &["Bo", "Cy"]).await;
    let latest = duel(&relay, "Fay", "Bo").await;

    on_folder(folder.path(), "games unrank --player Ada").await.unwrap();
    delete(folder.path(), &latest).await;
    assert_eq!(ratings_of(&relay, &["Bo", "Cy"]).await, expected);
    delete(folder.path(), &unrelated).await;
    assert_eq!(ratings_of(&relay, &["Bo", "Cy"]).await, expected);
    assert_eq!(relay.ranked("arena").await, ["Bo", "Cy"]);
}

#[tokio::test]
async fn they_do_so_too_where_schema_version_4_erased_the_name() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let unrelated = duel(&relay, "Di", "Ed").await;
    for winner in ["Bo", "Cy", "Bo"] {
        duel(&relay, "Ada", winner).await;
    }
    let expected = ratings_of(&relay, &["Bo", "Cy"]).await;
    let erase = r#"UPDATE results SET places = replace(places, '{"kind":"person","name":"Ada"}', 'null');
        DELETE FROM ratings WHERE name = 'Ada'"#;
    rusqlite::Connection::open(folder.path().join(STORE)).unwrap().execute_batch(erase).unwrap();

    delete(folder.path(), &unrelated).await;
    assert_eq!(ratings_of(&relay, &["Bo", "Cy"]).await, expected);
    assert_eq!(relay.ranked("arena").await, ["Bo", "Cy"]);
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
