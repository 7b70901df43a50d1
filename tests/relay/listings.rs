//! The tool `list_games`.

use serde_json::{Value, json};

use crate::support::{Relay, text_of};

async fn ids(relay: &Relay, arguments: Value) -> Vec<Value> {
    let games = relay.call("list_games", arguments).await["games"].take();
    games.as_array().unwrap().iter().map(|game| game["game_id"].clone()).collect()
}

#[tokio::test]
async fn games_are_found_by_kind_and_player() {
    let relay = Relay::start().await;
    assert!(text_of(&relay.result("list_games", json!({})).await).starts_with("No saved game"));
    let ranked = relay.play_game(json!({"player": "Ada"})).await;
    relay.call("start_game", json!({"player": "Ada", "seed": 1})).await;
    relay.eat("main").await;
    relay.eat("main").await;
    let seeded = relay.call("end_game", json!({})).await["game_id"].take();
    let retried = relay.fail_puzzle("main").await["game_id"].take();
    let running = relay.call("move_step", json!({"room": "den", "direction": "up"})).await;
    let first = ranked["game_id"].clone();
    let live = running["game_id"].clone();

    let cases = [
        (json!({}), vec![&live, &retried, &seeded, &first]),
        (json!({"player": " ada ", "limit": "2"}), vec![&retried, &seeded]),
        (json!({"player": "Ad%"}), vec![]),
        (json!({"kind": "live"}), vec![&live]),
        (json!({"kind": "best"}), vec![&first]),
        (json!({"kind": "Best", "player": "Ada"}), vec![&seeded, &first]),
    ];
    for (arguments, expected) in cases {
        assert_eq!(json!(ids(&relay, arguments.clone()).await), json!(expected), "{arguments}");
    }
    assert_eq!(relay.call("list_games", json!({})).await["games"][1]["from_turn"], 0);
    let best = relay.call("list_games", json!({"kind": "best", "room": "den"})).await;
    let expected = json!({
        "game_id": first, "room": "main", "rules": "classic", "mode": "classic",
        "width": 20, "height": 20,
        "players": [{"kind": "client", "name": "Ada"}], "score": 10, "turn": ranked["turn"],
        "end_reason": "stopped", "ranking": "clients", "place": 1,
        "replay_url": ranked["replay_url"], "watch_url": ranked["watch_url"],
    });
    assert_eq!(best, json!({"games": [expected], "ignored_arguments": ["room"]}));
    relay.refused("list_games", json!({"kind": "worst"}), "bad_argument").await;
    relay.refused("list_games", json!({"limit": 101}), "bad_argument").await;
}

#[tokio::test]
async fn the_best_games_include_the_leader_of_each_ranking() {
    let relay = Relay::start().await;
    relay.play_game(json!({"player": "Ada"})).await;
    for score in [50, 60] {
        relay.call("auto_path_find", json!({"stop_at_score": score, "tick_ms": 0})).await;
        relay.call("wait_for", json!({})).await;
    }
    let best = relay.call("list_games", json!({"kind": "best", "limit": 2})).await["games"].take();
    let scores: Vec<_> = best.as_array().unwrap().iter().map(|game| &game["score"]).collect();
    assert_eq!(scores, [60, 10]);
}

#[tokio::test]
async fn ratings_are_those_of_the_leaderboard() {
    let relay = Relay::start().await;
    relay.lose_match("小蛇").await;
    let arena = relay.get("/api/leaderboard").await["arena"].take();
    assert_eq!(relay.call("list_games", json!({"kind": "ratings"})).await["ratings"], arena);
    let own = relay.result("list_games", json!({"kind": "ratings", "player": "小蛇"})).await;
    assert_eq!(own["structuredContent"]["ratings"], json!([arena[1]]));
    assert!(
        text_of(&own).contains("\"小蛇\": 22.4 ± 8.1 in standard; wins 0, draws 0, losses 1."),
        "{own}"
    );
}
