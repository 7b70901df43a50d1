//! Every link in a result works for the caller who gets it.

use serde_json::{Value, json};

use crate::support::{Relay, StdioClient, folder};

/// Sends an MCP request with `headers`, and returns the body of the response.
async fn ask(relay: &Relay, headers: &[(&str, &str)], method: &str, params: Value) -> String {
    let mut request =
        relay.client.post(relay.url("/mcp")).bearer_auth(relay.token.as_ref().unwrap());
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    request.json(&message).send().await.unwrap().text().await.unwrap()
}

fn tool(name: &str, arguments: Value) -> (&'static str, Value) {
    ("tools/call", json!({"name": name, "arguments": arguments}))
}

#[tokio::test]
async fn links_name_the_host_by_which_the_caller_reached_the_relay() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &["--token", "sesame"]).await;
    relay.play_game(json!({})).await;
    let own = format!("http://localhost:{}/", relay.port);
    let callers: [(&[(&str, &str)], &str); 5] = [
        (&[("host", "192.0.2.7:8080")], "http://192.0.2.7:8080/"),
        (&[("host", "[2001:db8::7]:8080")], "http://[2001:db8::7]:8080/"),
        (&[("host", "127.0.0.1:9")], "http://127.0.0.1:9/"),
        (&[("host", "snake.example"), ("x-forwarded-proto", "https")], "https://snake.example/"),
        (&[], &own),
    ];
    let requests = [
        tool("get_state", json!({})),
        tool("list_games", json!({})),
        tool("list_games", json!({"kind": "live"})),
        tool("review_game", json!({})),
        tool("app_board", json!({})),
        ("resources/read", json!({"uri": "snake://rooms/main"})),
        ("prompts/get", json!({"name": "review_game"})),
    ];
    for (headers, page) in callers {
        for (method, params) in &requests {
            let answer = ask(&relay, headers, method, params.clone()).await;
            let without_its_links = answer.replace(page, "");
            assert_ne!(without_its_links, answer, "no link to {page} in {answer}");
            assert!(!without_its_links.contains("localhost"), "{answer}");
        }
    }
    let mut local = StdioClient::start(folder.path(), &[]).await;
    assert_eq!(local.call("get_state", json!({})).await["watch_url"], own);
}

#[tokio::test]
async fn a_public_url_is_the_link_for_every_caller() {
    let relay = Relay::with(&["--public-url", "https://snake.example/play"]).await;
    let (method, params) = tool("get_state", json!({"room": "den"}));
    let answer = ask(&relay, &[("host", "10.0.0.2:8080")], method, params).await;
    assert!(answer.contains("https://snake.example/play/?room=den"), "{answer}");
}
