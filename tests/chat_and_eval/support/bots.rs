//! Mock Battlesnake bots, most of which have a fault.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    Json, Router,
    extract::Path,
    http::StatusCode,
    response::{Html, IntoResponse},
    routing::{get, post},
};
use serde_json::{Value, json};

/// A server with a bot at each `/NAME`.
///
/// | Name | Behaviour |
/// |---|---|
/// | A number | Answers with that HTTP status |
/// | `reverser` | Turns back on itself |
/// | `nonsense` | Names no valid move |
/// | `login` | Answers with a web page |
/// | `proxied` | Answers 502 on turn 5 |
/// | `crashing` | Closes the connection on turn 5 |
/// | `slow` | Takes longer over a move than the time limit |
/// | `single` | Moves up, and answers one move request at a time |
/// | `waking` | Moves in a square, at once until turn 40, and then for two turns as slowly as `single` |
/// | Any other | Moves in a square |
#[derive(Clone, Default)]
pub struct Bots {
    pub url: String,
    /// The last path segment and the body of each request.
    pub events: Arc<Mutex<Vec<(String, Value)>>>,
    /// Whether `proxied` and `crashing` have stopped failing.
    pub is_repaired: Arc<AtomicBool>,
}

impl Bots {
    pub async fn start() -> Self {
        let bots = Self::default();
        let Self { events, is_repaired, .. } = bots.clone();
        let thread = Arc::new(tokio::sync::Mutex::new(()));
        let answer = async move |Path((bot, event)): Path<(String, String)>,
                                 Json(body): Json<Value>| {
            let turn = body["turn"].as_u64().unwrap() as usize;
            let is_move = event == "move";
            events.lock().unwrap().push((event, body));
            if let Ok(status) = bot.parse::<StatusCode>() {
                return (status, [("location", "/elsewhere")]).into_response();
            }
            let is_down = turn == 5 && !is_repaired.load(Relaxed);
            let way = match &*bot {
                "reverser" => ["up", "down"][turn % 2],
                "nonsense" => "forward",
                "login" => return Html("<!doctype html><title>Sign in</title>").into_response(),
                "proxied" if is_down => return StatusCode::BAD_GATEWAY.into_response(),
                // A panic makes the server close the connection without a response.
                "crashing" if is_down => std::panic::resume_unwind(Box::new(())),
                "single" => "up",
                _ => ["up", "right", "down", "left"][turn % 4],
            };
            if bot == "slow" && is_move {
                tokio::time::sleep(Duration::from_millis(550)).await;
            } else if is_move && (bot == "single" || bot == "waking" && (40..42).contains(&turn)) {
                let _thread = thread.lock().await;
                tokio::time::sleep(Duration::from_millis(180)).await;
            }
            Json(json!({ "move": way, "shout": "<i>嘶</i>" })).into_response()
        };
        let info = async || Json(json!({ "apiversion": "1", "color": "#ff8800" }));
        let router = Router::new().route("/{bot}", get(info)).route("/{bot}/{event}", post(answer));
        Self { url: super::serve(router).await, ..bots }
    }

    /// For each game and snake, its events in order, such as `start 0, move 0, end 1`.
    pub fn lifecycles(&self) -> Vec<String> {
        let mut by_seat = BTreeMap::<_, Vec<_>>::new();
        for (event, body) in self.events.lock().unwrap().iter() {
            let seat = format!("{} {}", body["game"]["id"], body["you"]["id"]);
            by_seat.entry(seat).or_default().push(format!("{event} {}", body["turn"]));
        }
        by_seat.into_values().map(|events| events.join(", ")).collect()
    }

    /// The flag that registers the bot `name`.
    pub fn flag(&self, name: &str) -> String {
        format!("--bot {name}={}/{name}", self.url)
    }
}
