//! What `--log debug` shows, and what it redacts.

use serde_json::{Value, json};

use crate::support::{Relay, StdioClient, Viewer, folder};

const DEBUG: [&str; 4] = ["--log", "debug", "--log-format", "json"];

/// The values of `fields` in each line of a JSON log whose message is `message`.
fn lines(log: &str, message: &str, fields: &[&str]) -> Value {
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let pick = |line: Value| fields.iter().map(|field| line[field].clone()).collect::<Value>();
    lines.filter(|line| line["message"] == message).map(pick).collect()
}

#[tokio::test]
async fn debug_shows_calls_games_and_sockets() {
    let relay = Relay::with(&DEBUG).await;
    let mut viewer = Viewer::join(&relay, "main").await;
    Viewer::connect(&relay, "a b").await.close_code().await;
    let first = relay.step("up").await["game_id"].take();
    relay.refused("move_step", json!({"direction": "down"}), "reversal").await;
    relay.refused("get_state", json!({"room": "a b"}), "bad_room").await;
    relay.try_result("fly", json!({})).await.unwrap_err();
    let second = relay.call("start_game", json!({})).await["game_id"].take();
    relay.call("auto_path_find", json!({"stop_at_score": 10, "tick_ms": 0})).await;
    viewer.until(|room| json!(room.game_id) == second && room.position.is_over()).await;
    let ((_, log), _) = tokio::join!(relay.stop("TERM"), viewer.close_code());

    assert_eq!(
        lines(&log, "tool called", &["tool", "room", "refused", "arguments"]),
        json!([
            ["move_step", "main", null, r#"{"direction":"up"}"#],
            ["move_step", "main", "reversal", r#"{"direction":"down"}"#],
            ["get_state", null, "bad_room", r#"{"room":"a b"}"#],
            ["start_game", "main", null, "{}"],
            ["auto_path_find", "main", null, r#"{"stop_at_score":10,"tick_ms":0}"#],
        ])
    );
    assert_eq!(lines(&log, "unknown tool called", &["tool"]), json!([["fly"]]));
    assert_eq!(lines(&log, "game started", &["game_id"]), json!([[first], [second]]));
    assert_eq!(
        lines(&log, "game ended", &["game_id", "reason"]),
        json!([[first, "stopped"], [second, "target"]])
    );
    assert_eq!(lines(&log, "socket opened", &["room"]), json!([["main"]]));
    assert_eq!(lines(&log, "socket closed", &["code"]), json!([[1008], [1001]]));
}

#[tokio::test]
async fn a_follower_logs_the_calls_that_it_forwards() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut client = StdioClient::start(folder.path(), &DEBUG).await;
    client.call("start_game", json!({})).await;
    let passed = "call passed to the process with the relay";
    assert_eq!(lines(&client.close().await.1, passed, &["tool"]), json!([["start_game"]]));
    assert!(!relay.stop("TERM").await.1.contains("start_game"), "the default level is quiet");
}

#[tokio::test]
async fn no_secret_and_no_terminal_control_reaches_the_log() {
    let relay = Relay::with(&["--log", "debug", "--token", "open-sesame"]).await;
    let opened = relay.call("start_match", json!({"room": "pit", "seed": 987654321})).await;
    let player = "a\u{1b}[2J\u{9b}\nforged line";
    let seat =
        relay.call("join_match", json!({"room": "pit", "player": player})).await["seat"].take();
    let early = json!({"seat": seat, "direction": "up", "note": "ambush"});
    relay.refused("move_step", early, "not_started").await;
    let misdirected = json!({"seat": seat, "room": "a b", "direction": "up", "note": "ambush"});
    relay.refused("move_step", misdirected, "bad_room").await;
    for pasted in [&seat, &json!("open-sesame")] {
        relay.refused("get_state", json!({"room": "pit", "game_id": pasted}), "stale_game").await;
    }
    relay.call("end_game", json!({"room": "pit", "host_key": opened["host_key"]})).await;

    let (_, log) = relay.stop("TERM").await;
    assert_eq!(log.matches("tool called").count(), 7, "{log}");
    let keys = [&opened["host_key"], &seat].map(|key| key.as_str().unwrap());
    let others = ["open-sesame", "987654321", "ambush", "\u{1b}", "\u{9b}", "\nforged"];
    for secret in keys.into_iter().chain(others) {
        assert!(!log.contains(secret), "{secret:?} is in {log}");
    }
}

#[tokio::test]
async fn a_generated_token_stays_out_of_the_log_even_as_a_name() {
    let relay = Relay::with(&["--log", "debug", "--public-url", "https://snake.example"]).await;
    let token = relay.token.clone().unwrap();
    let _viewer = Viewer::join(&relay, &token).await;
    relay.call("start_game", json!({"room": token})).await;
    relay.call("end_game", json!({"room": token})).await;
    relay.try_result(&token, json!({})).await.unwrap_err();

    let (_, log) = relay.stop("TERM").await;
    assert_eq!(log.matches("=\"(hidden)\"").count(), 6, "{log}");
    assert!(!log.contains(&token), "{log}");
}
