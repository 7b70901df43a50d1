//! Stopping and suspending a relay's process.

use serde_json::{Value, json};

use crate::support::{Relay, STORE, StdioClient, Viewer, folder, on_folder, send_signal};

#[tokio::test]
async fn a_signal_finishes_the_writes_and_closes_the_sockets() {
    // Outside Linux a process without a terminal counts as being under `nohup`, and ignores SIGHUP.
    let hang_up = cfg!(target_os = "linux").then_some("HUP");
    for signal in ["TERM", "INT"].into_iter().chain(hang_up) {
        let folder = folder();
        let relay = Relay::in_folder(folder.path(), &["--log-format", "json"]).await;
        let mut viewer = Viewer::join(&relay, "main").await;
        let game_id = relay.call("auto_path_find", json!({"tick_ms": 5})).await["game_id"].take();
        viewer.until(|room| room.position.turn >= 10).await;
        let ((status, log), code) = tokio::join!(relay.stop(signal), viewer.close_code());
        assert_eq!((status.code(), code), (Some(0), 1001));
        let lines: Vec<Value> =
            log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(lines.last().unwrap()["message"], "the relay has stopped");

        // Without its write-ahead log, the copy has only what the relay checkpointed on stopping.
        let copy = folder.path().join("the file alone");
        std::fs::copy(folder.path().join(STORE), &copy).unwrap();
        let db = rusqlite::Connection::open(copy).unwrap();
        let query = "SELECT turn FROM games WHERE game_id = ?";
        let saved: u32 = db.query_one(query, [game_id.as_str()], |row| row.get(0)).unwrap();
        assert!(saved >= viewer.room.position.turn);
    }
}

#[tokio::test]
async fn under_nohup_a_closed_terminal_stops_nothing() {
    let folder = folder();
    let relay = Relay::after("trap '' HUP", folder.path()).await;
    send_signal(relay.pid(), "HUP").await;
    relay.call("auto_path_find", json!({"tick_ms": 20})).await;
    assert_eq!(relay.call("wait_for", json!({"turn": 10})).await["timed_out"], false);
}

#[tokio::test]
async fn errors_name_a_suspended_leader_and_play_goes_on_when_it_resumes() {
    let folder = folder();
    let leader = StdioClient::start(folder.path(), &[]).await;
    let mut follower = StdioClient::start(folder.path(), &[]).await;
    follower.call("move_step", json!({"direction": "up"})).await;
    send_signal(leader.pid(), "STOP").await;

    let process = format!("process {} ", leader.pid());
    let message = follower.refusal("unavailable").await;
    assert!(message.contains(&process) && message.contains("Ctrl-Z"), "{message}");
    let (serve, moved) = tokio::join!(
        on_folder(folder.path(), "serve --port=0"),
        follower.result("move_step", json!({"direction": "right"}))
    );
    assert!(serve.unwrap_err().contains(&process));
    assert_eq!(moved["structuredContent"]["error"]["message"], message);

    send_signal(leader.pid(), "CONT").await;
    assert_eq!(follower.state_once_served().await["turn"], 1, "the second call was never sent");
}
