//! What each classic tool does, in each status.

use serde_json::{Value, json};

use crate::support::{
    Api, Relay, StdioClient, Viewer, accepted, circling, folder, message_of, text_of,
};

/// Plays a game into the top wall, and returns its final state.
async fn crash(relay: &Relay) -> Value {
    relay.call("start_game", json!({"seed": 1})).await;
    relay.call("move_path", json!({"directions": vec!["up"; 6]})).await
}

#[tokio::test]
async fn a_ready_room_shows_the_start_and_the_first_move_begins_a_game() {
    let relay = Relay::start().await;
    let ready = relay.call("end_game", json!({})).await;
    assert_eq!(ready["status"], "ready");
    assert_eq!(ready["snake"], json!([{"x": 5, "y": 5}, {"x": 4, "y": 5}, {"x": 3, "y": 5}]));
    assert_eq!(ready["safe_moves"], json!(["up", "down", "right"]));
    assert!(ready.get("game_id").is_none());

    let refused = relay.refused("move_step", json!({"direction": "left"}), "reversal").await;
    assert_eq!(refused["status"], "ready", "a refused move starts nothing");

    let moved = relay.step("up").await;
    assert_eq!((&moved["status"], &moved["turn"]), (&json!("running"), &json!(1)));
    assert_eq!(moved["snake"][0], json!({"x": 5, "y": 4}));
}

#[tokio::test]
async fn a_finished_game_stays_in_view_and_refuses_moves() {
    let relay = Relay::start().await;
    let over = crash(&relay).await;
    assert_eq!((&over["status"], &over["end_reason"]), (&json!("over"), &json!("wall")));

    let refused = relay.refused("move_step", json!({"direction": "right"}), "game_over").await;
    assert!(message_of(&refused).contains("start_game"));
    assert_eq!(relay.call("end_game", json!({})).await["end_reason"], "wall");
    assert_eq!(relay.call("wait_for", json!({"score": 500})).await["timed_out"], false);
    assert_ne!(relay.call("auto_path_find", json!({})).await["game_id"], over["game_id"]);
}

#[tokio::test]
async fn a_seed_repeats_its_game_and_is_told_only_at_the_end() {
    let relay = Relay::start().await;
    let mut games = Vec::new();
    for (room, seed) in [("a", 9007199254740991u64), ("b", 9007199254740991), ("c", 2)] {
        let started = relay.result("start_game", json!({"room": room, "seed": seed})).await;
        let game_id = started["structuredContent"]["game_id"].as_str().unwrap();
        assert!(!started.to_string().replace(game_id, "").contains("seed"), "{started}");
        relay.eat(room).await;
        relay.eat(room).await;
        let ended = relay.call("end_game", json!({"room": room})).await;
        assert_eq!((&ended["seed"], &ended["end_reason"]), (&json!(seed), &json!("stopped")));
        games.push(ended["board"].clone());
    }
    assert_eq!(games[0], games[1]);
    assert_ne!(games[0], games[2]);
}

#[tokio::test]
async fn a_path_stops_at_the_food_and_one_with_a_reversal_is_refused_whole() {
    let relay = Relay::start().await;
    // Another game with the same seed finds a path to the first food.
    relay.call("start_game", json!({"room": "scout", "seed": 5})).await;
    let scouted = relay.eat("scout").await;
    let record = relay.get(&format!("/api/games/{}", scouted["game_id"].as_str().unwrap())).await;
    let mut path: Vec<_> =
        record["turns"].as_array().unwrap().iter().map(|turn| &turn["moves"][0]).collect();
    path.extend([path[path.len() - 1]; 3]);

    relay.call("start_game", json!({"seed": 5})).await;
    let reversing = json!({"directions": ["up", "right", "left"]});
    let refused = relay.refused("move_path", reversing, "reversal").await;
    assert!(message_of(&refused).contains("step 3"));
    assert_eq!(refused["turn"], 0);

    let walked = relay.call("move_path", json!({"directions": path})).await;
    assert_eq!((&walked["steps_taken"], &walked["score"]), (&scouted["turn"], &json!(10)));
}

#[tokio::test]
async fn a_call_that_is_sent_twice_moves_once() {
    let relay = Relay::start().await;
    let arguments = json!({"direction": "up", "expect_turn": 0});
    relay.call("move_step", arguments.clone()).await;
    assert_eq!(relay.refused("move_step", arguments, "wrong_turn").await["turn"], 1);
}

#[tokio::test]
async fn a_new_game_stops_the_old_one_and_its_id_is_then_refused() {
    let relay = Relay::start().await;
    let old = relay.step("up").await["game_id"].take();
    let mut panel = Viewer::join(&relay, "main").await;
    panel.ask(json!({"type": "follow", "traffic": true}), "traffic").await;
    let waiting = relay.call("wait_for", json!({"game_id": old}));
    let replacing = async {
        // The traffic panel shows the call once it has begun to wait.
        panel.expect("traffic").await;
        relay.call("start_game", json!({"width": 6})).await
    };
    let (waited, new) = tokio::join!(waiting, replacing);
    assert_eq!((&waited["game_id"], &waited["end_reason"]), (&old, &json!("stopped")));
    assert_eq!((&new["width"], &new["height"], &new["turn"]), (&json!(6), &json!(20), &json!(0)));

    for tool in ["get_state", "auto_path_find", "wait_for", "end_game"] {
        relay.refused(tool, json!({"game_id": old}), "stale_game").await;
    }
    assert_eq!(relay.state().await["status"], "running");
}

#[tokio::test]
async fn a_wait_that_times_out_is_not_an_error() {
    let relay = Relay::start().await;
    let waited = relay.call("wait_for", json!({"turn": 1, "timeout_s": 0.05})).await;
    assert_eq!((&waited["timed_out"], &waited["status"]), (&json!(true), &json!("ready")));
    relay.step("up").await;
    assert_eq!(
        relay.call("wait_for", json!({"turn": 1, "timeout_s": 600})).await["timed_out"],
        false
    );
}

#[tokio::test]
async fn rooms_do_not_affect_each_other() {
    let relay = Relay::start().await;
    let quiet = relay.call("start_game", json!({"room": " 贪吃蛇-A "})).await;
    crash(&relay).await;
    assert_eq!(relay.call("get_state", json!({"room": "贪吃蛇-a"})).await, quiet);
    assert!(quiet["watch_url"].as_str().unwrap().ends_with("/?room=%E8%B4%AA%E5%90%83%E8%9B%87-a"));
}

#[tokio::test]
async fn the_text_says_what_the_structure_says_and_nothing_is_null() {
    let relay = Relay::start().await;
    let result = relay.result("move_step", json!({"direction": "down"})).await;
    assert!(!result.to_string().contains("null"), "{result}");
    let state = &result["structuredContent"];
    let text = text_of(&result);
    let food = format!("Food: ({},{})", state["food"][0]["x"], state["food"][0]["y"]);
    let drawn: Vec<_> = text.split("```").nth(1).unwrap().lines().skip(1).collect();
    assert_eq!(state["board"], json!(drawn));
    let facts = ["Turn 1,", "Head (5,6), heading down", "Safe moves: down, left, right", &food];
    let links = [&state["game_id"], &state["watch_url"]].map(|value| value.as_str().unwrap());
    for fact in facts.into_iter().chain(links) {
        assert!(text.contains(fact), "{fact} is not in {text}");
    }
}

#[tokio::test]
async fn moves_that_are_sent_without_waiting_are_played_in_order() {
    let folder = folder();
    let mut own = StdioClient::start(folder.path(), &[]).await;
    let mut forwarding = StdioClient::start(folder.path(), &[]).await;
    let api = Api::of(folder.path());
    let call = |id, name, arguments| {
        let params = json!({"name": name, "arguments": arguments});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    };
    let step = |turn| json!({"direction": circling(turn), "expect_turn": turn - 1});
    let opening = [call(100, "start_game", json!({})), call(101, "wait_for", json!({"turn": 30}))];
    let steps = (1..=30).map(|turn| call(turn, "move_step", step(turn)));
    let batch: Value = opening.into_iter().chain(steps).collect();

    let over_http = api.client.post(api.url("/mcp")).json(&batch).send().await.unwrap();
    let mut replies = vec![over_http.json().await.unwrap()];
    for client in [&mut own, &mut forwarding] {
        replies.push(client.exchange(&batch.to_string()).await);
    }
    for answer in replies.iter().flat_map(|reply| reply.as_array().unwrap()) {
        assert_ne!(accepted(answer["result"].clone())["timed_out"], true);
    }
}
