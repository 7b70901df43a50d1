//! A port that has been shared keeps asking for its token, whichever process listens on it.

use std::{fs, path::Path};

use serde_json::json;
use tokio::net::{TcpListener, TcpStream};

use crate::support::{Api, Relay, StdioClient, Viewer, eventually, folder, on_folder};

const RECORD: &str = "shared-ports.json";

/// A tunnel to `relay`'s port. It adds no header, so its callers look like local ones.
async fn bare_proxy(relay: &Api) -> Api {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let target = relay.port;
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((mut outside, _)) = listener.accept().await {
            tokio::spawn(async move {
                let mut inside = TcpStream::connect(("127.0.0.1", target)).await?;
                tokio::io::copy_bidirectional(&mut outside, &mut inside).await
            });
        }
    });
    Api { port, ..relay.clone() }
}

/// Checks that no call without the token is ever served, even by a relay that is just starting, and
/// that a call with the token is.
async fn assert_needs_token(proxy: &Api, case: &str) {
    let stranger = Api { token: None, ..proxy.clone() };
    eventually(async || {
        let error = stranger.try_result("start_game", json!({})).await.expect_err(case);
        error.status().is_some_and(|status| status == 401)
    })
    .await;
    Viewer::join(&stranger, "main").await.refused(json!({"type": "start"}), "unauthorized").await;
    proxy.call("start_game", json!({})).await;
}

#[tokio::test]
async fn a_follower_that_takes_over_a_shared_port_asks_for_the_same_token() {
    for sharing in [["--token", "sesame"], ["--public-url", "https://snake.example"]] {
        for (signal, is_client_first) in
            [("TERM", true), ("KILL", true), ("TERM", false), ("KILL", false)]
        {
            let folder = folder();
            let start_client = async || StdioClient::start(folder.path(), &[]).await;
            let early = if is_client_first { Some(start_client().await) } else { None };
            let server = Relay::in_folder(folder.path(), &sharing).await;
            let mut client = match early {
                Some(client) => client,
                None => start_client().await,
            };
            client.call("get_state", json!({})).await;
            let proxy = bare_proxy(&server).await;
            server.stop(signal).await;
            assert_needs_token(&proxy, &format!("{sharing:?} {signal} {is_client_first}")).await;
            client.call("move_step", json!({"direction": "up"})).await;

            let _next_follower = start_client().await;
            client.kill().await;
            assert_needs_token(&proxy, "a second hand-over").await;
        }
    }
}

#[tokio::test]
async fn a_later_process_on_a_shared_port_asks_for_the_token_until_unshare_is_run() {
    let folder = folder();
    let server = Relay::in_folder(folder.path(), &["--token", "sesame"]).await;
    let proxy = bare_proxy(&server).await;
    let port = server.port.to_string();
    server.stop("TERM").await;

    let client = StdioClient::start(folder.path(), &["--port", &port]).await;
    assert_needs_token(&proxy, "a later stdio").await;
    let settings = on_folder(folder.path(), "config cursor --http").await.unwrap();
    assert!(settings.contains("Bearer sesame"), "{settings}");
    let server = Relay::in_folder(folder.path(), &["--port", &port]).await;
    assert_needs_token(&proxy, "a later serve").await;
    assert!(on_folder(folder.path(), "unshare").await.unwrap_err().contains("stop it first"));
    let (_, log) = client.close().await;
    assert!(log.contains("snake-mcp unshare") && !log.contains("sesame"), "{log}");
    server.stop("KILL").await;

    assert!(on_folder(folder.path(), "unshare").await.unwrap().contains(&port));
    let open = Relay::in_folder(folder.path(), &["--port", &port]).await;
    assert_eq!(open.token, None);
    open.step("up").await;
}

#[tokio::test]
async fn a_port_that_stdio_shared_keeps_its_token_after_a_hand_over() {
    let folder = folder();
    let shared = StdioClient::start(folder.path(), &["--token", "sesame"]).await;
    let _plain = StdioClient::start(folder.path(), &[]).await;
    let proxy = bare_proxy(&Api { token: Some("sesame".into()), ..Api::of(folder.path()) }).await;
    shared.close().await;
    assert_needs_token(&proxy, "a plain stdio").await;
}

#[tokio::test]
async fn a_follower_keeps_a_shared_port_closed_even_if_the_record_was_deleted() {
    let folder = folder();
    let server = Relay::in_folder(folder.path(), &["--public-url", "https://snake.example"]).await;
    let proxy = bare_proxy(&server).await;
    fs::remove_file(folder.path().join(RECORD)).unwrap();
    let _follower = StdioClient::start(folder.path(), &[]).await;
    server.stop("TERM").await;
    assert_needs_token(&proxy, "TERM").await;
}

async fn token_in_settings(folder: &Path, port: u16) -> bool {
    let settings = on_folder(folder, &format!("config cursor --http --port {port}")).await;
    settings.unwrap().contains("Bearer")
}

#[tokio::test]
async fn a_version_1_record_is_read_and_an_unreadable_one_stops_the_relay_from_starting() {
    let folder = folder();
    let path = folder.path().join(RECORD);
    let fixture = include_str!("fixtures/shared-ports-v1.json");
    fs::write(&path, format!("\u{feff}{}", fixture.replace('\n', "\r\n"))).unwrap();
    for (port, needs_token) in [(8080, true), (9000, true), (9001, false)] {
        assert_eq!(token_in_settings(folder.path(), port).await, needs_token, "{port}");
    }
    for (text, cause) in [(&fixture[..40], "damaged"), (&fixture.replace(": 1", ": 2"), "newer")] {
        fs::write(&path, text).unwrap();
        let error = on_folder(folder.path(), "serve --port=0").await.unwrap_err();
        assert!(error.contains(RECORD) && error.contains(cause), "{error}");
    }
}
