//! Leader election: a data folder has one relay, whichever processes come and go.

use std::{net::TcpListener, path::Path, time::Duration};

use serde_json::{Value, json};
use snake_shared::engine::Rng;

use crate::support::{
    Api, Relay, StdioClient, Viewer, circling, contact, eventually, failure_of, folder, text_of,
};

fn is_free(port: u16) -> bool {
    std::net::TcpStream::connect(("127.0.0.1", port)).is_err()
}

#[tokio::test]
async fn a_second_client_joins_the_first_and_outlives_it_with_the_game_and_the_port() {
    let folder = folder();
    let mut first = StdioClient::start(folder.path(), &[]).await;
    let mut second = StdioClient::start(folder.path(), &[]).await;
    let api = Api::of(folder.path());
    let begun = first.call("move_step", json!({"direction": "up"})).await;
    assert_eq!(second.call("move_step", json!({"direction": "right"})).await["turn"], 2);

    assert!(first.close().await.0.success());
    let continued = second.call("move_step", json!({"direction": "down"})).await;
    let identity = |state: &Value| json!([state["game_id"], state["watch_url"]]);
    assert_eq!((identity(&continued), &continued["turn"]), (identity(&begun), &json!(3)));
    Viewer::join(&api, "main").await.assert_shows(&continued);

    let (status, log) = second.close().await;
    assert!(status.success() && !log.contains("WARN"), "{log}");
    assert!(is_free(api.port), "nothing is left running");
}

#[tokio::test]
async fn a_call_that_is_caught_in_a_crash_is_applied_exactly_once() {
    let mut rng = Rng::new(2);
    for _ in 0..5 {
        let folder = folder();
        let doomed = StdioClient::start(folder.path(), &[]).await;
        let mut survivor = StdioClient::start(folder.path(), &[]).await;
        survivor.call("start_game", json!({"width": 40, "height": 40})).await;
        let delay = Duration::from_micros(rng.below(50_000) as u64);
        let crash = tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            doomed.kill().await;
        });
        let mut turn = 0;
        let mut moves_since_crash = 0;
        while moves_since_crash < 3 {
            moves_since_crash += u32::from(crash.is_finished());
            turn += 1;
            assert_eq!(
                survivor.call("move_step", json!({"direction": circling(turn)})).await["turn"],
                turn
            );
        }
    }
}

/// A crash at a random moment seldom hits this case: the call is saved, but never answered.
#[tokio::test]
async fn a_retried_call_gets_its_receipt_from_the_next_relay() {
    let folder = folder();
    let mut states = Vec::new();
    for is_retry in [false, true] {
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let call = json!({
            "tool": "move_path",
            "arguments": {"directions": ["up"]},
            "caller": {"transport": "Stdio", "credential": "Operator"},
            "idempotency_key": {"call_id": "once", "is_retry": is_retry},
        });
        let contact = contact(folder.path());
        let request = || {
            let request = relay.client.post(relay.url("/peer/v1/call")).json(&call);
            request.header("snake-mcp-version", contact["version"].as_str().unwrap())
        };
        assert_eq!(request().bearer_auth("guess").send().await.unwrap().status(), 403);
        let response =
            request().bearer_auth(contact["secret"].as_str().unwrap()).send().await.unwrap();
        let state = response.json::<Value>().await.unwrap()["structured"].take();
        states.push(json!([state["turn"], state["steps_taken"]]));
        relay.kill().await;
    }
    assert_eq!(states, [json!([1, 1]), json!([1, 1])]);
}

#[tokio::test]
async fn serve_takes_over_from_stdio_and_a_second_serve_says_where_the_first_is() {
    let folder = folder();
    let mut client = StdioClient::start(folder.path(), &[]).await;
    let begun = client.call("move_step", json!({"direction": "up"})).await;

    let server = Relay::in_folder(folder.path(), &["--token", "sesame"]).await;
    let moved = client.call("move_step", json!({"direction": "right"})).await;
    assert_eq!((&moved["game_id"], &moved["turn"]), (&begun["game_id"], &json!(2)));
    assert_eq!(server.state().await, moved);

    let error =
        failure_of(&["serve", "--port=0", "--data-dir", folder.path().to_str().unwrap()]).await;
    assert!(
        error.contains(&format!(
            "already serving {} at http://localhost:{}/",
            folder.path().display(),
            server.port
        )),
        "{error}"
    );
    let (_, log) = client.close().await;
    assert!(
        log.contains("other flags") && log.contains("--token") && !log.contains("sesame"),
        "{log}"
    );
}

#[tokio::test]
async fn a_follower_that_takes_over_does_not_inherit_the_public_url() {
    let folder = folder();
    let server = Relay::in_folder(folder.path(), &["--public-url", "https://snake.example"]).await;
    let mut client = StdioClient::start(folder.path(), &[]).await;
    let api = server.api.clone();
    let status = async |name, value| {
        let request = crate::support::http().get(api.url("/healthz")).header(name, value);
        request.send().await.map(|response| response.status().as_u16()).ok()
    };
    assert_eq!(status("host", "snake.example").await, Some(200));

    server.kill().await;
    let state = client.call("get_state", json!({})).await;
    assert_eq!(state["watch_url"], format!("http://localhost:{}/", api.port));
    eventually(async || status("host", "localhost").await == Some(200)).await;
    assert_eq!(status("host", "snake.example").await, Some(403));
    for header in ["x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"] {
        assert_eq!(status(header, "203.0.113.9").await, Some(403), "{header}");
    }
}

/// Rewrites the version that the folder's leader states.
fn pose_as_version(folder: &Path, version: &str) {
    let mut contact = contact(folder);
    contact["version"] = json!(version);
    std::fs::write(folder.join("relay.json"), contact.to_string()).unwrap();
}

#[tokio::test]
async fn a_follower_of_another_version_refuses_calls_and_names_the_process_to_restart() {
    // A leader that states the crate's version without a protocol revision is the older process.
    for (leaders_version, is_leader_older) in [(env!("CARGO_PKG_VERSION"), true), ("99.0.0", false)]
    {
        let folder = folder();
        let leader = Relay::in_folder(folder.path(), &[]).await;
        leader.step("up").await;
        pose_as_version(folder.path(), leaders_version);

        let mut follower = StdioClient::start(folder.path(), &[]).await;
        let refused = follower.result("move_step", json!({"direction": "up"})).await;
        let older = if is_leader_older { leader.pid() } else { follower.pid() };
        assert_eq!(refused["structuredContent"]["error"]["code"], "unavailable");
        assert!(text_of(&refused).contains(&format!("Restart process {older},")), "{refused}");

        leader.stop("TERM").await;
        assert_eq!(follower.state_once_served().await["turn"], 1, "the follower takes over");
    }
}

#[tokio::test]
async fn the_leader_applies_no_call_from_another_version() {
    let folder = folder();
    let leader = Relay::in_folder(folder.path(), &[]).await;
    let secret = contact(folder.path())["secret"].take();
    let request = leader.client.post(leader.url("/peer/v1/call")).json(&json!({}));
    let response = request.bearer_auth(secret.as_str().unwrap()).send().await.unwrap();
    let result: Value = response.error_for_status().unwrap().json().await.unwrap();
    assert_eq!(result["is_error"], true);
    assert!(result["text"].as_str().unwrap().contains(&format!("process {}.", leader.pid())));
}

#[tokio::test]
async fn when_the_port_is_taken_stdio_finds_another_and_serve_explains() {
    let folder = folder();
    let other_program = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = other_program.local_addr().unwrap().port().to_string();
    let error = failure_of(&["--port", &port, "--data-dir", folder.path().to_str().unwrap()]).await;
    assert!(error.contains(&format!("another program is using port {port}")), "{error}");

    let mut client = StdioClient::start(folder.path(), &["--port", &port]).await;
    let api = Api::of(folder.path());
    assert_ne!(api.port.to_string(), port);
    let state = client.call("get_state", json!({})).await;
    assert_eq!(state["watch_url"], format!("http://localhost:{}/", api.port));
}
