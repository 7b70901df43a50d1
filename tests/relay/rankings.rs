//! Which games count, and in what order.

use serde_json::{Value, json};

use crate::support::{Relay, Viewer};

fn ids(ranking: &Value) -> Vec<&Value> {
    ranking.as_array().unwrap().iter().map(|entry| &entry["game_id"]).collect()
}

#[tokio::test]
async fn higher_scores_come_first_and_ties_go_to_fewer_steps() {
    let relay = Relay::start().await;
    let mut games = Vec::new();
    for _ in 0..4 {
        games.push(relay.play_game(json!({"player": "=1+1"})).await);
    }
    games.sort_by_key(|game| game["turn"].as_u64());
    relay.call("start_game", json!({})).await;
    relay.eat("main").await;
    games.insert(0, relay.eat("main").await);
    relay.call("end_game", json!({})).await;

    let clients = relay.get("/api/leaderboard").await["clients"].take();
    assert_eq!(ids(&clients), games.iter().map(|game| &game["game_id"]).collect::<Vec<_>>());
    assert_eq!((&clients[1]["player"], &clients[1]["steps"]), (&json!("=1+1"), &games[1]["turn"]));
}

#[tokio::test]
async fn each_kind_of_driver_is_ranked_apart_and_help_or_a_seed_disqualifies() {
    let relay = Relay::start().await;
    relay.play_game(json!({"seed": 1})).await;
    relay.play_game(json!({"width": 10})).await;

    relay.call("start_game", json!({})).await;
    relay.eat("main").await;
    relay.call("auto_path_find", json!({"stop_at_score": 20, "tick_ms": 0})).await;
    let helped = relay.call("wait_for", json!({})).await;

    let mut page = Viewer::player(&relay, "main", "Mei").await;
    let alone = page.ask(json!({"type": "start"}), "start").await;
    page.eat(&relay).await;
    page.ask(json!({"type": "start"}), "start").await;
    page.eat(&relay).await;
    relay.eat("main").await;
    relay.call("end_game", json!({})).await;

    let rankings = relay.get("/api/leaderboard").await;
    assert_eq!(ids(&rankings["people"]), [&alone["game_id"]]);
    assert_eq!(ids(&rankings["autopilot"]), [&helped["game_id"]]);
    assert_eq!(rankings["clients"], json!([]));
}
