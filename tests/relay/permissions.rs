//! Every transport applies the table of permissions, which `snake-game`'s own tests give in full.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Api, Relay, SHARED, StdioClient, Viewer, folder, soon};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Transport {
    Plain,
    Streamable,
    Sse,
    Stdio,
}

/// The commands that drive a room, as tools, each with a socket message that does the like.
fn commands(game_id: &Value) -> [(&'static str, Value, Value); 5] {
    [
        (
            "move_step",
            json!({"direction": "down"}),
            json!({"type": "take_over", "game_id": game_id}),
        ),
        (
            "auto_path_find",
            json!({"tick_ms": 60_000}),
            json!({"type": "autopilot", "enabled": true, "tick_ms": 60_000}),
        ),
        (
            "app_board",
            json!({"press": "autopilot_off"}),
            json!({"type": "pause_autopilot", "game_id": game_id, "paused": true}),
        ),
        ("end_game", json!({}), json!({"type": "end", "game_id": game_id})),
        ("start_game", json!({}), json!({"type": "start", "take_over": true})),
    ]
}

/// Calls a tool over `transport`, and returns the code of its refusal, or "ok".
async fn call(
    api: &Api,
    folder: &Path,
    transport: Transport,
    tool: &str,
    arguments: Value,
) -> String {
    let params = json!({"name": tool, "arguments": arguments});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let answer = match transport {
        Transport::Plain => api.post("/tools/call", params).await.1,
        Transport::Streamable => api.post("/mcp", request).await.1,
        Transport::Sse => over_sse(api, request).await,
        Transport::Stdio => {
            let key = api.token.as_deref().filter(|token| token.starts_with("player_"));
            let flags = key.map_or(Vec::new(), |key| vec!["--key", key]);
            StdioClient::start(folder, &flags).await.result(tool, arguments).await
        }
    };
    let result = answer.get("result").unwrap_or(&answer);
    match result.get("structuredContent").unwrap_or(result)["error"]["code"].as_str() {
        Some(code) => code.to_owned(),
        None => {
            assert_eq!(result["isError"], false, "{answer}");
            "ok".to_owned()
        }
    }
}

async fn over_sse(api: &Api, request: Value) -> Value {
    let mut stream = api.with_bearer(api.client.get(api.url("/sse"))).send().await.unwrap();
    if !stream.status().is_success() {
        return stream.json().await.unwrap();
    }
    let mut next_data = async || {
        let mut event = Vec::new();
        while !event.ends_with(b"\n\n") {
            event.extend(soon(stream.chunk()).await.unwrap().unwrap());
        }
        String::from_utf8(event).unwrap().split_once("data: ").unwrap().1.trim().to_owned()
    };
    let endpoint = api.url(&next_data().await);
    api.with_bearer(api.client.post(endpoint)).json(&request).send().await.unwrap();
    serde_json::from_str(&next_data().await).unwrap()
}

/// Sends a message, and returns the code of its refusal, or "ok".
async fn send(page: &mut Viewer, message: Value) -> String {
    page.send(message).await;
    page.send(json!({"type": "ping"})).await;
    let mut verdict = "ok".to_owned();
    loop {
        let answer = page.next().await;
        match answer["type"].as_str().unwrap() {
            "pong" => return verdict,
            "error" => answer["code"].as_str().unwrap().clone_into(&mut verdict),
            _ => {}
        }
    }
}

#[tokio::test]
async fn only_the_owner_and_the_operator_drive_a_room_on_any_transport() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    let ben = relay.join("Ben").await;
    let callers = [
        ("the operator", relay.api.clone(), "ok"),
        ("the owner", amy.api.clone(), "ok"),
        ("a classmate", ben.api.clone(), "not_owner"),
        ("a key that was never issued", relay.bearing(Some("player_0")), "unauthorized"),
        ("a visitor", relay.bearing(None), "unauthorized"),
    ];
    let transports = [Transport::Plain, Transport::Streamable, Transport::Sse, Transport::Stdio];
    for (who, api, expected) in callers {
        // A process on the data folder that has no key is the operator.
        let usable =
            transports.into_iter().filter(|&it| it != Transport::Stdio || api.token.is_some());
        for transport in usable.map(Some).chain([None]) {
            let game_id = amy.call("start_game", json!({})).await["game_id"].take();
            let before = amy.call("get_state", json!({})).await;
            let mut page = Viewer::join(&relay, &amy.room).await;
            send(&mut page, json!({"type": "hello", "token": api.token})).await;

            for (tool, mut arguments, message) in commands(&game_id) {
                arguments["room"] = json!(amy.room);
                let verdict = match transport {
                    // Only MCP has the board inside a chat.
                    Some(Transport::Plain) if tool == "app_board" => continue,
                    Some(transport) => call(&api, folder.path(), transport, tool, arguments).await,
                    None => send(&mut page, message).await,
                };
                assert_eq!(verdict, expected, "{who}, {tool}, {transport:?}");
            }
            let after = amy.call("get_state", json!({})).await;
            let is_untouched = ["game_id", "status", "turn", "driver"]
                .iter()
                .all(|field| before[field] == after[field]);
            assert_eq!(is_untouched, expected != "ok", "{who}, {transport:?}");
        }
    }
}

#[tokio::test]
async fn a_classmate_may_watch_and_take_an_open_seat_and_sees_nothing_private() {
    let relay = Relay::with(SHARED).await;
    let amy = relay.join("Amy").await;
    let ben = relay.join("Ben").await;
    let opened = amy.call("start_match", json!({"seats": 3})).await;
    assert_eq!(opened["room"], amy.room);

    let mut page = ben.page(&amy.room).await;
    assert_eq!(page.room.owner.as_ref().unwrap().name, "Amy");
    let cases = [
        (json!({"type": "follow", "traffic": true}), "not_owner"),
        (json!({"type": "get_kept_seats"}), "not_owner"),
        (json!({"type": "add_bot", "bot": "greedy"}), "not_owner"),
        (
            json!({"type": "end", "game_id": opened["game_id"], "host_key": opened["host_key"]}),
            "not_owner",
        ),
        (json!({"type": "join_match"}), "ok"),
    ];
    for (message, expected) in cases {
        assert_eq!(send(&mut page, message.clone()).await, expected, "{message}");
    }
    let seated = ben.call("join_match", json!({"room": amy.room, "player": "Amy"})).await;
    assert_eq!(seated["snakes"][1]["player"], "Ben · AI");

    // The key of his AI's seat is of no use without his own.
    let as_guest = relay.bearing(seated["seat"].as_str());
    as_guest.refused("get_state", json!({}), "not_owner").await;
    amy.refused("get_state", json!({"seat": seated["seat"]}), "not_owner").await;
    assert_eq!(amy.call("end_game", json!({})).await["status"], "over");
}
