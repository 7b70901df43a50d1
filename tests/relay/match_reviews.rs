//! Reviews and retries of matches, earlier turns of saved games, and answers to puzzles.

use serde_json::{Value, json};
use snake_shared::engine::Direction;
use snake_solver::puzzle::Puzzle;

use crate::support::{
    Api, Bots, Relay, StdioClient, Viewer, eventually, folder, message_of, on_folder, text_of,
};

/// Plays the last seat of a match straight into a wall, and ends the match if it goes on. Returns
/// the final state.
async fn crash(relay: &Api, setup: Value) -> Value {
    let opened = relay.call("start_match", setup).await;
    let mut state = relay.call("join_match", json!({"room": opened["room"], "player": "Bo"})).await;
    let step = json!({"seat": state["seat"], "direction": state["direction"], "note": "on"});
    while state["status"] != "over" && state["safe_moves"] != json!([]) {
        state = relay.call("move_step", step.clone()).await;
    }
    relay.call("end_game", json!({"host_key": opened["host_key"]})).await
}

fn bodies(state: &Value) -> Vec<&Value> {
    state["snakes"].as_array().unwrap().iter().map(|snake| &snake["body"]).collect()
}

fn players(state: &Value) -> Value {
    state["snakes"].as_array().unwrap().iter().map(|snake| snake["player"].clone()).collect()
}

#[tokio::test]
async fn every_way_to_ask_explains_a_lost_match_alike() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let end = crash(&relay, json!({"bots": ["champion"], "seed": 1})).await;
    let id = end["game_id"].as_str().unwrap();
    let result = relay.result("review_game", json!({"game_id": id})).await;
    let fields = &result["structuredContent"];
    let death = &fields["review"]["deaths"][0];
    let turn = end["turn"].as_u64().unwrap() - 1;
    let expected = json!({
        "snake": 1, "turn": turn + 1, "cause": "wall", "note": "on", "verdict": "blunder",
        "last_safe_turn": turn, "played": "left", "played_note": "on",
        "better": "up", "horizon": 8,
    });
    assert_eq!((death, &fields["winner"]), (&expected, &json!("champion")));
    assert_eq!(relay.call("list_games", json!({})).await["games"][0]["winner"], "champion");
    assert_eq!(relay.get(&format!("/api/games/{id}/review")).await, fields["review"]);
    let by_room = relay.call("review_game", json!({"room": end["room"]})).await;
    assert_eq!(by_room["review"], fields["review"]);

    let past = relay.call("get_state", json!({"game_id": id, "turn": turn})).await;
    let mistake = &fields["mistakes"][0];
    assert_eq!(mistake["board"], past["board"]);
    let request = relay.client.get(mistake["request_url"].as_str().unwrap()).send().await.unwrap();
    let request: Value = request.json().await.unwrap();
    assert_eq!((&request["turn"], &request["you"]["name"]), (&json!(turn), &json!("Bo")));

    let summary = fields["summary"].as_str().unwrap();
    for part in ["snake B (Bo)", &format!("Blunder on turn {turn}"), "assumes no new food"] {
        assert!(summary.contains(part), "{summary}");
    }
    let printed = on_folder(folder.path(), &format!("review {id}")).await.unwrap();
    for text in [text_of(&result), &printed] {
        assert!(text.contains(summary) && text.contains("Snake B: health"), "{text}");
    }
    assert!(text_of(&result).contains(mistake["request_url"].as_str().unwrap()));
    assert!(printed.contains(&format!("--turn {turn} --snake 1")), "{printed}");
}

#[tokio::test]
async fn a_retry_begins_at_the_losing_move_and_is_saved_resumed_exported_and_unrated() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let end = crash(&relay, json!({"bots": ["careful"], "mode": "royale"})).await;
    let tallies = relay.tallies().await;
    let review = relay.call("review_game", json!({"game_id": end["game_id"]})).await;
    let death = &review["review"]["deaths"][0];
    let turn = &death["last_safe_turn"];
    let past = relay.call("get_state", json!({"game_id": end["game_id"], "turn": turn})).await;

    let lobby = relay.call("start_match", json!({"from_game": end["game_id"]})).await;
    assert_eq!((&lobby["turn"], &lobby["mode"]), (turn, &json!("royale")));
    assert_eq!((bodies(&lobby), players(&lobby)), (bodies(&past), json!(["careful", null])));
    let seated = relay.call("join_match", json!({"room": lobby["room"], "player": "Bo"})).await;
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), &[]).await;
    let step = json!({"seat": seated["seat"], "direction": death["better"]});
    assert_eq!(relay.call("move_step", step).await["snakes"][1]["fate"], "alive");
    relay.call("end_game", json!({"host_key": lobby["host_key"]})).await;
    let record = relay.export(&lobby["game_id"]).await;
    assert_eq!((json!(record.start.turn), record.turns.len()), (turn.clone(), 1));
    assert_eq!(relay.tallies().await, tallies);
}

#[tokio::test]
async fn a_retry_seats_the_bots_that_are_asked_for_and_tells_a_webhook_of_its_start() {
    let bots = Bots::start().await;
    let relay = Relay::with(&["--bot", &format!("mine={}", bots.url("climber"))]).await;
    let end = crash(&relay, json!({"bots": ["careful", "careful"], "seats": 3, "seed": 1})).await;
    let from_game = &end["game_id"];
    let after_the_crash = json!({"from_game": from_game, "from_turn": end["turn"], "snake": "B"});
    let lobby = relay.call("start_match", after_the_crash).await;
    assert_eq!(players(&lobby), json!(["careful", null, "strong"]));
    assert_eq!(lobby["snakes"][2]["fate"], "wall");
    relay.call("end_game", json!({"host_key": lobby["host_key"]})).await;
    relay.export(&lobby["game_id"]).await;

    let all_bots =
        json!({"from_game": from_game, "from_turn": 1, "bots": ["random", "greedy", "mine"]});
    let running = relay.call("start_match", all_bots).await;
    assert_eq!(players(&running), json!(["random", "greedy", "mine"]));
    eventually(async || bots.requests_to("snake-2").len() >= 2).await;
    let requests = bots.requests_to("snake-2");
    let events = requests[..2].iter().map(|(event, body)| json!([event, body["turn"]]));
    assert_eq!(Value::from_iter(events), json!([["start", 1], ["move", 1]]));
}

#[tokio::test]
async fn a_retry_that_cannot_be_played_is_refused_with_its_cause() {
    let relay = Relay::start().await;
    let from_game = crash(&relay, json!({"bots": ["careful"], "seed": 1})).await["game_id"].take();
    let classic = relay.fail_puzzle("main").await["game_id"].take();
    let refusals = [
        (json!({"from_turn": 3}), "need from_game"),
        (json!({"from_game": classic}), "start_game"),
        (json!({"from_game": from_game, "from_turn": 999}), "from_turn must be from 0 to"),
        (json!({"from_game": from_game, "snake": "C"}), "snake must be"),
        (json!({"from_game": from_game, "width": 19}), "leave out"),
        (json!({"from_game": from_game, "bots": ["random", "random", "random"]}), "Only 2"),
    ];
    for (arguments, cause) in refusals {
        let refusal = relay.refused("start_match", arguments, "bad_argument").await;
        assert!(message_of(&refusal).contains(cause), "{refusal}");
    }
    relay.refused("start_game", json!({"from_game": from_game}), "bad_argument").await;
    let running = relay.call("start_match", json!({"bots": ["careful"]})).await["game_id"].take();
    relay.refused("start_match", json!({"from_game": running}), "game_running").await;
    relay.refused("review_game", json!({"game_id": running}), "game_running").await;

    let start = json!(relay.export(&from_game).await.start);
    let mut viewer = Viewer::player(&relay, "den", "Mei").await;
    let retry = json!({"type": "retry_match", "position": start, "seed": 1, "snake": 0, "bots": ["random"]});
    let faults = [
        ("/snake", json!(2)),
        ("/bots", json!([])),
        ("/position/turn", json!(1000)),
        ("/position/snakes/0/health", json!(0)),
        ("/position/snakes/0/body", start["snakes"][1]["body"].clone()),
        ("/position/snakes/0/body/0", json!({"x": 5, "y": 4})),
    ];
    for (pointer, value) in faults {
        let mut message = retry.clone();
        *message.pointer_mut(pointer).unwrap() = value;
        viewer.refused(message, "bad_argument").await;
    }
    let as_classic = json!({"type": "start_from", "position": start, "seed": 1});
    viewer.refused(as_classic, "bad_argument").await;
    assert_eq!(viewer.ask(retry, "seated").await["snake"], 0);
}

#[tokio::test]
async fn any_turn_of_a_saved_game_is_shown_as_it_was() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut states = vec![relay.call("start_game", json!({"room": "den"})).await];
    for direction in ["down", "down", "right"] {
        states.push(relay.call("move_step", json!({"room": "den", "direction": direction})).await);
    }
    let game_id = &states[0]["game_id"];
    let running = relay.result("get_state", json!({"room": "den", "turn": 1})).await;
    assert_eq!(running["structuredContent"]["board"], states[1]["board"]);
    assert!(running["structuredContent"].get("seed").is_none());
    assert!(text_of(&running).contains("saved game on turn 1"));
    // A model that fills every argument means the present.
    let filled = json!({"room": "den", "game_id": "", "turn": 0});
    assert_eq!(relay.call("get_state", filled).await["turn"], 3);

    relay.call("start_game", json!({"room": "den"})).await;
    let mut other_process = StdioClient::start(folder.path(), &[]).await;
    for (turn, state) in states.iter().enumerate() {
        let past = other_process.call("get_state", json!({"game_id": game_id, "turn": turn})).await;
        assert_eq!((&past["board"], &past["room"]), (&state["board"], &state["room"]));
        assert_eq!(past["status"], if turn == 3 { "over" } else { "running" });
    }
    let late =
        relay.refused("get_state", json!({"game_id": game_id, "turn": 4}), "bad_argument").await;
    assert!(message_of(&late).contains("from 0 to 3"), "{late}");
    relay.refused("get_state", json!({"game_id": "absent", "turn": 1}), "not_found").await;
}

#[tokio::test]
async fn the_first_move_of_a_puzzle_is_judged_at_once_even_after_a_restart() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let puzzle = Puzzle::numbered(3);
    relay.call("start_game", json!({"puzzle": 3})).await;
    let wrong = relay.result("move_step", json!({"direction": Direction::Right})).await;
    assert_eq!(wrong["structuredContent"]["solved"], false);
    assert!(text_of(&wrong).contains(&format!("Only \"{}\" would", puzzle.answer())));
    assert!(relay.state().await.get("solved").is_none());

    relay.call("start_game", json!({"puzzle": 3})).await;
    relay.kill().await;
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let right = relay.call("move_path", json!({"directions": puzzle.escape[..2]})).await;
    assert_eq!(right["solved"], true);
    assert!(relay.step(puzzle.escape[2].name()).await.get("solved").is_none());
}
