//! The autopilot, as the relay runs it.

use serde_json::{Value, json};
use snake_shared::wire::Status;

use crate::support::{Relay, Viewer};

/// Waits for the main room's game to end, and returns its last state.
async fn final_state(relay: &Relay) -> Value {
    loop {
        let state = relay.call("wait_for", json!({})).await;
        if state["timed_out"] == false {
            return state;
        }
    }
}

fn ending(state: &Value) -> (&str, u64) {
    (state["end_reason"].as_str().unwrap(), state["score"].as_u64().unwrap())
}

#[tokio::test]
async fn the_autopilot_ends_the_game_at_its_target_with_no_page_open() {
    let relay = Relay::start().await;
    for (target, score) in [(100, 100), (101, 110)] {
        let begun =
            relay.call("auto_path_find", json!({"stop_at_score": target, "tick_ms": 0})).await;
        assert_eq!((&begun["turn"], &begun["autopilot"]), (&json!(0), &json!("on")));
        assert_eq!(ending(&final_state(&relay).await), ("target", score));
    }
}

#[tokio::test]
async fn a_target_that_is_already_met_ends_the_game_at_once() {
    let relay = Relay::start().await;
    relay.step("up").await;
    let eaten = relay.eat("main").await;
    let ended = relay.call("auto_path_find", json!({"stop_at_score": 10})).await;
    assert_eq!((&ended["end_reason"], &ended["turn"]), (&json!("target"), &eaten["turn"]));
}

#[tokio::test]
async fn with_an_unreachable_target_the_autopilot_wins_or_gets_stuck() {
    let relay = Relay::start().await;
    let full_speed = json!({"stop_at_score": 9999, "tick_ms": 0});
    relay.call("start_game", json!({"width": 6, "height": 6})).await;
    relay.call("auto_path_find", full_speed.clone()).await;
    assert_eq!(ending(&final_state(&relay).await), ("won", 330));

    relay.call("start_game", json!({"width": 7, "height": 7, "seed": 3})).await;
    relay.call("auto_path_find", full_speed).await;
    let state = final_state(&relay).await;
    assert!(matches!(ending(&state), ("stuck", 440..=450) | ("won", 460)), "{state}");
}

#[tokio::test]
async fn omitted_settings_keep_their_values_and_a_manual_move_clears_the_target() {
    let relay = Relay::start().await;
    let settings =
        |state: Value| json!([state["autopilot"], state["stop_at_score"], state["tick_ms"]]);
    let switch = async |arguments| settings(relay.call("auto_path_find", arguments).await);
    assert_eq!(
        switch(json!({"stop_at_score": 50, "tick_ms": 60000})).await,
        json!(["on", 50, 60000])
    );
    assert_eq!(switch(json!({"tick_ms": 50000})).await, json!(["on", 50, 50000]));
    assert_eq!(switch(json!({"enabled": false})).await, json!(["off", 50, 50000]));
    let while_paused = json!({"enabled": false, "stop_at_score": 70});
    assert_eq!(switch(while_paused).await, json!(["off", 70, 50000]));
    assert_eq!(switch(json!({})).await, json!(["on", 70, 50000]));

    assert_eq!(settings(relay.step("right").await), json!(["off", null, 50000]));
    assert_eq!(switch(json!({})).await[1], Value::Null);
}

#[tokio::test]
async fn the_autopilot_recovers_a_position_that_a_client_left_and_wins() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({"width": 10, "height": 10, "seed": 4})).await;
    for _ in 0..10 {
        relay.eat("main").await;
    }
    let taken = relay.call("auto_path_find", json!({"tick_ms": 0})).await;
    assert_eq!(taken["autopilot"], "recovering");
    assert_eq!(ending(&final_state(&relay).await), ("won", 970));
}

#[tokio::test]
async fn a_viewer_follows_a_game_that_runs_at_full_speed_in_few_messages() {
    let relay = Relay::start().await;
    let mut viewer = Viewer::join(&relay, "main").await;
    let began = std::time::Instant::now();
    relay.call("start_game", json!({"width": 14, "height": 14})).await;
    relay.call("auto_path_find", json!({"tick_ms": 0})).await;
    viewer.until(|room| room.status == Status::Over).await;

    // A viewer is sent 60 messages a second at most, so the allowance grows with the time taken.
    let allowance = 60.0 * began.elapsed().as_secs_f64() + 24.0;
    assert!(viewer.heard.len() as f64 <= allowance, "{} messages", viewer.heard.len());
    let state = final_state(&relay).await;
    assert_eq!(ending(&state), ("won", 1930));
    viewer.assert_shows(&state);
}

#[tokio::test]
async fn the_plan_goes_only_to_viewers_who_ask_and_leads_to_the_food() {
    let relay = Relay::start().await;
    let mut follower = Viewer::join(&relay, "main").await;
    let mut other = Viewer::join(&relay, "main").await;
    follower.send(json!({"type": "follow", "plan": true})).await;
    relay.call("auto_path_find", json!({"tick_ms": 60000})).await;
    let plan = follower.expect("plan").await;

    let walked = relay.call("move_path", json!({"directions": plan["moves"]})).await;
    assert_eq!(walked["score"], 10);
    other.until(|room| room.position.score() == 10).await;
    assert!(other.heard.iter().all(|message| message["type"] != "plan"));
}

#[tokio::test]
async fn a_page_pauses_the_autopilot_which_keeps_the_snake_and_its_target() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "Mei").await;
    relay.call("auto_path_find", json!({"stop_at_score": 30, "tick_ms": 60000})).await;
    page.until(|room| room.is_on_autopilot()).await;
    let game_id = page.room.game_id.clone();
    let pause = |paused| json!({"type": "pause_autopilot", "game_id": game_id, "paused": paused});
    page.send(pause(true)).await;
    page.until(|room| room.is_autopilot_paused()).await;

    page.ask(json!({"type": "autopilot", "enabled": false, "tick_ms": 0}), "control").await;
    page.refused(page.step_message("down"), "not_driver").await;
    let paused = relay.state().await;
    assert_eq!(paused["turn"], 0);
    assert!(paused["notices"].to_string().contains("A person has paused"), "{paused}");
    page.send(pause(false)).await;
    let end = relay.call("wait_for", json!({})).await;
    assert_eq!(json!([end["end_reason"], end["score"]]), json!(["target", 30]));
    assert_eq!(relay.ranked("autopilot").await, ["autopilot"]);
}
