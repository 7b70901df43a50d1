//! The longest game that a relay plays can be loaded, exported and verified, and delays no tool.

use std::{fs, path::Path};

use rusqlite::params;
use serde_json::{Value, json};
use snake_shared::{engine::Direction, record::MAX_TURNS};
use tokio::task::JoinSet;

use crate::support::{BINARY, Relay, STORE, folder, isolated, on_folder, run, text_of};

/// The move that leads to `turn` when a snake of three segments circles a square of four cells.
fn turning(turn: u32) -> Direction {
    [Direction::Down, Direction::Left, Direction::Up, Direction::Right][(turn as usize - 1) % 4]
}

/// Gives `folder` a store with one running game of `turns` turns, and returns that game's id.
async fn store_long_game(folder: &Path, turns: u32) -> Value {
    let relay = Relay::in_folder(folder, &[]).await;
    let game_id = relay.call("start_game", json!({"seed": 1})).await["game_id"].take();
    relay.stop("TERM").await;

    // Playing so many turns through tools would take minutes.
    let mut db = rusqlite::Connection::open(folder.join(STORE)).unwrap();
    let transaction = db.transaction().unwrap();
    let mut add = transaction.prepare("INSERT INTO turns VALUES (1, ?, ?)").unwrap();
    let steps = [1, 2, 3, 4].map(|turn| json!({"moves": [turning(turn)], "ms": 100}).to_string());
    for (turn, step) in (1..=turns).zip(steps.iter().cycle()) {
        add.execute(params![turn, step]).unwrap();
    }
    drop(add);
    transaction.execute("UPDATE games SET turn = ?", [turns]).unwrap();
    transaction.commit().unwrap();
    game_id
}

#[tokio::test]
async fn a_game_is_stopped_at_the_limit_and_its_export_is_read_back() {
    let folder = folder();
    let game_id = store_long_game(folder.path(), MAX_TURNS - 1).await;
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let last = relay.result("move_step", json!({"direction": turning(MAX_TURNS)})).await;
    assert_eq!(last["structuredContent"]["end_reason"], "stopped", "{last}");
    assert!(text_of(&last).contains("limit of a saved game"), "{last}");

    let file = folder.path().join("long.json");
    let export = format!("games export {} -o {}", game_id.as_str().unwrap(), file.display());
    on_folder(folder.path(), &export).await.unwrap();
    let verdict = run(&["verify", file.to_str().unwrap()]).await;
    assert!(String::from_utf8(verdict.stdout).unwrap().contains("1000000 turns"));
}

#[tokio::test]
async fn tools_do_not_queue_behind_viewers_who_open_a_long_replay() {
    const VIEWERS: usize = 30;
    let folder = folder();
    let long_game = store_long_game(folder.path(), 100_000).await;
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let short_game = relay.play_game(json!({})).await;

    let url = relay.url(&format!("/api/games/{}", long_game.as_str().unwrap()));
    let mut viewers: JoinSet<_> = (0..VIEWERS).map(|_| relay.client.get(&url).send()).collect();
    viewers.join_next().await;
    relay.call("list_games", json!({})).await;
    relay.call("review_game", json!({"game_id": short_game["game_id"]})).await;
    relay.call("start_game", json!({"from_game": short_game["game_id"]})).await;
    while viewers.try_join_next().is_some() {}
    assert!(viewers.len() > VIEWERS / 2, "only {} viewers were still waiting", viewers.len());
}

#[tokio::test]
async fn a_file_of_ten_million_turns_is_rejected_within_half_a_gigabyte() {
    let folder = folder();
    let file = folder.path().join("huge.json");
    let export = include_str!("../../shared/tests/fixtures/classic-v1.json");
    let turns = format!(r#""turns":[{}"#, r#"{"moves":["up"]},"#.repeat(10_000_000));
    fs::write(&file, export.replacen(r#""turns":["#, &turns, 1)).unwrap();
    for subcommand in ["verify", "review"] {
        let mut shell = isolated("sh");
        shell.args(["-c", r#"ulimit -d 500000; exec "$0" "$@""#, BINARY, subcommand]).arg(&file);
        let error = String::from_utf8(shell.output().await.unwrap().stderr).unwrap();
        assert!(error.contains("a game has at most 1000000 turns"), "{error}");
    }
}
