//! Mock bots that speak the Battlesnake API.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    extract::Path,
    routing::{get, post},
};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::eventually;

/// A request's event, such as `move`, and its body.
type Request = (String, Value);

/// A server with a bot under each `/NAME/`, where the name selects the behaviour.
pub struct Bots {
    base_url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Bots {
    pub async fn start() -> Self {
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let seen = Arc::clone(&requests);
        let thread = Arc::new(tokio::sync::Mutex::new(()));
        let answer = async move |Path((bot, event)): Path<(String, String)>,
                                 Json(body): Json<Value>| {
            let turn = body["turn"].as_u64().unwrap() as usize;
            seen.lock().unwrap().push((event, body));
            match bot.as_str() {
                "slow" => std::future::pending().await,
                "single" => {
                    let _thread = thread.lock().await;
                    tokio::time::sleep(std::time::Duration::from_millis(180)).await;
                    json!({"move": "up"}).to_string()
                }
                "nonsense" => "<html>".to_owned(),
                "reverser" => json!({"move": if turn == 0 { "up" } else { "down" }}).to_string(),
                "circler" => {
                    let direction = ["up", "right", "down", "left"][turn % 4];
                    json!({"move": direction, "shout": format!("第{turn}步")}).to_string()
                }
                _ => json!({"move": "up", "shout": "climbing"}).to_string(),
            }
        };
        let info = async || {
            Json(json!({"apiversion": "1", "color": "#ff8800", "head": "bendr", "tail": "bolt"}))
        };
        let router =
            Router::new().route("/{bot}/", get(info)).route("/{bot}/{event}", post(answer));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base_url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let service = TowerToHyperService::new(router.clone());
                tokio::spawn(
                    hyper::server::conn::http1::Builder::new()
                        .serve_connection(TokioIo::new(stream), service),
                );
            }
        });
        Self { base_url, requests }
    }

    pub fn url(&self, name: &str) -> String {
        format!("{}/{name}/", self.base_url)
    }

    /// The requests so far whose `you` has the id `snake`.
    pub fn requests_to(&self, snake: &str) -> Vec<Request> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter(|(_, body)| body["you"]["id"] == snake).cloned().collect()
    }

    /// Waits until `snake` has been told that its match is over, and returns its requests.
    pub async fn requests_until_the_end(&self, snake: &str) -> Vec<Request> {
        let has_ended = || self.requests_to(snake).last().is_some_and(|(event, _)| event == "end");
        eventually(async || has_ended()).await;
        self.requests_to(snake)
    }
}
