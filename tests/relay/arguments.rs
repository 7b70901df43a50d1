//! Loose and bad arguments, through the binary.
//!
//! The full tables of coercions and refusals are in `server/src/tools/arguments/tests.rs`.

use serde_json::{Value, json};

use crate::support::{Relay, accepted, message_of, text_of};

#[tokio::test]
async fn loose_arguments_are_read_as_meant() {
    let relay = Relay::start().await;
    let cases = [
        ("start_game", json!({"width": 12.0, "height": " 9 "}), "height", json!(9)),
        ("start_game", json!({"seed": null, "room": "", "player": ""}), "room", json!("main")),
        ("start_game", json!({"room": 7}), "room", json!("7")),
        ("start_game", Value::Null, "width", json!(20)),
        ("auto_path_find", json!({"enabled": "false"}), "autopilot", json!("off")),
        ("move_step", json!({"direction": "Up"}), "direction", json!("up")),
        ("move_step", json!(r#"{"direction": "左"}"#), "direction", json!("left")),
        ("move_path", json!({"directions": "down，down"}), "direction", json!("down")),
    ];
    for (tool, arguments, field, expected) in cases {
        let state = &relay.result(tool, arguments.clone()).await["structuredContent"];
        assert_eq!(state[field], expected, "{tool} {arguments}: {state}");
        assert!(state.get("error").is_none(), "{state}");
    }
}

#[tokio::test]
async fn a_bad_argument_is_named_and_the_game_is_untouched() {
    let relay = Relay::start().await;
    let before = relay.step("up").await;
    let cases = [
        ("move_step", json!({}), "needs direction"),
        ("move_step", json!({"direcion": "up"}), "\"direcion\". It takes: direction, note"),
        ("move_step", json!({"direction": "up", "note": {"a": 1}}), "note must be text"),
        ("move_step", json!({"direction": "up", "view": "tiny"}), "full, brief or image"),
        ("move_path", json!({"directions": ["up", "north"]}), "Step 2"),
        ("start_game", json!({"stop_at_score": 100}), "\"stop_at_score\""),
        ("start_game", json!({"height": 1e9}), "from 6 to 40"),
        ("start_match", json!({"room": "main", "width": 9, "height": 11}), "square"),
        (
            "start_match",
            json!({"room": "main", "seats": 2, "bots": ["random", "random", "random"]}),
            "3 bots",
        ),
    ];
    for (tool, arguments, cause) in cases {
        let refused = relay.refused(tool, arguments, "bad_argument").await;
        assert!(message_of(&refused).contains(cause), "{refused}");
        assert_eq!(refused["board"], before["board"]);
    }
    relay.refused("start_game", json!({"room": "a/b"}), "bad_room").await;
    relay.refused("start_game", json!({"room": "x".repeat(33)}), "bad_room").await;
    assert_eq!(relay.state().await, before);
}

#[tokio::test]
async fn fields_that_a_client_adds_are_ignored_and_named() {
    let relay = Relay::start().await;
    let added = ["wait_for_previous", "sessionId", "toolCallId", "action", "chatInput", "_meta"];
    let calls = [
        ("start_game", json!({})),
        ("move_step", json!({"direction": "up"})),
        ("move_path", json!({"directions": ["left"]})),
        ("get_state", json!({})),
        ("auto_path_find", json!({})),
        ("wait_for", json!({"turn": 1})),
        ("end_game", json!({})),
        ("start_match", json!({"room": "pit"})),
        ("join_match", json!({"room": "pit", "player": "Ada"})),
    ];
    for (tool, mut arguments) in calls {
        for name in added {
            arguments[name] = json!(true);
        }
        let result = relay.result(tool, arguments).await;
        assert!(text_of(&result).contains(&format!("Ignored arguments: {}.", added.join(", "))));
        assert_eq!(accepted(result)["ignored_arguments"], json!(added), "{tool}");
    }
    let beside_the_real_one = json!({"width": 9, "width_reason": "small", "stop_at": null});
    let started = relay.call("start_game", beside_the_real_one).await;
    assert_eq!(started["ignored_arguments"], json!(["width_reason", "stop_at"]));
}

#[tokio::test]
async fn a_zero_is_left_out_only_where_it_cannot_be_meant() {
    let relay = Relay::start().await;
    let started = relay.call("start_game", json!({"width": 0, "height": "0", "seed": 0})).await;
    assert_eq!(json!([started["width"], started["height"]]), json!([20, 20]));
    relay.call("auto_path_find", json!({"stop_at_score": 30, "tick_ms": 60_000})).await;
    let kept = relay.call("auto_path_find", json!({"stop_at_score": 0})).await;
    assert_eq!(json!([kept["status"], kept["stop_at_score"]]), json!(["running", 30]));
    let waits = [
        (json!({"score": 100, "turn": 0, "timeout_s": 0.01}), true),
        (json!({"score": 0, "turn": 100, "timeout_s": 0.01}), true),
        (json!({"score": 0, "turn": 0, "timeout_s": 0.01}), true),
        (json!({"score": 100, "timeout_s": 0}), true),
        (json!({"score": null, "turn": 0}), false),
    ];
    for (wait, times_out) in waits {
        assert_eq!(relay.call("wait_for", wait.clone()).await["timed_out"], times_out, "{wait}");
    }
    assert_eq!(relay.call("auto_path_find", json!({"tick_ms": 0})).await["tick_ms"], 0);
    assert_eq!(relay.call("wait_for", json!({})).await["seed"], 0);
    relay.call("auto_path_find", json!({"tick_ms": 50})).await;
    let all_filled = json!({"score": 0, "turn": 4, "timeout_s": 0});
    assert_eq!(relay.call("wait_for", all_filled).await["timed_out"], false);

    let lobby =
        relay.call("start_match", json!({"seats": 0, "width": 0, "turn_timeout_s": 0})).await;
    assert_eq!(json!([lobby["width"], lobby["turn_timeout_s"]]), json!([11, 60]));
}

#[tokio::test]
async fn a_long_name_or_note_is_cut_and_never_refused() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({"player": "蛇".repeat(100)})).await;
    let state = relay.call("move_step", json!({"direction": "up", "note": "想".repeat(900)})).await;
    let record = relay.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    assert_eq!(record["players"], json!([{"kind": "client", "name": "蛇".repeat(32)}]));
    assert_eq!(record["turns"][0]["notes"][0]["text"], "想".repeat(500));
}

#[tokio::test]
async fn a_malformed_plain_call_is_told_its_shape() {
    let relay = Relay::start().await;
    let cases = [
        ("", 400, "not a JSON object"),
        (r#"{"arguments": {}}"#, 400, "no name"),
        (r#"{"name": "start_game", "args": {"width": 8}}"#, 400, "args"),
        (r#"{"name": "start_game", "arguments": [8]}"#, 400, "not an object"),
        (r#"{"name": "fly"}"#, 404, "start_game, move_step"),
    ];
    for (body, status, cause) in cases {
        let response = relay.client.post(relay.url("/tools/call")).body(body).send().await.unwrap();
        assert_eq!(response.status(), status, "{body}");
        assert!(message_of(&response.json().await.unwrap()).contains(cause), "{body}");
    }
    assert_eq!(relay.state().await["status"], "ready");
}
