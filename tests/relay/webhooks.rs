//! Bots that speak the Battlesnake API.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, extract::Path, routing::post};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::support::{Relay, eventually, folder, on_folder};

/// The event and the body of each request that the bots have received.
type Requests = Arc<Mutex<Vec<(String, Value)>>>;

/// Serves bots under `/NAME/`, where the name selects the behaviour. Returns the base URL, and
/// the requests received.
async fn bot_server() -> (String, Requests) {
    let requests = Requests::default();
    let seen = Arc::clone(&requests);
    let thread = Arc::new(tokio::sync::Mutex::new(()));
    let answer = async move |Path((bot, event)): Path<(String, String)>,
                             Json(body): Json<Value>| {
        seen.lock().unwrap().push((event, body.clone()));
        match bot.as_str() {
            "slow" => std::future::pending().await,
            "single" => {
                let _thread = thread.lock().await;
                tokio::time::sleep(std::time::Duration::from_millis(180)).await;
                json!({"move": "up"}).to_string()
            }
            "nonsense" => "<html>".to_owned(),
            "reverser" => {
                json!({"move": if body["turn"] == 0 { "up" } else { "down" }}).to_string()
            }
            _ => json!({"move": "up", "shout": "climbing"}).to_string(),
        }
    };
    let router = Router::new().route("/{bot}/{event}", post(answer));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let service = TowerToHyperService::new(router.clone());
            tokio::spawn(
                hyper::server::conn::http1::Builder::new()
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    });
    (url, requests)
}

async fn relay_with(bots: &[&str]) -> (Relay, Requests) {
    let (url, requests) = bot_server().await;
    let flags: Vec<_> = bots.iter().map(|bot| format!("--bot={bot}={url}/{bot}/")).collect();
    (Relay::with(&flags.iter().map(String::as_str).collect::<Vec<_>>()).await, requests)
}

#[tokio::test]
async fn a_bot_sees_the_board_from_the_bottom_left_and_up_means_the_same_direction() {
    let (relay, requests) = relay_with(&["climber"]).await;
    let setup = json!({"room": "pit", "bots": ["climber", "climber"]});
    let start = relay.call("start_match", setup).await;
    let over = relay.call("wait_for", json!({"room": "pit"})).await;
    let before = &start["snakes"][0];
    let after = &over["snakes"][0];
    assert!(after["body"][0]["y"].as_i64() < before["body"][0]["y"].as_i64());
    assert_eq!(after["note"], "climbing");
    let to_first_snake = || -> Vec<_> {
        let requests = requests.lock().unwrap();
        requests.iter().filter(|(_, body)| body["you"]["id"] == "snake-0").cloned().collect()
    };
    eventually(async || to_first_snake().last().unwrap().0 == "end").await;

    let requests = to_first_snake();
    assert_eq!((requests[0].0.as_str(), requests[1].0.as_str()), ("start", "move"));
    let (_, first) = &requests[1];
    let (_, second) = &requests[2];
    let flipped = |cell: &Value| json!({"x": cell["x"], "y": 10 - cell["y"].as_i64().unwrap()});
    assert_eq!(first["you"]["head"], flipped(&start["snakes"][0]["body"][0]));
    assert_eq!(first["board"]["food"][0], flipped(&start["food"][0]));
    assert_eq!(
        second["you"]["head"]["y"].as_i64(),
        first["you"]["head"]["y"].as_i64().map(|y| y + 1)
    );
    assert_eq!(first["board"]["snakes"][0], first["you"]);
    assert_eq!(
        json!([first["turn"], first["game"]["timeout"], first["you"]["latency"]]),
        json!([0, 500, "0"])
    );
    let settings = &first["game"]["ruleset"]["settings"];
    assert_eq!(
        json!([settings["foodSpawnChance"], settings["royale"]["shrinkEveryNTurns"]]),
        json!([15, 0])
    );
}

#[tokio::test]
async fn a_slow_or_nonsensical_bot_loses_only_its_own_move_and_reversing_is_fatal() {
    let bots = ["slow", "nonsense", "reverser", "greedy"];
    let (relay, _) = relay_with(&bots[..3]).await;
    relay.call("start_match", json!({"room": "pit", "bots": bots, "width": 19})).await;
    let state = relay.call("wait_for", json!({"room": "pit", "turn": 2})).await;
    assert_eq!(state["snakes"][2]["fate"], "self");
    let export = relay.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    assert_eq!(export["turns"][0]["missed"], json!([0, 1]));
    assert_eq!(export["turns"][0]["moves"][0], export["start"]["snakes"][0]["direction"]);
}

#[tokio::test]
async fn a_bot_that_thinks_about_one_move_at_a_time_is_not_late_for_its_other_seats() {
    let (relay, _) = relay_with(&["single"]).await;
    relay.call("start_match", json!({"room": "pit", "bots": vec!["single"; 4]})).await;
    let state = relay.call("wait_for", json!({"room": "pit", "turn": 1})).await;
    let export = relay.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    assert_eq!(export["turns"][0]["moves"], json!(vec!["up"; 4]));
    assert_eq!(export["turns"][0].get("missed"), None);
}

#[tokio::test]
async fn a_bad_registration_is_explained() {
    let folder = folder();
    let cases =
        [("mine", "NAME=URL"), ("mine=ftp://x", "http://"), ("Strong=http://x", "built-in")];
    for (bot, cause) in cases {
        let error = on_folder(folder.path(), &format!("serve --port=0 --bot {bot}")).await;
        assert!(error.unwrap_err().contains(cause), "{bot}");
    }
}
