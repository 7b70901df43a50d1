//! Joining a shared relay, and what then belongs to a player.

use futures_util::future::join_all;
use reqwest::StatusCode;
use serde_json::{Value, json};

use crate::support::{
    JOIN_CODE, Relay, SHARED, StdioClient, Viewer, folder, message_of, on_folder,
};

fn code_of((status, body): (StatusCode, Value)) -> (u16, String) {
    (status.as_u16(), body["error"]["code"].as_str().unwrap_or("ok").to_owned())
}

#[tokio::test]
async fn a_generated_join_code_is_printed_and_kept() {
    let folder = folder();
    let mut codes = Vec::new();
    for name in ["Amy", "Ben"] {
        let relay = Relay::in_folder(folder.path(), &["--token", "secret"]).await;
        let link = relay.banner.lines().find_map(|line| line.strip_prefix("Join:")).unwrap().trim();
        let code = link.split_once("/#join=").unwrap().1.to_owned();
        assert_eq!(relay.try_join(&code, name).await.0, StatusCode::OK);
        assert_eq!(relay.get_private("/api/info").await.1["join_link"], link);
        assert_eq!(relay.get("/api/info").await.get("join_link"), None);
        codes.push(code);
        relay.kill().await;
    }
    assert_eq!(codes[0], codes[1]);
}

#[tokio::test]
async fn a_relay_that_is_not_shared_has_no_join_link() {
    let relay = Relay::start().await;
    assert!(!relay.banner.contains("Join"), "{}", relay.banner);
    assert_eq!(code_of(relay.try_join("", "Amy").await), (403, "forbidden".into()));
}

#[tokio::test]
async fn each_mistake_in_joining_has_its_own_error() {
    let relay = Relay::with(&[SHARED, &["--max-players", "2"]].concat()).await;
    let cases = [
        ("class-7a", "Amy", 403, "bad_code"),
        ("", "Amy", 403, "bad_code"),
        (" CLASS-7B。", "Amy", 200, "ok"),
        (JOIN_CODE, "ａｍｙ ", 409, "name_taken"),
        (JOIN_CODE, "\u{200b}", 400, "bad_name"),
        (JOIN_CODE, "小明", 200, "ok"),
        (JOIN_CODE, "Cy", 403, "player_limit"),
    ];
    for (code, name, status, expected) in cases {
        assert_eq!(
            code_of(relay.try_join(code, name).await),
            (status, expected.into()),
            "{name:?}"
        );
    }
    let malformed = relay.post("/api/players", json!({"name": 7})).await;
    assert_eq!(code_of(malformed), (400, "bad_message".into()));
}

#[tokio::test]
async fn a_class_joins_at_once_from_one_address_and_a_name_goes_to_one_of_them() {
    let relay = Relay::with(SHARED).await;
    let names: Vec<_> = (0..60).map(|number| format!("Student {}", number / 2)).collect();
    let answers = join_all(names.iter().map(|name| relay.try_join(JOIN_CODE, name))).await;
    let count = |status| answers.iter().filter(|(answered, _)| *answered == status).count();
    assert_eq!([count(StatusCode::OK), count(StatusCode::CONFLICT)], [30, 30]);

    assert_eq!(relay.get_private("/api/players").await.1["players"].as_array().unwrap().len(), 30);
    assert_eq!(relay.bearing(None).get_private("/api/players").await.0, StatusCode::UNAUTHORIZED);
}

#[tokio::test]
async fn guessing_the_code_is_rate_limited() {
    let relay = Relay::with(SHARED).await;
    let mut guesses = 0;
    while code_of(relay.try_join("guess", "Eve").await) != (429, "rate_limited".into()) {
        guesses += 1;
        assert!(guesses < 1000);
    }
    assert!(guesses >= 100, "a class may mistype it {guesses} times");
}

#[tokio::test]
async fn a_players_ai_plays_in_their_room_and_a_rename_shows_everywhere() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    relay.join("Ben").await;
    let mut ai = StdioClient::start(folder.path(), &["--key", &amy.key]).await;
    let mut page = amy.page(&amy.room).await;

    ai.call("start_game", json!({"player": "Ben"})).await;
    ai.call("auto_path_find", json!({"tick_ms": 0, "stop_at_score": 100})).await;
    let finished = ai.call("wait_for", json!({})).await;
    assert_eq!((&finished["room"], &finished["score"]), (&json!(amy.room), &json!(100)));
    assert_eq!(relay.ranked("autopilot").await, ["Amy · tester"]);
    amy.lose_match("Claude").await;
    ai.call("auto_path_find", json!({"tick_ms": 60_000})).await;

    assert_eq!(
        code_of(amy.post("/api/me", json!({"name": "ben"})).await),
        (409, "name_taken".into())
    );
    assert_eq!(amy.post("/api/me", json!({"name": "Ann"})).await.1["name"], "Ann");
    page.until(|room| {
        room.control().driver.as_ref().is_some_and(|it| it.name == "Ann · autopilot")
    })
    .await;
    assert_eq!(page.room.owner.as_ref().unwrap().name, "Ann");
    assert_eq!(relay.ranked("arena").await, ["greedy", "Ann · Claude"]);
    let export = format!("/api/games/{}", finished["game_id"].as_str().unwrap());
    let profile = format!("/api/players/{}", amy.id);
    for path in ["/api/live", "/api/games", "/api/leaderboard", &export, &profile] {
        let text = relay.get(path).await.to_string();
        assert!(text.contains("Ann · ") && !text.contains("Amy"), "{path}: {text}");
    }
    let listed = relay.call("list_games", json!({"player": "ann"})).await;
    assert_eq!(listed["games"].as_array().unwrap().len(), 3);
}

#[tokio::test]
async fn a_player_has_a_few_rooms_besides_their_home_and_keeps_them_through_a_restart() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let amy = relay.join("Amy").await;
    let ben = relay.join("Ben").await;
    for room in ["a", "b", "c", "d"] {
        amy.call("start_game", json!({"room": room})).await;
    }
    let refusal = amy.refused("start_game", json!({"room": "e"}), "room_limit").await;
    assert!(message_of(&refusal).contains(&amy.room));
    amy.call("start_game", json!({})).await;
    ben.call("start_game", json!({"room": "e"})).await;
    relay.kill().await;

    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let [amy, ben] = [amy, ben].map(|player| relay.bearing(Some(&player.key)));
    amy.call("end_game", json!({"room": "a"})).await;
    for room in ["a", "b", "main"] {
        ben.refused("start_game", json!({"room": room}), "not_owner").await;
    }
}

#[tokio::test]
async fn a_challenge_reaches_its_player_in_any_room_and_a_closed_page_holds_the_match_back() {
    let relay = Relay::with(SHARED).await;
    let amy = relay.join("Amy").await;
    let ben = relay.join("Ben").await;
    let mut amys_page = amy.page(&amy.room).await;
    let mut bens_page = ben.page("main").await;
    assert_eq!(bens_page.expect("own_seats").await["seats"], json!([]));

    let duel = amys_page.ask(json!({"type": "challenge", "player_id": ben.id}), "challenged").await;
    let room = duel["room"].as_str().unwrap();
    let seat = bens_page.expect("own_seats").await["seats"][0].take();
    assert_eq!([&seat["room"], &seat["stage"], &seat["host"]["name"]], [room, "kept", "Amy"]);

    let mut bens_page = ben.page(room).await;
    drop(amys_page);
    bens_page.until(|room| room.is_seat_reserved(0)).await;
    bens_page.ask(json!({"type": "join_match"}), "seated").await;
    assert_eq!(relay.call("get_state", json!({"room": room})).await["status"], "ready");
    amy.page(room).await.ask(json!({"type": "join_match"}), "seated").await;
    assert_eq!(relay.call("get_state", json!({"room": room})).await["status"], "running");
}

#[tokio::test]
async fn a_closed_page_without_a_key_holds_the_match_back_and_a_reloaded_one_does_not() {
    let relay = Relay::start().await;
    relay.call("start_match", json!({"room": "main", "seats": 3})).await;
    let open = async |browser: &str| {
        let mut page = Viewer::join(&relay, "main").await;
        page.send(json!({"type": "tab", "id": browser, "browser": browser})).await;
        page
    };
    let join = json!({"type": "join_match"});
    let seat = open("reloads").await.ask(join.clone(), "seated").await["seat"].take();
    let mut reloaded = open("reloads").await;
    reloaded.ask(json!({"type": "resume_seat", "seat": seat}), "seated").await;
    open("leaves").await.ask(join, "seated").await;

    reloaded.until(|room| room.is_seat_reserved(1)).await;
    assert!(!reloaded.room.is_seat_reserved(0));
}

#[tokio::test]
async fn a_link_to_main_names_it_once_the_bare_address_leads_players_home() {
    let relay = Relay::with(SHARED).await;
    let bare = format!("http://localhost:{}/", relay.port);
    assert_eq!(relay.state().await["watch_url"], bare);
    relay.join("Amy").await;
    assert_eq!(relay.state().await["watch_url"], bare + "?room=main");
}

#[tokio::test]
async fn a_game_can_be_signed_after_someone_else_has_started_the_next() {
    let relay = Relay::start().await;
    let mut page = Viewer::join(&relay, "main").await;
    page.send(json!({"type": "tab", "id": "t"})).await;
    let game_id = page.ask(json!({"type": "start"}), "start").await["game_id"].take();
    page.eat(&relay).await;
    relay.call("start_game", json!({})).await;

    for name in ["Mie", "Mei"] {
        page.rename(name).await;
        page.send(json!({"type": "sign", "game_id": game_id})).await;
        page.ask(json!({"type": "ping"}), "pong").await;
        assert_eq!(relay.ranked("people").await, [name]);
    }
    assert_eq!(relay.export(&game_id).await.turns[0].driver.as_ref().unwrap().name, "Mei");
}

#[tokio::test]
async fn a_key_is_in_no_file_log_traffic_row_or_export_wherever_a_model_pastes_it() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[SHARED, &["--log", "debug"]].concat()).await;
    let amy = relay.join("Amy").await;
    let key = amy.key.as_str();
    let mut page = amy.page(&amy.room).await;
    page.send(json!({"type": "follow", "traffic": true})).await;

    let mut ai = StdioClient::start(folder.path(), &["--key", key, "--log", "debug"]).await;
    let started = ai.call("start_game", json!({"player": key})).await;
    ai.call("move_step", json!({"direction": "up", "note": format!("我的 key 是{key}。")})).await;
    for field in ["seat", "room", "game_id", "key"] {
        ai.result("get_state", json!({field: key})).await;
    }
    let request =
        amy.with_bearer(amy.client.post(amy.url("/tools/call"))).header("user-agent", key);
    request.json(&json!({"name": "end_game"})).send().await.unwrap();
    while !page.next().await.to_string().contains("end_game") {}
    amy.post("/api/me", json!({"name": key})).await;

    let mut texts = vec![
        json!(page.heard).to_string(),
        json!(relay.export(&started["game_id"]).await).to_string(),
        on_folder(folder.path(), "players list").await.unwrap(),
        ai.close().await.1,
        relay.stop("TERM").await.1,
    ];
    for file in std::fs::read_dir(folder.path()).unwrap() {
        texts.push(String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).into());
    }
    let most_of_the_secret = &key["player_".len()..][..16];
    for text in texts {
        assert!(!text.contains(most_of_the_secret), "{text}");
    }
}
