//! No game is ever lost.

use std::{fs, path::Path, time::Duration};

use serde_json::{Value, json};
use snake_shared::{engine::Rng, record::Record};

use crate::support::{Relay, Viewer, circling, failure_of, folder, message_of};

const STORE: &str = "games.sqlite";

async fn export(relay: &Relay, game_id: &Value) -> Record {
    let record = relay.get(&format!("/api/games/{}", game_id.as_str().unwrap())).await;
    let record: Record = serde_json::from_value(record).unwrap();
    record.verify().unwrap();
    record
}

/// `KILL_ROUNDS=100 cargo test --test relay sigkill` is the long run.
#[tokio::test]
async fn sigkill_loses_no_reported_move() {
    let rounds = std::env::var("KILL_ROUNDS").map_or(5, |rounds| rounds.parse().unwrap());
    let (folder, mut rng) = (folder(), Rng::new(1));
    let mut relay = Relay::in_folder(folder.path(), &[]).await;
    let mut total = 0;
    for _ in 0..rounds {
        let mut by_hand = relay.call("start_game", json!({"width": 40, "height": 40})).await;
        relay.call("start_game", json!({"room": "auto", "width": 40, "height": 40})).await;
        let mut by_autopilot =
            relay.call("auto_path_find", json!({"room": "auto", "tick_ms": 1})).await;
        let api = relay.api.clone();
        let play = async {
            for turn in 1.. {
                let moved =
                    api.try_result("move_step", json!({"direction": circling(turn)})).await?;
                by_hand = moved["structuredContent"].clone();
                let seen = api.try_result("get_state", json!({"room": "auto"})).await?;
                by_autopilot = seen["structuredContent"].clone();
            }
            reqwest::Result::Ok(())
        };
        let kill = async {
            tokio::time::sleep(Duration::from_micros(rng.below(200_000) as u64)).await;
            relay.kill().await;
        };
        assert!(tokio::join!(play, kill).0.is_err());

        relay = Relay::in_folder(folder.path(), &[]).await;
        assert_eq!(relay.state().await["game_id"], by_hand["game_id"]);
        for reported in [by_hand, by_autopilot] {
            let (record, turn) =
                (export(&relay, &reported["game_id"]).await, reported["turn"].as_u64().unwrap());
            let mut game = record.start.clone();
            record.turns[..turn as usize].iter().for_each(|step| step.apply(&mut game).unwrap());
            assert_eq!(json!(game.snakes[0].body), reported["snake"]);
            total += turn;
        }
    }
    println!("{rounds} kills, {total} reported moves, none lost");
}

#[tokio::test]
async fn after_a_restart_the_autopilot_goes_on_to_its_target_unasked() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay
        .call("auto_path_find", json!({"room": "solo", "stop_at_score": 100, "tick_ms": 15}))
        .await;
    let before = relay.call("wait_for", json!({"room": "solo", "turn": 3})).await;
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), &[]).await;
    let latest = async || relay.get("/api/games").await["games"][0].take();
    crate::support::eventually(async || latest().await["end_reason"] == "target").await;
    assert_eq!(
        (&latest().await["game_id"], &latest().await["score"]),
        (&before["game_id"], &json!(100))
    );
}

#[tokio::test]
async fn a_signal_finishes_the_writes_and_closes_the_sockets() {
    for signal in ["TERM", "INT"] {
        let folder = folder();
        let relay = Relay::in_folder(folder.path(), &["--log-format", "json"]).await;
        let mut viewer = Viewer::join(&relay, "main").await;
        let game_id = relay.call("auto_path_find", json!({"tick_ms": 5})).await["game_id"].take();
        viewer.until(|room| room.game.turn >= 10).await;
        let ((status, log), code) = tokio::join!(relay.stop(signal), viewer.close_code());
        assert_eq!((status.code(), code), (Some(0), 1001));
        let lines: Vec<Value> =
            log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(lines.last().unwrap()["message"], "the relay has stopped");

        let db = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
        let query = "SELECT turn FROM games WHERE game_id = ?";
        let saved: u32 = db.query_one(query, [game_id.as_str()], |row| row.get(0)).unwrap();
        assert!(saved >= viewer.room.game.turn);
    }
}

#[tokio::test]
async fn a_running_game_exports_as_moves_and_food_and_gets_its_seed_at_the_end() {
    let relay = Relay::start().await;
    relay.call("move_step", json!({"direction": "up", "note": "向上"})).await;
    let eaten = relay.eat("main").await;
    let running = export(&relay, &eaten["game_id"]).await;
    assert_eq!((running.seed, json!(running.result.turn)), (None, eaten["turn"].clone()));
    assert_eq!(running.turns[0].notes[0].text, "向上");
    assert!(running.turns.iter().all(|step| step.ms.is_some()));

    let ended = relay.call("end_game", json!({})).await;
    assert_eq!(json!(export(&relay, &ended["game_id"]).await.seed), ended["seed"]);
    assert_eq!(relay.get("/api/games/nope").await["error"]["code"], "not_found");
}

#[tokio::test]
async fn the_list_pages_through_every_game_newest_first() {
    let relay = Relay::start().await;
    let mut started = Vec::new();
    for _ in 0..5 {
        started.insert(0, relay.call("start_game", json!({})).await["game_id"].take());
    }
    let (mut listed, mut before) = (Vec::new(), String::new());
    while before != "null" {
        let page = relay.get(&format!("/api/games?limit=2&before={before}")).await;
        listed.extend(page["games"].as_array().unwrap().iter().map(|game| game["game_id"].clone()));
        before = page["next"].to_string();
    }
    assert_eq!(listed, started);
    assert_eq!(relay.get("/api/games?limit=1&limit=3").await["games"].as_array().unwrap().len(), 1);
    assert_eq!(relay.get("/api/games?limit=many").await["error"]["code"], "bad_argument");
}

#[tokio::test]
async fn a_full_disk_refuses_the_move_and_keeps_every_earlier_one() {
    let folder = folder();
    let relay = Relay::limited(folder.path(), "-f 600").await;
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
    let relay = Relay::limited(folder.path(), "-f 600").await;
    let mut viewer = Viewer::join(&relay, "main").await;
    relay.call("start_game", json!({"width": 40, "height": 40})).await;
    relay.call("auto_path_find", json!({"tick_ms": 1})).await;
    crate::support::eventually(async || {
        relay.result("get_state", json!({})).await["isError"] == true
    })
    .await;

    assert_eq!(viewer.expect("error").await["code"], "storage");
    let refused = relay.refused("get_state", json!({}), "storage").await;
    assert!(refused.get("turn").is_none(), "a move that is not saved is not reported");
}

/// Spoils a good store, and checks that it is refused for `cause` and left as it was.
async fn assert_refused(spoil: impl FnOnce(&Path), cause: &str) {
    let folder = folder();
    let path = folder.path().join(STORE);
    load_fixture(&path);
    spoil(&path);
    let spoiled = fs::read(&path).unwrap();
    for mode in ["serve", "stdio"] {
        let error =
            failure_of(&[mode, "--port=0", "--data-dir", folder.path().to_str().unwrap()]).await;
        assert!(error.contains(STORE) && error.contains(cause), "{error}");
        assert!(fs::read(&path).unwrap() == spoiled, "the file was changed");
    }
}

#[tokio::test]
async fn a_store_that_is_not_ours_to_write_is_refused_by_name_and_left_untouched() {
    let pragma = |sql| {
        move |path: &Path| rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap()
    };
    let edit = |change: fn(&mut Vec<u8>)| {
        move |path: &Path| {
            let mut bytes = fs::read(path).unwrap();
            change(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
    };
    assert_refused(pragma("PRAGMA user_version = 99"), "newer snake-mcp").await;
    assert_refused(pragma("PRAGMA application_id = 7"), "another program").await;
    assert_refused(edit(|bytes| *bytes = b"my shopping list".repeat(99)), "damaged").await;
    assert_refused(edit(|bytes| bytes.truncate(bytes.len() / 2)), "damaged").await;
    assert_refused(edit(|bytes| bytes[4096..8192].fill(0xAB)), "damaged").await;
}

fn load_fixture(path: &Path) {
    let db = rusqlite::Connection::open(path).unwrap();
    db.execute_batch(include_str!("fixtures/store-v1.sql")).unwrap();
}

/// The fixture is a dump of a store that version 1 wrote. It must open in every later release.
#[tokio::test]
async fn a_version_1_store_opens_whole() {
    let folder = folder();
    load_fixture(&folder.path().join(STORE));
    let relay = Relay::in_folder(folder.path(), &[]).await;

    let games = relay.get("/api/games").await["games"].take();
    assert_eq!(games.as_array().unwrap().len(), 5);
    for game in games.as_array().unwrap() {
        export(&relay, &game["game_id"]).await;
    }
    let rankings = relay.get("/api/leaderboard").await;
    assert_eq!(rankings["clients"][0]["player"], "小蛇");
    assert_eq!(rankings["arena"].as_array().unwrap().len(), 2);

    assert!(relay.state().await.get("driver").is_none(), "its client is long gone");
    let unfinished = relay.step("right").await;
    assert_eq!((&unfinished["turn"], &unfinished["driver"]["name"]), (&json!(2), &json!("Ada")));
    let on_autopilot = relay.call("get_state", json!({"room": "auto"})).await;
    assert_eq!(
        (&on_autopilot["autopilot"], &on_autopilot["stop_at_score"]),
        (&json!("on"), &json!(100))
    );
    let seat = include_str!("fixtures/store-v1.seat").trim();
    let resolved = relay.call("move_step", json!({"seat": seat, "direction": "up"})).await;
    assert_eq!(
        (&resolved["turn"], &resolved["snakes"][0]["note"]),
        (&json!(1), &json!("saved move"))
    );
}
