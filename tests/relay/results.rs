//! The views, notices and warnings of a tool's result.

use serde_json::{Value, json};

use crate::support::{Relay, Viewer, text_of, toward_food};

/// Makes a call and returns its notices, after checking that the text has them too.
async fn notices(relay: &Relay, tool: &str, arguments: Value) -> String {
    let result = relay.result(tool, arguments).await;
    let notices = result["structuredContent"]["notices"].as_array().into_iter().flatten();
    let notices = Vec::from_iter(notices.map(|notice| notice.as_str().unwrap())).join("\n");
    assert!(text_of(&result).contains(&notices), "{result}");
    notices
}

#[tokio::test]
async fn a_brief_result_lacks_only_the_board() {
    let relay = Relay::start().await;
    relay.start_with_food_out_of_reach(json!({})).await;
    let mut full = relay.step("up").await;
    let brief = relay.result("get_state", json!({"view": " Brief"})).await;
    full.as_object_mut().unwrap().retain(|field, _| field != "board" && field != "legend");
    assert_eq!(brief["structuredContent"], full);
    assert!(text_of(&brief).contains("Body: (5,5) (4,5)\n") && !text_of(&brief).contains("Board"));

    let reversal = json!({"direction": "down", "view": "brief"});
    assert!(relay.refused("move_step", reversal, "reversal").await.get("board").is_none());
}

#[tokio::test]
async fn the_autopilot_says_when_it_begins_a_game_with_no_target() {
    let relay = Relay::start().await;
    let first = notices(&relay, "auto_path_find", json!({"stop_at_score": 10, "tick_ms": 0})).await;
    assert_eq!(first, "No game was running, so this is a new game.");
    relay.call("wait_for", json!({})).await;
    let late = notices(&relay, "auto_path_find", json!({"tick_ms": 5})).await;
    assert!(late.contains("this is a new game with no target"), "{late}");
    assert_eq!(notices(&relay, "auto_path_find", json!({"tick_ms": 50})).await, "");
}

#[tokio::test]
async fn a_call_says_whose_game_it_stopped_or_took() {
    let relay = Relay::start().await;
    assert_eq!(notices(&relay, "start_game", json!({"player": "Ada"})).await, "");
    assert_eq!(notices(&relay, "move_step", json!({"direction": "up"})).await, "");
    assert_eq!(notices(&relay, "auto_path_find", json!({"tick_ms": 60_000})).await, "");
    let stopped = notices(&relay, "start_game", json!({"player": "Bo"})).await;
    assert!(stopped.contains(r#"stopped the game that "Ada" and the autopilot had"#), "{stopped}");
    assert!(stopped.ends_with("pass a `room` of your own from now on."), "{stopped}");

    let mut page = Viewer::player(&relay, "main", "Mei").await;
    let game_id = relay.state().await["game_id"].take();
    page.ask(json!({"type": "take_over", "game_id": game_id}), "control").await;
    let taken = notices(&relay, "auto_path_find", json!({"tick_ms": 60_000})).await;
    assert!(taken.starts_with(r#"This took the snake from "Mei" (a person)."#), "{taken}");
    let by_hand = notices(&relay, "move_step", json!({"direction": "right"})).await;
    assert!(by_hand.contains("switched the autopilot off"), "{by_hand}");
    assert!(notices(&relay, "start_match", json!({"room": "main"})).await.contains(r#""Bo""#));
}

#[tokio::test]
async fn a_move_that_a_rival_can_meet_is_marked_as_risky() {
    let relay = Relay::start().await;
    relay.call("start_match", json!({"room": "pit", "width": 7, "seed": 1})).await;
    let mut seats = Vec::new();
    for player in ["Ada", "Bo"] {
        seats.push(
            relay.call("join_match", json!({"room": "pit", "player": player})).await["seat"].take(),
        );
    }
    // Both snakes steer for the middle cell, so they must collide head to head.
    let toward_the_middle = async |seat: &Value| {
        let mut state = relay.call("get_state", json!({"seat": seat})).await;
        state["food"] = json!([{"x": 3, "y": 3}]);
        json!({"seat": seat, "direction": toward_food(&state)})
    };
    let mut warnings = Vec::new();
    loop {
        let moves = [toward_the_middle(&seats[0]).await, toward_the_middle(&seats[1]).await];
        let [first, second] = moves.clone().map(|step| relay.result("move_step", step));
        let (result, _) = tokio::join!(first, second);
        let state = &result["structuredContent"];
        if state["status"] == "over" {
            assert_eq!(state["snakes"][0]["fate"], "head_to_head");
            let (risky, text): (Value, String) = warnings.pop().unwrap();
            assert!(risky.as_array().unwrap().contains(&moves[0]["direction"]), "{risky}");
            let marked = text.lines().find(|line| line.starts_with("Risky moves: ")).unwrap();
            assert!(marked.contains(moves[0]["direction"].as_str().unwrap()));
            break;
        }
        warnings.push((state["risky_moves"].clone(), text_of(&result).to_owned()));
    }
    assert_eq!(warnings[0].0, json!([]));
}
