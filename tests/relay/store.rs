//! The store inside a running relay: crashes, other writers, file permissions and the HTTP routes.

use std::{fs, time::Duration};

use serde_json::json;
use snake_shared::engine::Rng;

use crate::support::{
    Api, Relay, STORE, StdioClient, circling, eventually, failure_of, folder, version_1_store,
};

/// `KILL_ROUNDS=100 cargo test --test relay sigkill` is the long run.
#[tokio::test]
async fn sigkill_loses_no_reported_move() {
    let rounds = std::env::var("KILL_ROUNDS").map_or(5, |rounds| rounds.parse().unwrap());
    let folder = folder();
    let mut rng = Rng::new(1);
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
            let record = relay.export(&reported["game_id"]).await;
            let turn = reported["turn"].as_u64().unwrap();
            let mut game = record.start.clone();
            record.turns[..turn as usize].iter().for_each(|step| step.apply(&mut game).unwrap());
            assert_eq!(json!(game.snakes[0].body), reported["snake"]);
            total += turn;
        }
    }
    println!("{rounds} kills, {total} reported moves, none lost");
}

#[tokio::test]
async fn a_move_waits_for_another_writer_while_the_relay_goes_on_answering() {
    let folder = folder();
    // `stdio` runs on one thread, so a move that blocked it would stall every other call.
    let mut client = StdioClient::start(folder.path(), &[]).await;
    client.call("move_step", json!({"direction": circling(1)})).await;
    let other = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();

    let api = Api::of(folder.path());
    let release = async {
        for _ in 0..20 {
            assert_eq!(api.call("get_state", json!({"room": "other"})).await["status"], "ready");
        }
        other.execute_batch("COMMIT").unwrap();
    };
    let moved = client.call("move_step", json!({"direction": circling(2)}));
    assert_eq!(tokio::join!(moved, release).0["turn"], 2);
}

#[tokio::test]
async fn the_write_ahead_log_stays_bounded_under_single_moves() {
    let folder = folder();
    let mut client = StdioClient::start(folder.path(), &[]).await;
    client.call("start_game", json!({"seed": 1})).await;
    for turn in 1..=1500 {
        client.call("move_step", json!({"direction": circling(turn), "view": "brief"})).await;
    }
    // Each move adds two pages of 4 KiB, and SQLite checkpoints the log at 1,000 pages.
    let log = fs::metadata(folder.path().join("games.sqlite-wal")).unwrap().len();
    assert!(log < 2000 * 4096, "{log} bytes");
}

#[tokio::test]
async fn after_a_restart_the_autopilot_resumes_by_itself_and_reaches_its_target() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay
        .call("auto_path_find", json!({"room": "solo", "stop_at_score": 100, "tick_ms": 15}))
        .await;
    let before = relay.call("wait_for", json!({"room": "solo", "turn": 3})).await;
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), &[]).await;
    let latest = async || relay.get("/api/games").await["games"][0].take();
    eventually(async || latest().await["end_reason"] == "target").await;
    assert_eq!(
        (&latest().await["game_id"], &latest().await["score"]),
        (&before["game_id"], &json!(100))
    );
}

#[tokio::test]
async fn a_running_game_exports_as_moves_and_food_and_gets_its_seed_at_the_end() {
    let relay = Relay::start().await;
    relay.call("move_step", json!({"direction": "up", "note": "向上"})).await;
    let eaten = relay.eat("main").await;
    let running = relay.export(&eaten["game_id"]).await;
    assert_eq!((running.seed, json!(running.result.turn)), (None, eaten["turn"].clone()));
    assert_eq!(running.turns[0].notes[0].text, "向上");
    assert!(running.turns.iter().all(|step| step.ms.is_some()));

    let ended = relay.call("end_game", json!({})).await;
    assert_eq!(json!(relay.export(&ended["game_id"]).await.seed), ended["seed"]);
    assert_eq!(relay.get("/api/games/nope").await["error"]["code"], "not_found");
}

#[tokio::test]
async fn the_list_pages_through_every_game_newest_first() {
    let relay = Relay::start().await;
    let mut started = Vec::new();
    for _ in 0..5 {
        started.insert(0, relay.call("start_game", json!({})).await["game_id"].take());
    }
    let mut listed = Vec::new();
    let mut before = String::new();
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
async fn neither_serve_nor_stdio_starts_on_an_unusable_store_or_changes_it() {
    let folder = folder();
    let path = folder.path().join(STORE);
    version_1_store(folder.path()).execute_batch("PRAGMA user_version = 99").unwrap();
    let before = fs::read(&path).unwrap();
    for mode in ["serve", "stdio"] {
        let error =
            failure_of(&[mode, "--port=0", "--data-dir", folder.path().to_str().unwrap()]).await;
        assert!(error.contains(STORE) && error.contains("newer snake-mcp"), "{error}");
        assert!(fs::read(&path).unwrap() == before, "the file was changed");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_owner_can_read_the_data_files_even_in_a_world_readable_folder() {
    use std::os::unix::fs::PermissionsExt;
    for is_upgrade in [false, true] {
        let folder = folder();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        if is_upgrade {
            version_1_store(folder.path());
            let open = fs::Permissions::from_mode(0o644);
            fs::set_permissions(folder.path().join(STORE), open).unwrap();
        }
        let relay = Relay::after("umask 022; export SNAKE_MCP_TOKEN=sesame", folder.path()).await;
        relay.call("start_game", json!({})).await;
        let files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(Result::unwrap).collect();
        assert!(files.iter().any(|file| file.file_name() == "games.sqlite-wal"));
        for file in files {
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{file:?}");
        }
    }
}
