//! `snake-mcp players`, and the `--key` of the other commands.

use serde_json::{Value, json};

use crate::support::{
    JOIN_CODE, Relay, SHARED, StdioClient, eventually, folder, message_of, on_folder, soon,
};

/// The value after `label` in a command's output.
fn printed<'a>(output: &'a str, label: &str) -> &'a str {
    output.lines().find_map(|line| line.strip_prefix(label)).unwrap().trim()
}

#[tokio::test]
async fn players_are_listed_and_renamed_with_or_without_a_relay() {
    let folder = folder();
    let players = async |line: &str| on_folder(folder.path(), &format!("players {line}")).await;
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    relay.join("小明").await;

    players("rename amy Ann").await.unwrap();
    assert_eq!(amy.get_private("/api/me").await.1["name"], "Ann");
    relay.kill().await;
    players(&format!("rename {} Annie", amy.id)).await.unwrap();
    let table = players("list").await.unwrap();
    assert!(table.contains(&format!("{}  {}  Annie", amy.id, amy.room)), "{table}");
    let list: Value = serde_json::from_str(&players("list --json").await.unwrap()).unwrap();
    assert_eq!(list["players"][1]["name"], "小明");

    let mistakes = [
        ("rename Annie 小明", "belongs to a player"),
        ("rename Annie Player", "uses that name"),
        ("remove Amy", "no player has"),
    ];
    for (line, cause) in mistakes {
        let error = players(line).await.unwrap_err();
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[tokio::test]
async fn removing_a_player_ends_their_connections_and_their_autopilot_and_frees_their_name() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    let mut page = amy.page(&amy.room).await;
    let mut ai = StdioClient::start(folder.path(), &["--key", &amy.key]).await;
    let stream = amy.with_bearer(amy.client.get(amy.url("/sse"))).send().await.unwrap();
    ai.call("auto_path_find", json!({"tick_ms": 60_000})).await;

    on_folder(folder.path(), "players remove Amy").await.unwrap();
    let (status, refusal) = amy.post("/tools/call", json!({"name": "get_state"})).await;
    assert_eq!(status, 401);
    assert!(message_of(&refusal).contains("its player was removed"), "{refusal}");
    assert_eq!(ai.result("get_state", json!({})).await["structuredContent"], refusal);
    assert_eq!(page.close_code().await, 1008);
    soon(stream.bytes()).await.unwrap();
    eventually(async || {
        relay.call("get_state", json!({"room": amy.room})).await["status"] == "over"
    })
    .await;

    let namesake = relay.join("Amy").await;
    namesake.refused("start_game", json!({"room": amy.room}), "not_owner").await;
    assert_eq!(relay.get(&format!("/api/players/{}", namesake.id)).await["games"], json!([]));
}

#[tokio::test]
async fn a_new_key_or_code_replaces_the_old_one_at_once() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    amy.call("start_game", json!({})).await;
    let mut page = amy.page(&amy.room).await;
    page.send(json!({"type": "follow", "traffic": true})).await;
    let api = amy.api.clone();
    let waiting =
        tokio::spawn(
            async move { api.refused("wait_for", json!({"turn": 9}), "unauthorized").await },
        );
    while !page.next().await.to_string().contains("wait_for") {}

    let output = on_folder(folder.path(), "players reset-key Amy").await.unwrap();
    let key = printed(&output, "Key:");
    assert_eq!(printed(&output, "Link:"), format!("http://localhost:{}/#key={key}", relay.port));
    assert_eq!(relay.bearing(Some(key)).step("up").await["room"], amy.room);
    assert_eq!(amy.get_private("/api/me").await.0, 401);
    waiting.await.unwrap();

    let output = on_folder(folder.path(), "players reset-code").await.unwrap();
    assert_eq!(relay.try_join(JOIN_CODE, "Ben").await.0, 403);
    assert_eq!(relay.try_join(printed(&output, "Code:"), "Ben").await.0, 200);
}

#[tokio::test]
async fn config_puts_a_key_in_the_place_of_the_token_and_chat_rejects_a_wrong_one() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    let config = async |flags: &str| -> Value {
        let line = format!("config cursor --key {}{flags}", amy.key);
        let settings = on_folder(folder.path(), &line).await.unwrap();
        serde_json::from_str::<Value>(&settings).unwrap()["mcpServers"]["snake"].take()
    };
    assert_eq!(config(" --http").await["headers"]["Authorization"], format!("Bearer {}", amy.key));
    assert!(
        config("").await["args"].as_array().unwrap().ends_with(&[json!("--key"), json!(amy.key)])
    );

    // The key is checked before the model is asked anything, so this address is never called.
    let chat = format!("chat --model m --base-url {} --key player_wrong", relay.url("/v1"));
    let error = on_folder(folder.path(), &chat).await.unwrap_err();
    assert!(error.contains("key is not valid") && !error.contains("player_wrong"), "{error}");
}
