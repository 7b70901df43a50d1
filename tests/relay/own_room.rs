//! The default room that a client sets with `--room` or `?room=`.

use serde_json::{Value, json};

use crate::support::{Api, Relay, StdioClient, accepted, folder, http, on_folder};

#[tokio::test]
async fn a_call_without_a_room_uses_the_clients_default_room_even_when_forwarded() {
    let folder = folder();
    let mut ada = StdioClient::start(folder.path(), &["--room", "Ada"]).await;
    let mut bo = StdioClient::start(folder.path(), &["--room", "-小波"]).await;
    for (client, room) in [(&mut ada, "ada"), (&mut bo, "-小波")] {
        assert_eq!(client.call("start_game", json!({})).await["room"], room);
        let game_id = client.call("end_game", json!({})).await["game_id"].take();
        assert_eq!(client.call("review_game", json!({})).await["game_id"], game_id);
        assert_eq!(client.call("start_match", json!({})).await["room"], room);
        assert_eq!(client.call("get_state", json!({"room": "main"})).await["status"], "ready");
        let board = client.call("app_board", json!({})).await;
        assert_eq!(board["room"], room);

        let tools = client.request("tools/list", json!({})).await.to_string();
        assert!(tools.contains(room) && !tools.contains("\\\"main"), "{tools}");
        let prompt = client.request("prompts/get", json!({"name": "play_by_hand"})).await;
        assert!(prompt.to_string().contains(room));
    }
    assert!(
        ada.request("resources/list", json!({})).await.to_string().contains("snake://rooms/ada")
    );

    // A client with a seat in another room is reminded of it when it moves without its key.
    ada.call("start_match", json!({"room": "away", "bots": ["greedy"]})).await;
    ada.call("join_match", json!({"room": "away", "player": "Ada"})).await;
    let refused = ada.result("move_step", json!({"direction": "up"})).await;
    assert_eq!(refused["structuredContent"]["room"], "away");

    let relay = Api::of(folder.path());
    let post = async |path: &str, body: Value| {
        http().post(relay.url(path)).json(&body).send().await.unwrap()
    };
    let call = json!({"name": "start_game"});
    let rpc = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call});
    for (path, body) in [("/tools/call", &call), ("/mcp", &rpc)] {
        let text = post(&format!("{path}?room=Den"), body.clone()).await.text().await.unwrap();
        assert!(text.contains(r#""room":"den""#), "{text}");
        let refusal = post(&format!("{path}?room=a%20b"), body.clone()).await;
        assert!(refusal.status() == 400 && refusal.text().await.unwrap().contains("bad_room"));
    }
}

#[tokio::test]
async fn anonymous_callers_are_told_apart_by_their_default_rooms() {
    let relay = Relay::start().await;
    let call = async |room: &str, name: &str, arguments: Value| {
        let request = http().post(relay.url(&format!("/tools/call?room={room}")));
        let response = request.json(&json!({"name": name, "arguments": arguments})).send().await;
        accepted(response.unwrap().json().await.unwrap())
    };
    for room in ["cat", "bob"] {
        call(room, "start_game", json!({})).await;
    }
    call("ann", "start_match", json!({"bots": ["greedy"]})).await;
    call("ann", "join_match", json!({"player": "Ann"})).await;
    assert_eq!(call("cat", "move_step", json!({"direction": "up"})).await["room"], "cat");
}

#[tokio::test]
async fn printed_settings_carry_the_room() {
    let folder = folder();
    let server = async |line| {
        let printed = on_folder(folder.path(), line).await.unwrap();
        serde_json::from_str::<Value>(&printed).unwrap()["mcpServers"]["snake"].take()
    };
    let stdio = server("config cursor --room 教室").await;
    assert!(stdio["args"].as_array().unwrap().ends_with(&[json!("--room"), json!("教室")]));
    let over_http = server("config cursor --room 教室 --http").await;
    assert_eq!(over_http["url"], "http://localhost:8080/mcp?room=%E6%95%99%E5%AE%A4");
    assert!(
        on_folder(folder.path(), "config cursor --room a/b").await.unwrap_err().contains("--room")
    );
}
