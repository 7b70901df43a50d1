//! Games that start from a turn of another game, from a puzzle, or from a page's position.

use serde_json::{Value, json};
use snake_solver::puzzle::{LAST_NUMBER, Puzzle};

use crate::support::{Relay, Viewer, failure_of, folder, message_of, run};

fn position(state: &Value) -> Value {
    ["turn", "score", "snake", "direction", "food"].map(|field| state[field].clone()).into()
}

#[tokio::test]
async fn a_retry_meets_the_same_food_and_is_saved_resumed_exported_and_unranked() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.call("start_game", json!({"player": "Ada"})).await;
    let first = relay.eat("main").await;
    let second = relay.eat("main").await;
    let from_game = relay.call("end_game", json!({})).await["game_id"].take();

    let start = json!({"from_game": from_game, "from_turn": first["turn"], "player": "Bo"});
    let again = relay.call("start_game", start).await;
    assert_eq!((position(&again), again.get("seed")), (position(&first), None));
    relay.kill().await;
    let relay = Relay::in_folder(folder.path(), &[]).await;
    assert_eq!(position(&relay.eat("main").await), position(&second));
    relay.kill().await;
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.call("auto_path_find", json!({"stop_at_score": 100, "tick_ms": 0})).await;
    assert_eq!(relay.call("wait_for", json!({})).await["score"], 100);

    let record = relay.export(&again["game_id"]).await;
    assert_eq!(
        (record.has_standard_start(), json!(record.start.turn)),
        (false, first["turn"].clone())
    );
    assert!(relay.export(&from_game).await.has_standard_start());
    assert_eq!(relay.ranked("clients").await, ["Ada"]);
    assert!(relay.ranked("autopilot").await.is_empty());

    let early = json!({"from_game": again["game_id"], "from_turn": 0});
    let refusal = relay.refused("start_game", early, "bad_argument").await;
    let range = format!("from {} to {}", record.start.turn, record.result.turn);
    assert!(message_of(&refusal).contains(&range), "{refusal}");

    let anew = relay.call("start_game", json!({"from_game": from_game, "from_turn": 0})).await;
    assert!(relay.export(&anew["game_id"]).await.has_standard_start());
}

#[tokio::test]
async fn without_from_turn_a_retry_starts_before_the_mistake() {
    let relay = Relay::start().await;
    relay.start_with_food_out_of_reach(json!({})).await;
    let end = relay.call("move_path", json!({"directions": vec!["up"; 6]})).await;
    let again = relay.call("start_game", json!({"from_game": end["game_id"]})).await;
    assert_eq!((&again["turn"], &again["safe_moves"]), (&json!(5), &json!(["left", "right"])));

    let fatal = json!({"from_game": end["game_id"], "from_turn": 6});
    let refusal = relay.refused("start_game", fatal, "bad_argument").await;
    assert!(message_of(&refusal).contains("from 0 to 5"), "{refusal}");
    assert_eq!(refusal["game_id"], again["game_id"], "nothing has changed");
}

#[tokio::test]
async fn a_puzzle_is_the_same_in_a_room_and_in_a_terminal() {
    let relay = Relay::start().await;
    let output = run(&["puzzles", "--count", "3", "--seed", "0", "--json"]).await;
    let listed: Value = serde_json::from_slice(&output.stdout).unwrap();
    for number in 0..3 {
        let state = relay.call("start_game", json!({"puzzle": number})).await;
        let puzzle = Puzzle::numbered(number);
        let expected = json!({
            "number": number, "width": 10, "height": 10, "snake": state["snake"],
            "food": state["food"], "answer": puzzle.answer(), "depth": number + 2,
        });
        assert_eq!(listed["puzzles"][number as usize], expected);
        assert_eq!(relay.export(&state["game_id"]).await.start, puzzle.position);
    }
    let last = LAST_NUMBER.to_string();
    assert!(failure_of(&["puzzles", "--seed", &last, "--count", "2"]).await.contains(&last));
    assert!(failure_of(&["puzzles", "--seed", "-1"]).await.contains(&last));
}

#[tokio::test]
async fn conflicting_arguments_are_refused_and_placeholder_values_are_ignored() {
    let relay = Relay::start().await;
    let from_game = relay.fail_puzzle("main").await["game_id"].take();
    let refusals = [
        (json!({"puzzle": -1}), "from 0 to 2147483647"),
        (json!({"from_turn": 3}), "needs from_game"),
        (json!({"from_game": from_game, "puzzle": 3}), "not both"),
        (json!({"from_game": from_game, "seed": 3}), "leave out"),
        (json!({"puzzle": 3, "width": 20}), "leave out"),
    ];
    for (arguments, cause) in refusals {
        let refusal = relay.refused("start_game", arguments, "bad_argument").await;
        assert!(message_of(&refusal).contains(cause), "{refusal}");
    }
    relay.refused("start_game", json!({"from_game": "nonsense"}), "not_found").await;

    for (name, value, width) in
        [("player", json!("x"), 20), ("puzzle", json!(3), 10), ("from_game", from_game, 10)]
    {
        let mut filled = json!({
            "width": 0, "height": 0, "seed": 0, "from_game": "", "from_turn": 0, "puzzle": 0,
        });
        filled[name] = value;
        assert_eq!(relay.call("start_game", filled).await["width"], width, "{name}");
    }
    let added = relay.call("get_state", json!({"kind": "a", "limit": 1, "sent_from": "b"})).await;
    assert_eq!(added["ignored_arguments"].as_array().unwrap().len(), 3);
}

#[tokio::test]
async fn a_page_starts_from_any_position_that_a_game_could_have() {
    let relay = Relay::start().await;
    let mut page = Viewer::join(&relay, "main").await;
    let Puzzle { position, seed, .. } = Puzzle::numbered(1);
    let mut message = json!({"type": "start_from", "position": position, "seed": seed});
    message["position"]["turn"] = json!(40);
    assert_eq!(page.ask(message.clone(), "start").await["turn"], 40);
    page.step("right").await;
    assert_eq!(relay.export(&relay.state().await["game_id"]).await.result.turn, 41);

    let standing = page.ask(json!({"type": "get_standing"}), "standing").await;
    assert_eq!((&standing["has_played"], standing.get("unaided_score")), (&json!(true), None));

    message["position"]["snakes"][0]["body"] = json!([]);
    page.refused(message, "bad_argument").await;
}

#[tokio::test]
async fn a_model_is_told_of_its_puzzle_and_can_check_its_answer() {
    let relay = Relay::start().await;
    for (direction, is_trap) in [("left", false), ("right", true)] {
        let state = relay.call("start_game", json!({"puzzle": 3})).await;
        assert!(state["notices"][0].as_str().unwrap().contains("puzzle 3: just one"), "{state}");
        relay.step(direction).await;
        relay.call("end_game", json!({})).await;
        let summary = relay.call("review_game", json!({})).await["summary"].to_string();
        assert_eq!(summary.contains("Trapped on turn 0"), is_trap, "{summary}");
    }
}
