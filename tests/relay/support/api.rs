//! A client of a relay's HTTP routes.

use std::path::Path;

use serde_json::{Value, json};
use snake_shared::record::Record;

use super::{contact, wait::TIMEOUT};

/// A relay's HTTP routes.
#[derive(Clone)]
pub struct Api {
    pub port: u16,
    pub token: Option<String>,
    pub client: reqwest::Client,
}

impl Api {
    /// The relay that holds `folder`.
    pub fn of(folder: &Path) -> Self {
        let port = contact(folder)["address"].as_str().unwrap().parse::<std::net::SocketAddr>();
        Self { port: port.unwrap().port(), token: None, client: http() }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub async fn get(&self, path: &str) -> Value {
        self.client.get(self.url(path)).send().await.unwrap().json().await.unwrap()
    }

    pub async fn metric(&self, name: &str) -> u64 {
        let text =
            self.client.get(self.url("/metrics")).send().await.unwrap().text().await.unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("snake_{name} ")));
        value.unwrap().parse().unwrap()
    }

    pub async fn try_result(&self, tool: &str, arguments: Value) -> reqwest::Result<Value> {
        let request = self.with_bearer(self.client.post(self.url("/tools/call")));
        let response = request.json(&json!({"name": tool, "arguments": arguments})).send().await?;
        response.error_for_status()?.json().await
    }

    /// Calls a tool, and returns its whole result even if the call is refused.
    pub async fn result(&self, tool: &str, arguments: Value) -> Value {
        self.try_result(tool, arguments).await.unwrap()
    }

    /// Calls a tool that must succeed, and returns its structured content.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        accepted(self.result(tool, arguments).await)
    }

    /// Calls a tool that must be refused with `code`, and returns its structured content. The
    /// result's text must carry the same message.
    pub async fn refused(&self, tool: &str, arguments: Value, code: &str) -> Value {
        let mut result = self.result(tool, arguments).await;
        assert_eq!(result["isError"], true, "{result}");
        let error = &result["structuredContent"]["error"];
        assert_eq!(error["code"], code, "{error}");
        assert!(text_of(&result).contains(error["message"].as_str().unwrap()));
        result["structuredContent"].take()
    }

    pub async fn state(&self) -> Value {
        self.call("get_state", json!({})).await
    }

    /// Exports a game, and checks that the export verifies.
    pub async fn export(&self, game_id: &Value) -> Record {
        let record = self.get(&format!("/api/games/{}", game_id.as_str().unwrap())).await;
        let record: Record = serde_json::from_value(record).unwrap();
        record.verify().unwrap();
        record
    }

    /// The names in one ranking, best first.
    pub async fn ranked(&self, ranking: &str) -> Vec<String> {
        let entries = self.get("/api/leaderboard").await[ranking].take();
        let name = |entry: &Value| {
            entry["player"].as_str().or(entry["player"]["name"].as_str()).map(str::to_owned)
        };
        entries.as_array().unwrap().iter().map(|entry| name(entry).unwrap()).collect()
    }

    /// Each rated player's name, wins, draws and losses, best first.
    pub async fn tallies(&self) -> Value {
        let tally =
            |row: &Value| json!([row["player"]["name"], row["wins"], row["draws"], row["losses"]]);
        self.get("/api/leaderboard").await["arena"].as_array().unwrap().iter().map(tally).collect()
    }

    /// The ids of the latest games, newest first.
    pub async fn game_ids(&self) -> Vec<Value> {
        let games = self.get("/api/games?limit=100").await["games"].take();
        games.as_array().unwrap().iter().map(|game| game["game_id"].clone()).collect()
    }
}

/// An HTTP client with a connection pool of its own, which uses no proxy.
pub fn http() -> reqwest::Client {
    #[expect(deprecated, reason = "the provider that the binary uses")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(TIMEOUT).build().unwrap()
}

/// The structured content of a result, which must not be a refusal.
pub fn accepted(mut result: Value) -> Value {
    assert_eq!(result["isError"], false, "{result}");
    result["structuredContent"].take()
}

pub fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

pub fn message_of(refusal: &Value) -> &str {
    refusal["error"]["message"].as_str().unwrap()
}
