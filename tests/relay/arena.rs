//! Matches through tools and sockets, with the room's real clock. The rules of seats and turns are
//! tested as tables in `crates/game`.

use serde_json::{Value, json};
use snake_shared::{record::Record, wire::Status};

use crate::support::{Api, Relay, Viewer, eventually, folder, message_of, text_of};

/// Opens a match in room `pit` and seats two clients. Returns the host key and their seats.
async fn duel(relay: &Api, mut setup: Value) -> (Value, [Value; 2]) {
    setup["room"] = json!("pit");
    let host_key = relay.call("start_match", setup).await["host_key"].take();
    let join = async |name| {
        relay.call("join_match", json!({"room": "pit", "player": name})).await["seat"].take()
    };
    (host_key, [join("Ada").await, join("Bo").await])
}

async fn go(relay: &Api, seat: &Value, direction: &str) -> Value {
    relay.call("move_step", json!({"seat": seat, "direction": direction})).await
}

/// Sends a seat's move, and returns once the room has it. The answer comes when the turn resolves.
async fn send_move(
    relay: &Api,
    arguments: Value,
) -> tokio::task::JoinHandle<reqwest::Result<Value>> {
    let api = relay.clone();
    let seat = arguments["seat"].clone();
    let answer = tokio::spawn(async move { api.try_result("move_step", arguments).await });
    let has_moved =
        async || relay.call("get_state", json!({"seat": seat})).await["your_move"] == false;
    eventually(has_moved).await;
    answer
}

#[tokio::test]
async fn a_match_begins_when_its_last_seat_is_taken() {
    let relay = Relay::start().await;
    let lobby =
        relay.call("start_match", json!({"seats": 3, "bots": ["Greedy"], "width": 9})).await;
    let room = &lobby["room"];
    assert!(room.as_str().unwrap().starts_with("match-"));
    assert_eq!((&lobby["status"], &lobby["height"]), (&json!("ready"), &json!(9)));

    let seat =
        relay.call("join_match", json!({"room": room, "player": "Ada"})).await["seat"].take();
    relay.refused("move_step", json!({"seat": seat, "direction": "up"}), "not_started").await;
    let waiting = relay.call("wait_for", json!({"seat": seat}));
    let (begun, _) =
        tokio::join!(waiting, relay.call("join_match", json!({"room": room, "player": "Bo"})));
    assert_eq!(
        json!([begun["status"], begun["turn"], begun["your_move"], begun["you"]]),
        json!(["running", 0, true, 1])
    );
    assert_eq!(begun["snake"], begun["snakes"][1]["body"]);

    relay.refused("join_match", json!({"room": room, "player": "Cy"}), "match_full").await;
    relay.refused("join_match", json!({"player": "Cy"}), "no_match").await;
    let unknown =
        relay.refused("start_match", json!({"bots": ["http://127.0.0.1:1"]}), "unknown_bot").await;
    assert!(message_of(&unknown).contains("random, greedy, careful, strong"));
}

#[tokio::test]
async fn a_move_stays_secret_and_stands_until_the_turn_resolves() {
    let relay = Relay::start().await;
    let (_, [ada, bo]) = duel(&relay, json!({})).await;
    let mut viewer = Viewer::join(&relay, "pit").await;
    let before = relay.call("get_state", json!({"seat": bo})).await;
    let answer = send_move(&relay, json!({"seat": ada, "direction": "up", "note": "ambush"})).await;
    relay.refused("move_step", json!({"seat": ada, "direction": "down"}), "already_moved").await;

    let mut expected = before.clone();
    expected["snakes"][0]["thinking"] = json!(false);
    assert_eq!(relay.call("get_state", json!({"seat": bo})).await, expected);
    viewer.ask(json!({"type": "get_state"}), "state").await;
    let export = relay.get(&format!("/api/games/{}", before["game_id"].as_str().unwrap())).await;
    assert_eq!(export["turns"], json!([]));
    assert!(!json!([viewer.heard, export]).to_string().contains("ambush"));

    let resolved = go(&relay, &bo, "down").await;
    assert_eq!((&resolved["turn"], &resolved["snakes"][0]["note"]), (&json!(1), &json!("ambush")));
    assert_eq!(answer.await.unwrap().unwrap()["structuredContent"]["direction"], "up");
    assert_eq!(viewer.expect("step").await["moves"], json!(["up", "down"]));
    relay.refused("move_step", json!({"seat": ada, "direction": "down"}), "reversal").await;
}

#[tokio::test]
async fn allow_reversal_plays_a_fatal_reversal_and_is_in_no_tool_schema() {
    let relay = Relay::start().await;
    let (_, [ada, bo]) = duel(&relay, json!({})).await;
    tokio::join!(go(&relay, &ada, "up"), go(&relay, &bo, "up"));
    let reversal = json!({"seat": ada, "direction": "down", "allow_reversal": true});
    let (state, _) = tokio::join!(relay.call("move_step", reversal), go(&relay, &bo, "up"));
    assert_eq!((&state["status"], &state["snakes"][0]["fate"]), (&json!("over"), &json!("self")));
    assert!(!relay.get("/tools/list").await.to_string().contains("allow_reversal"));
}

#[tokio::test]
async fn a_silent_snake_goes_straight_on_and_is_told_once() {
    let relay = Relay::start().await;
    let (host_key, [ada, bo]) = duel(&relay, json!({"turn_timeout_s": 1, "width": 40})).await;
    let mut viewer = Viewer::join(&relay, "pit").await;
    let heading = viewer.room.position.snakes[1].direction;
    relay.call("wait_for", json!({"seat": ada, "turn": 1})).await;
    viewer.until(|room| room.position.turn >= 1).await;
    assert_eq!(viewer.room.position.snakes[1].direction, heading);
    relay.call("end_game", json!({"room": "pit", "host_key": host_key})).await;

    let told = relay.result("get_state", json!({"seat": bo})).await;
    assert_eq!(told["structuredContent"]["missed_turns"][0], 1);
    assert!(text_of(&told).contains("You missed the deadline"));
    assert!(relay.call("get_state", json!({"seat": bo})).await.get("missed_turns").is_none());
}

#[tokio::test]
async fn tools_check_seat_keys_and_host_keys() {
    let relay = Relay::start().await;
    let (host_key, [ada, _]) = duel(&relay, json!({})).await;
    let forged = json!({"room": "pit", "seat": host_key, "direction": "up"});
    relay.refused("move_step", forged, "bad_seat").await;
    let without_seat = json!({"room": "pit", "direction": "up"});
    relay.refused("move_step", without_seat, "match_in_progress").await;
    relay.refused("end_game", json!({"room": "pit", "host_key": ada}), "not_host").await;

    let ended = relay.call("end_game", json!({"room": "pit", "host_key": host_key})).await;
    assert_eq!((&ended["end_reason"], &ended["turn"]), (&json!("stopped"), &json!(0)));
    relay.call("start_game", json!({"room": "pit"})).await;
    relay.refused("get_state", json!({"seat": ada}), "stale_game").await;
}

#[tokio::test]
async fn seats_and_a_pending_move_survive_a_crash() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let (_, [ada, bo]) = duel(&relay, json!({})).await;
    send_move(&relay, json!({"seat": ada, "direction": "left"})).await;
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), &[]).await;
    assert_eq!(go(&relay, &bo, "up").await["turn"], 1);
    assert_eq!(relay.call("wait_for", json!({"seat": ada})).await["direction"], "left");
}

/// Ada runs into the nearest wall, from whichever corner she starts in, while Bo circles.
async fn play_out(relay: &Api, [ada, bo]: &[Value; 2]) -> Value {
    let start = relay.call("get_state", json!({"seat": ada})).await;
    let to_wall = if start["snake"][0]["y"] == 1 { "up" } else { "down" };
    for direction in ["up", "left", "down", "right"].into_iter().cycle() {
        let (state, _) = tokio::join!(go(relay, ada, to_wall), go(relay, bo, direction));
        if state["status"] == "over" {
            return state;
        }
    }
    unreachable!()
}

#[tokio::test]
async fn a_finished_match_verifies_and_is_rated() {
    let relay = Relay::start().await;
    let (_, seats) = duel(&relay, json!({})).await;
    let over = play_out(&relay, &seats).await;
    let fates = json!([
        over["end_reason"],
        over["winner"],
        over["snakes"][0]["fate"],
        over["snakes"][1]["fate"]
    ]);
    assert_eq!(fates, json!(["last_alive", "Bo", "wall", "won"]));
    let export = relay.get(&format!("/api/games/{}", over["game_id"].as_str().unwrap())).await;
    assert_eq!(
        serde_json::from_value::<Record>(export).unwrap().verify().unwrap().winner(),
        Some(1)
    );

    let ratings = relay.get("/api/leaderboard").await["arena"].take();
    assert_eq!(json!([ratings[0]["player"]["name"], ratings[0]["games"]]), json!(["Bo", 1]));
}

#[tokio::test]
async fn people_and_bots_play_in_real_time_and_a_page_finds_its_seat_again() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "pit", "Mei").await;
    page.ask(json!({"type": "start_match", "side": 7}), "hosting").await;
    let seated = page.ask(json!({"type": "join_match"}), "seated").await;
    page.send(json!({"type": "add_bot", "bot": "strong"})).await;
    page.until(|room| room.status == Status::Running).await;
    assert_eq!(page.room.arena().unwrap().pace_ms, Some(250));

    let mut reloaded = Viewer::join(&relay, "pit").await;
    assert_eq!(
        reloaded.ask(json!({"type": "resume_seat", "seat": seated["seat"]}), "seated").await,
        seated
    );
    reloaded.until(|room| room.status == Status::Over).await;
    assert!(reloaded.heard.iter().all(|message| message.get("missed").is_none()));
}

#[tokio::test]
async fn a_host_key_finds_its_match_and_never_ends_another_game() {
    let relay = Relay::start().await;
    relay.step("up").await;
    let opened = relay.call("start_match", json!({})).await;
    relay.refused("end_game", json!({"host_key": "garbled"}), "not_host").await;
    let ended = relay.call("end_game", json!({"host_key": opened["host_key"]})).await;
    assert_eq!((&ended["game_id"], &ended["status"]), (&opened["game_id"], &json!("over")));
    assert_eq!(relay.state().await["status"], "running");
}

#[tokio::test]
async fn when_the_last_client_dies_it_is_told_and_a_countdown_precedes_real_time() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "pit", "Mei").await;
    relay
        .call("start_match", json!({"room": "pit", "seats": 3, "bots": ["strong"], "seed": 1}))
        .await;
    let own = page.ask(json!({"type": "join_match"}), "seated").await["seat"].take();
    let ada =
        relay.call("join_match", json!({"room": "pit", "player": "Ada"})).await["seat"].take();
    let mut last_move_sent = std::time::Instant::now();
    for (turn, direction) in (1..).zip(["up", "left", "down", "right"].into_iter().cycle()) {
        page.send(json!({"type": "move", "seat": own, "turn": turn, "direction": direction})).await;
        last_move_sent = std::time::Instant::now();
        let result = relay.result("move_step", json!({"seat": ada, "direction": "up"})).await;
        if text_of(&result).starts_with("Your snake is eliminated") {
            page.until(|room| room.position.turn > turn).await;
            break;
        }
    }
    // A slower machine only makes this longer.
    assert!(last_move_sent.elapsed().as_secs() >= 3);
}
