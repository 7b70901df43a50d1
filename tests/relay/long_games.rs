//! The longest game that a relay plays can be loaded, exported and verified.

use rusqlite::params;
use serde_json::json;
use snake_shared::{engine::Direction, record::MAX_TURNS};

use crate::support::{Relay, STORE, folder, on_folder, run, text_of};

/// The move that makes `turn` when circling a square of four cells, which a snake of three fits.
fn turning(turn: u32) -> Direction {
    [Direction::Down, Direction::Left, Direction::Up, Direction::Right][(turn as usize - 1) % 4]
}

#[tokio::test]
async fn a_game_is_stopped_at_the_limit_and_its_export_is_read_back() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let game_id = relay.call("start_game", json!({"seed": 1})).await["game_id"].take();
    relay.stop("TERM").await;

    // Playing so many turns through tools would take minutes.
    let mut db = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
    let transaction = db.transaction().unwrap();
    let mut add = transaction.prepare("INSERT INTO turns VALUES (1, ?, ?)").unwrap();
    let steps = [1, 2, 3, 4].map(|turn| json!({"moves": [turning(turn)], "ms": 100}).to_string());
    for (turn, step) in (1..MAX_TURNS).zip(steps.iter().cycle()) {
        add.execute(params![turn, step]).unwrap();
    }
    drop(add);
    transaction.execute("UPDATE games SET turn = ?", [MAX_TURNS - 1]).unwrap();
    transaction.commit().unwrap();
    drop(db);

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
