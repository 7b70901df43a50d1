//! A player who has joined a shared relay.

use reqwest::StatusCode;
use serde_json::{Value, json};

use super::{Api, Viewer};

pub const JOIN_CODE: &str = "class-7b";
/// The flags of a relay that [`Api::join`] can join.
pub const SHARED: &[&str] = &["--join-code", JOIN_CODE];

/// The relay's routes as one player uses them, with their key as the bearer token.
pub struct Player {
    pub api: Api,
    pub id: String,
    pub key: String,
    pub room: String,
}

impl Api {
    /// Posts JSON with this client's bearer token, and returns the status and the body.
    pub async fn post(&self, path: &str, body: Value) -> (StatusCode, Value) {
        answer(self.with_bearer(self.client.post(self.url(path))).json(&body)).await
    }

    /// Gets JSON with this client's bearer token, and returns the status and the body.
    pub async fn get_private(&self, path: &str) -> (StatusCode, Value) {
        answer(self.with_bearer(self.client.get(self.url(path)))).await
    }

    pub fn with_bearer(&self, request: reqwest::RequestBuilder) -> reqwest::RequestBuilder {
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    /// This client with another bearer token, or none.
    pub fn bearing(&self, token: Option<&str>) -> Self {
        Self { token: token.map(str::to_owned), ..self.clone() }
    }

    pub async fn try_join(&self, code: &str, name: &str) -> (StatusCode, Value) {
        self.bearing(None).post("/api/players", json!({"code": code, "name": name})).await
    }

    pub async fn join(&self, name: &str) -> Player {
        let (status, joined) = self.try_join(JOIN_CODE, name).await;
        assert_eq!((status, &joined["name"]), (StatusCode::OK, &json!(name)), "{joined}");
        let [id, key, room] =
            ["player_id", "key", "room"].map(|field| joined[field].as_str().unwrap().to_owned());
        Player { api: self.bearing(Some(&key)), id, key, room }
    }
}

impl Player {
    /// Opens the player's page in `room`.
    pub async fn page(&self, room: &str) -> Viewer {
        let mut page = Viewer::join(self, room).await;
        let welcome = page.ask(json!({"type": "hello", "key": self.key}), "welcome").await;
        assert_eq!(welcome["player"]["player_id"], self.id);
        page
    }
}

impl std::ops::Deref for Player {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

async fn answer(request: reqwest::RequestBuilder) -> (StatusCode, Value) {
    let response = request.send().await.unwrap();
    (response.status(), response.json().await.unwrap())
}
