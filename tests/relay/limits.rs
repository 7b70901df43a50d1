//! Each limit refuses what exceeds it, and the relay keeps serving.

use futures_util::SinkExt;
use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Api, Relay, StdioClient, Viewer, eventually, folder, http, message_of};

#[tokio::test]
async fn a_body_over_64_kib_gets_413() {
    let relay = Relay::start().await;
    let post = async |path, length: usize| {
        let body = format!(r#"{{"name":"get_state"}}{}"#, " ".repeat(length - 20));
        relay.client.post(relay.url(path)).body(body).send().await.unwrap().status()
    };
    assert_eq!(post("/tools/call", 65536).await, 200);
    for path in ["/tools/call", "/mcp", "/message"] {
        assert_eq!(post(path, 65537).await, 413, "{path}");
    }
    assert_eq!(post("/mcp", 2_000_000).await, 413);
}

#[tokio::test]
async fn a_socket_message_over_64_kib_closes_with_1009() {
    let relay = Relay::start().await;
    let mut viewer = Viewer::join(&relay, "main").await;
    let message = |length: usize| {
        Message::text(format!(r#"{{"type":"get_state"}}{}"#, " ".repeat(length - 20)))
    };
    viewer.socket.send(message(65536)).await.unwrap();
    viewer.expect("state").await;
    viewer.socket.send(message(65537)).await.unwrap();
    assert_eq!(viewer.close_code().await, 1009);
}

#[tokio::test]
async fn a_burst_of_messages_is_allowed_and_a_flood_closes_with_1008() {
    let relay = Relay::start().await;
    let mut viewer = Viewer::join(&relay, "main").await;
    for _ in 0..150 {
        viewer.send(json!({"type": "nothing"})).await;
    }
    viewer.ask(json!({"type": "get_state"}), "state").await;
    for _ in 0..3000 {
        viewer.socket.feed(Message::text(r#"{"type":"nothing"}"#)).await.unwrap();
    }
    viewer.socket.flush().await.unwrap();
    assert_eq!(viewer.close_code().await, 1008);
}

#[tokio::test]
async fn past_the_room_limit_a_new_game_is_refused_but_reads_are_served() {
    let relay = Relay::with(&["--max-rooms", "2"]).await;
    let _watcher = Viewer::join(&relay, "empty").await;
    for room in ["a", "b"] {
        relay.call("get_state", json!({"room": format!("unused-{room}")})).await;
        relay.call("start_game", json!({"room": room})).await;
    }
    let refused = relay.refused("start_game", json!({"room": "c"}), "room_limit").await;
    assert!(message_of(&refused).contains("2 live rooms"));
    relay.call("start_game", json!({"room": "a"})).await;
    assert_eq!(relay.metric("live_rooms").await, 2);
    eventually(async || relay.metric("rooms_in_memory").await == 3).await;
}

#[tokio::test]
async fn past_the_socket_limit_a_viewer_is_refused_until_another_leaves() {
    let relay = Relay::with(&["--max-sockets", "1"]).await;
    let first = Viewer::join(&relay, "main").await;
    let mut second = Viewer::connect(&relay, "main").await;
    assert!(second.next().await["message"].as_str().unwrap().contains("limit of 1 sockets"));
    assert_eq!(second.close_code().await, 1013);

    drop(first);
    eventually(async || relay.metric("sockets").await == 0).await;
    Viewer::join(&relay, "main").await;
}

#[tokio::test]
async fn unfinished_requests_and_a_storm_of_reconnects_delay_no_other_caller() {
    let relay = Relay::start().await;
    let mut stalled = Vec::new();
    let half_a_body = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99\r\n\r\n{";
    for half_a_request in ["GET / HT", half_a_body].repeat(50) {
        let mut stream = TcpStream::connect(("127.0.0.1", relay.port)).await.unwrap();
        stream.write_all(half_a_request.as_bytes()).await.unwrap();
        stalled.push(stream);
    }
    for room in 0..200 {
        drop(Viewer::connect(&relay, &room.to_string()).await);
    }
    assert_eq!(relay.step("up").await["turn"], 1);
    eventually(async || {
        relay.metric("sockets").await == 0 && relay.metric("rooms_in_memory").await == 1
    })
    .await;
}

#[tokio::test]
async fn existing_connections_play_on_when_file_descriptors_run_out() {
    let folder = folder();
    let relay = Relay::after("ulimit -n 48", folder.path()).await;
    let mut viewer = Viewer::join(&relay, "main").await;
    relay.step("up").await;
    let mut crowd = Vec::new();
    for _ in 0..100 {
        crowd.push(TcpStream::connect(("127.0.0.1", relay.port)).await.unwrap());
    }
    for _ in 0..200 {
        relay.state().await;
    }
    relay.step("right").await;
    viewer.until(|room| room.position.turn == 2).await;

    drop(crowd);
    drop(viewer);
    assert_eq!(Api { client: http(), ..relay.api.clone() }.step("down").await["turn"], 3);
    assert!(relay.stop("TERM").await.1.contains("cannot accept connections"));
}

#[tokio::test]
async fn a_line_on_stdin_that_is_not_a_request_gets_an_error_and_the_next_one_works() {
    let folder = folder();
    let mut client = StdioClient::start(folder.path(), &[]).await;
    let too_long = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{}"}}"#, "x".repeat(2 << 20));
    let params = json!({"name": "start_game"});
    let call_with_a_result =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params, "result": {}})
            .to_string();
    let lines = [
        ("hello", -32700),
        (r#"{"id": 5}"#, -32600),
        (&too_long, -32700),
        (&call_with_a_result, -32600),
    ];
    for (line, code) in lines {
        assert_eq!(client.exchange(line).await["error"]["code"], code);
    }
    assert_eq!(client.call("get_state", json!({})).await["status"], "ready");
}

#[tokio::test]
async fn a_long_bad_value_is_not_quoted_whole() {
    let folder = folder();
    let long = "x".repeat(100_000);
    let mut client = StdioClient::start(folder.path(), &[]).await;
    let requests = [
        ("tools/call", json!({"name": long})),
        ("tools/call", json!({"name": "get_state", "arguments": long})),
        ("tools/call", json!({"name": "move_step", "arguments": {"direction": long}})),
        ("tools/call", json!({"name": "app_board", "arguments": {"press": long}})),
        ("resources/read", json!({"uri": format!("snake://games/{long}")})),
    ];
    for (method, params) in requests {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let reply = client.exchange(&request.to_string()).await.to_string();
        assert!(reply.contains("xxx") && reply.len() < 5000, "{reply:.300}");
    }
}
