//! Races: attempts on one secret seed.

use futures_util::future::join_all;
use reqwest::StatusCode;
use serde_json::{Value, json};

use crate::support::{
    Relay, SHARED, STORE, StdioClient, Viewer, column, eventually, folder, message_of, new_event,
    on_folder, text_of,
};

fn race(settings: Value) -> Value {
    new_event("Class 7B", "race", settings)
}

fn attempt() -> Value {
    json!({"event": "class-7b"})
}

fn attempt_by(player: &str) -> Value {
    json!({"event": "class-7b", "player": player})
}

#[tokio::test]
async fn everyone_gets_the_same_food_and_an_abandoned_attempt_counts_as_it_stood() {
    let relay = Relay::with(SHARED).await;
    relay.create_event(race(json!({"attempts": 2}))).await;
    let (amy, ben) = (relay.join("Amy").await, relay.join("Ben").await);

    amy.call("start_game", attempt()).await;
    let amy_ate = amy.eat(&amy.room).await;
    ben.call("start_game", attempt()).await;
    let ben_ate = ben.eat(&ben.room).await;
    assert_eq!(amy_ate["food"], ben_ate["food"]);
    assert_eq!(column(&relay.event("class-7b").await, "place"), json!([1, 1]));

    let best = ben.eat(&ben.room).await;
    let second = ben.result("start_game", attempt()).await;
    assert!(text_of(&second).contains("you have 0 more"), "{second}");
    let standings = relay.event("class-7b").await;
    assert_eq!(column(&standings, "player_id"), json!([ben.id, amy.id]));
    assert_eq!(column(&standings, "score"), json!([20, 10]));
    assert_eq!(column(&standings, "steps"), json!([best["turn"], amy_ate["turn"]]));
    assert_eq!(column(&standings, "game_id"), json!([best["game_id"], amy_ate["game_id"]]));
    assert_eq!(column(&standings, "attempts"), json!([2, 1]));

    // Neither another label nor his page earns a further attempt, and the refusal stops nothing.
    ben.refused("start_game", attempt_by("Claude"), "no_attempts").await;
    let start = json!({"type": "start_attempt", "event": "class-7b", "take_over": true});
    ben.page(&ben.room).await.refused(start, "no_attempts").await;
    assert_eq!(ben.state().await["game_id"], second["structuredContent"]["game_id"]);
    assert_eq!(relay.ranked("clients").await, [""; 0]);
}

#[tokio::test]
async fn attempts_that_start_at_once_in_several_rooms_are_counted_exactly() {
    let relay = Relay::start().await;
    relay.create_event(race(json!({}))).await;
    let start = |room| json!({"event": "class-7b", "player": "Ada", "room": format!("r{room}")});
    let results = join_all((0..12).map(|room| relay.result("start_game", start(room)))).await;
    assert_eq!(results.iter().filter(|result| result["isError"] == false).count(), 3);
    assert_eq!(relay.game_ids().await.len(), 3);
    assert_eq!(column(&relay.event("class-7b").await, "attempts"), json!([3]));
}

#[tokio::test]
async fn nothing_gives_the_seed_away_until_the_race_closes() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut viewer = Viewer::join(&relay, "main").await;
    let mut seen = vec![relay.create_event(race(json!({"bots": ["greedy"]}))).await];
    seen.push(relay.result("start_game", attempt_by("Ada")).await);
    relay.eat("main").await;
    seen.push(relay.result("end_game", json!({})).await);
    let id = relay.state().await["game_id"].as_str().unwrap().to_owned();
    viewer.until(|room| room.position.is_over()).await;
    viewer.ask(json!({"type": "get_event", "event": "class-7b"}), "event").await;
    seen.extend(Viewer::join(&relay, "main").await.heard);
    seen.append(&mut viewer.heard);
    for (tool, arguments) in [
        ("get_state", json!({})),
        ("get_state", json!({"game_id": id, "turn": 1})),
        ("list_games", json!({})),
        ("list_games", attempt()),
    ] {
        seen.push(relay.result(tool, arguments).await);
    }
    for path in ["games", &format!("games/{id}"), "leaderboard", "events", "events/class-7b"] {
        seen.push(relay.get(&format!("/api/{path}")).await);
    }
    let export = relay.export(&json!(id)).await;
    assert_eq!((export.seed, export.event), (None, Some("class-7b".into())));

    let retry = json!({"from_game": id, "from_turn": 1});
    let refusal = relay.refused("start_game", retry.clone(), "event_open").await;
    assert!(message_of(&refusal).contains("class-7b"), "{refusal}");
    relay.refused("review_game", json!({"game_id": id}), "event_open").await;
    let refusal = on_folder(folder.path(), &format!("review {id}")).await.unwrap_err();
    assert!(refusal.contains("class-7b"), "{refusal}");

    let seed = relay.edit_event("class-7b", "close").await["seed"].take();
    let digits = seed.to_string().replace('"', "");
    for answer in seen {
        assert!(!answer.to_string().contains(&digits), "{answer}");
    }
    assert_eq!(json!(relay.export(&json!(id)).await.seed), seed);
    relay.call("review_game", json!({"game_id": id})).await;
    relay.call("start_game", retry).await;
}

#[tokio::test]
async fn an_attempt_refuses_the_autopilot_and_another_board() {
    let relay = Relay::start().await;
    relay.create_event(race(json!({"mode": "wrap"}))).await;
    for (setting, value) in [("seed", json!(7)), ("width", json!(8)), ("mode", json!("walls"))] {
        let start = json!({"event": "class-7b", setting: value});
        relay.refused("start_game", start, "bad_argument").await;
    }
    relay.refused("start_game", json!({"event": "class-7c"}), "not_found").await;
    assert_eq!(relay.call("start_game", attempt()).await["mode"], "wrap");
    let refusal = relay.refused("auto_path_find", json!({}), "forbidden").await;
    assert!(message_of(&refusal).contains("autopilot"), "{refusal}");
    assert_eq!(column(&relay.event("class-7b").await, "attempts"), json!([1]));
}

#[tokio::test]
async fn the_operator_chooses_the_ways_of_playing() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut ai = StdioClient::start(folder.path(), &[]).await;
    let mut page = Viewer::player(&relay, "den", "Mei").await;
    for allowed in ["hand", "ai", "bot"] {
        relay.create_event(json!({"name": allowed, "format": "race", "allow": [allowed]})).await;
        let start = json!({"event": allowed, "room": allowed});
        let by_page = json!({"type": "start_attempt", "event": allowed});
        if allowed == "hand" {
            page.ask(by_page, "start").await;
        } else {
            page.refused(by_page, "forbidden").await;
        }
        assert_eq!(ai.result("start_game", start.clone()).await["isError"], allowed != "ai");
        assert_eq!(relay.result("start_game", start).await["isError"], allowed != "bot");
        assert_eq!(column(&relay.event(allowed).await, "attempts"), json!([1]));
    }
    // Nor can an AI play on in an attempt that was begun by hand.
    let step = json!({"room": "den", "direction": "up"});
    assert_eq!(ai.result("move_step", step).await["isError"], true);
}

#[tokio::test]
async fn closing_ends_the_attempts_as_they_stand_and_refuses_new_ones() {
    let relay = Relay::start().await;
    relay.create_event(race(json!({}))).await;
    relay.call("start_game", attempt_by("Ada")).await;
    relay.eat("main").await;
    let closed = relay.edit_event("class-7b", "close").await;
    assert_eq!(column(&closed, "score"), json!([10]));
    assert_eq!(relay.state().await["end_reason"], "stopped");
    relay.refused("start_game", attempt_by("Ada"), "event_closed").await;
    assert_eq!(relay.edit_event("class-7b", "close").await, closed);
}

#[tokio::test]
async fn a_race_closes_at_its_time_even_if_no_relay_ran_then() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let report = relay.create_event(race(json!({"closes_in_s": 3600}))).await;
    assert!((3500..=3600).contains(&report["seconds_left"].as_u64().unwrap()), "{report}");
    relay.call("start_game", attempt_by("Ada")).await;
    relay.eat("main").await;
    relay.kill().await;
    let db = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
    db.execute("UPDATE events SET closes_at = closes_at - 3600000", []).unwrap();

    let relay = Relay::in_folder(folder.path(), &[]).await;
    eventually(async || relay.state().await["status"] == "over").await;
    assert_eq!(column(&relay.closed_event("class-7b").await, "score"), json!([10]));

    relay.create_event(json!({"name": "brief", "format": "race", "closes_in_s": 1})).await;
    assert!(relay.closed_event("brief").await.get("seed").is_some());
}

#[tokio::test]
async fn an_attempt_goes_on_after_a_crash_and_is_counted_once() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.create_event(race(json!({}))).await;
    relay.call("start_game", attempt_by("Ada")).await;
    relay.eat("main").await;
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.eat("main").await;
    let ended = relay.result("end_game", json!({})).await;
    assert!(text_of(&ended).contains("place 1 of 1, with a best score of 20"), "{ended}");
    assert!(ended["structuredContent"].get("seed").is_none(), "{ended}");
    assert_eq!(column(&relay.event("class-7b").await, "attempts"), json!([1]));
}

#[tokio::test]
async fn a_player_who_is_removed_before_the_close_leaves_the_standings() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    relay.create_event(race(json!({}))).await;
    relay.create_event(json!({"name": "cup", "format": "league"})).await;
    let (amy, stranger) = (relay.join("Amy").await, relay.join("Stranger").await);
    for player in [&amy, &stranger] {
        player.call("start_game", attempt()).await;
        player.call("join_match", json!({"event": "cup"})).await;
    }
    let id = stranger.call("end_game", json!({})).await["game_id"].take();
    on_folder(folder.path(), "players remove Stranger").await.unwrap();
    assert_eq!(relay.export(&id).await.seed, None);
    for event in ["class-7b", "cup"] {
        assert_eq!(column(&relay.event(event).await, "player_id"), json!([amy.id]));
        assert_eq!(column(&relay.edit_event(event, "close").await, "player_id"), json!([amy.id]));
    }
    let list = relay.get("/api/events").await;
    assert_eq!([&list["events"][0]["entrants"], &list["events"][1]["entrants"]], [1, 1]);

    on_folder(folder.path(), "players remove Amy").await.unwrap();
    assert_eq!(column(&relay.event("class-7b").await, "player_id"), json!([amy.id]));
}

#[tokio::test]
async fn only_the_operator_makes_starts_and_closes_events() {
    let relay = Relay::with(SHARED).await;
    relay.create_event(race(json!({}))).await;
    let amy = relay.join("Amy").await;
    for sender in [&amy.api, &relay.bearing(None)] {
        for path in ["", "/class-7b/start", "/class-7b/close", "/daily/close"] {
            let (status, _) = sender.post(&format!("/api/events{path}"), race(json!({}))).await;
            assert_eq!(status, StatusCode::FORBIDDEN, "{path}");
        }
    }
    let mut stranger = Viewer::join(&relay, "main").await;
    stranger.refused(json!({"type": "start_attempt", "event": "class-7b"}), "unauthorized").await;
    let report = relay.event("class-7b").await;
    assert_eq!((&report["status"], &report["standings"]), (&json!("open"), &json!([])));
}

#[tokio::test]
async fn a_bad_request_for_an_event_is_refused_with_its_cause() {
    let relay = Relay::start().await;
    relay.create_event(race(json!({}))).await;
    for (settings, cause) in [
        (json!({"name": "class  7b"}), "class-7b"),
        (json!({"name": "a/b"}), "letters, digits"),
        (json!({"name": "x", "attempts": 0}), "attempts from 1 to 100"),
        (json!({"name": "x", "bots": ["champion"]}), "only in leagues"),
        (json!({"name": "x", "attemps": 2}), "attemps"),
        (json!({"name": "x", "format": "cup"}), "cup"),
    ] {
        let (status, refusal) = relay.post("/api/events", race(settings)).await;
        assert!(status.is_client_error(), "{status}");
        assert!(message_of(&refusal).contains(cause), "{refusal}");
    }
    assert_eq!(relay.get("/api/events").await["events"].as_array().unwrap().len(), 1);
}
