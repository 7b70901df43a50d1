//! Who a game counts for, through the real transports. The rule's own table is in `game::ranking`.

use serde_json::{Value, json};

use crate::support::{Relay, StdioClient, Viewer, folder, text_of, toward_food};

async fn client_eats(client: &mut StdioClient) {
    let mut state = client.call("get_state", json!({})).await;
    while state["score"] == 0 {
        state = client.call("move_step", json!({"direction": toward_food(&state)})).await;
    }
    client.call("end_game", json!({})).await;
}

async fn page_game(relay: &Relay, name: &str) -> Viewer {
    let mut page = Viewer::player(relay, "main", name).await;
    page.ask(json!({"type": "start", "take_over": true}), "start").await;
    page.eat(relay).await;
    page
}

async fn end(page: &mut Viewer) {
    page.ask(json!({"type": "end", "game_id": page.room.game_id}), "end").await;
}

#[tokio::test]
async fn the_name_that_starts_a_game_covers_only_the_client_that_gave_it() {
    for (movers_name, is_started_later, expected) in
        [("b", false, "b"), ("b", true, "b"), ("a", false, "a"), ("a", true, "Ada")]
    {
        let folder = folder();
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let mut mover = StdioClient::named(folder.path(), movers_name).await;
        StdioClient::named(folder.path(), "a")
            .await
            .call("start_game", json!({"player": "Ada"}))
            .await;
        if is_started_later {
            mover = StdioClient::named(folder.path(), movers_name).await;
        }
        client_eats(&mut mover).await;
        assert_eq!(relay.ranked("clients").await, [expected], "{movers_name} {is_started_later}");
    }
}

#[tokio::test]
async fn the_autopilot_has_helped_once_it_is_on_and_its_ranking_says_whom() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({"player": "Ada"})).await;
    assert_eq!(relay.call("auto_path_find", json!({"tick_ms": 60_000})).await["turn"], 0);
    relay.eat("main").await;
    relay.call("end_game", json!({})).await;
    for (player, target) in [(json!("Bo"), 30), (json!(null), 20)] {
        relay.call("start_game", json!({"player": player})).await;
        relay.call("auto_path_find", json!({"tick_ms": 0, "stop_at_score": target})).await;
        relay.call("wait_for", json!({})).await;
    }
    assert_eq!(relay.ranked("autopilot").await, ["Bo", "autopilot", "Ada"]);
    assert!(relay.ranked("clients").await.is_empty());
}

#[tokio::test]
async fn presses_on_the_board_in_a_chat_rank_nowhere() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut client = StdioClient::start(folder.path(), &[]).await;
    client.call("start_game", json!({})).await;
    while relay.state().await["score"] == 0 {
        client.call("app_board", json!({"press": toward_food(&relay.state().await)})).await;
    }
    client.call("app_board", json!({"press": "stop"})).await;
    let nobody = json!({"people": [], "clients": [], "autopilot": [], "arena": []});
    assert_eq!(relay.get("/api/leaderboard").await, nobody);
}

#[tokio::test]
async fn a_name_that_is_typed_in_a_game_or_just_after_it_covers_all_of_it() {
    let cases = [
        ("", false, "Bob"),
        ("Bbo", false, "Bob"),
        ("\u{200b}", true, "Bob"),
        ("Mei", true, "Mei"),
    ];
    for (first_name, is_after, expected) in cases {
        let relay = Relay::start().await;
        let mut page = page_game(&relay, first_name).await;
        if !is_after {
            page.rename("Bob").await;
            page.eat(&relay).await;
        }
        end(&mut page).await;
        page.rename("Bob").await;
        Viewer::player(&relay, "main", "").await.rename("A watcher").await;
        assert_eq!(relay.ranked("people").await, [expected], "{first_name}");
        let players = relay.export(&json!(page.room.game_id)).await.players;
        assert_eq!(json!(players), json!([{"kind": "person", "name": expected}]));
    }
}

async fn tab(relay: &Relay, id: &str, name: &str) -> Viewer {
    let mut page = Viewer::player(relay, "main", name).await;
    page.send(json!({"type": "tab", "id": id})).await;
    page
}

async fn take_over_and_eat(page: &mut Viewer, relay: &Relay) {
    page.ask(json!({"type": "take_over", "game_id": page.room.game_id}), "control").await;
    page.eat(relay).await;
}

#[tokio::test]
async fn a_name_covers_what_its_tab_played_before_a_restart_and_no_other_tabs_moves() {
    for (id, expected) in [("first", "Bob"), ("second", "Player + Bob")] {
        let folder = folder();
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let mut page = tab(&relay, "first", "").await;
        page.ask(json!({"type": "start"}), "start").await;
        page.eat(&relay).await;
        relay.kill().await;

        let relay = Relay::in_folder(folder.path(), &[]).await;
        let mut page = tab(&relay, id, "").await;
        take_over_and_eat(&mut page, &relay).await;
        page.rename("Bob").await;
        end(&mut page).await;
        assert_eq!(relay.ranked("people").await, [expected]);
        page.refused(json!({"type": "tab", "id": "x".repeat(65)}), "bad_argument").await;
    }
}

#[tokio::test]
async fn a_page_with_no_name_is_credited_after_one_that_has_taken_a_name() {
    let relay = Relay::start().await;
    page_game(&relay, "").await.rename("Bob").await;
    let mut second = Viewer::player(&relay, "main", "").await;
    take_over_and_eat(&mut second, &relay).await;
    end(&mut second).await;
    assert_eq!(relay.ranked("people").await, ["Bob + Player"]);
}

#[tokio::test]
async fn a_game_that_was_played_step_by_step_is_marked_whether_or_not_its_page_says_so() {
    let marks = async |play: &dyn Fn(u32) -> (Option<bool>, u64)| {
        let relay = Relay::start().await;
        let mut page = Viewer::player(&relay, "main", "Mei").await;
        page.ask(json!({"type": "start"}), "start").await;
        while page.room.position.score() == 0 || page.room.position.turn < 7 {
            let (step_by_step, pause_ms) = play(page.room.position.turn);
            if let Some(step_by_step) = step_by_step {
                page.send(json!({"type": "pace", "step_by_step": step_by_step})).await;
            }
            tokio::time::sleep(std::time::Duration::from_millis(pause_ms)).await;
            page.step(&toward_food(&relay.state().await)).await;
        }
        end(&mut page).await;
        relay.get("/api/leaderboard").await["people"][0]["step_by_step"].take()
    };
    assert_eq!(marks(&|_| (Some(false), 0)).await, Value::Null);
    assert_eq!(marks(&|turn| (Some(turn == 0), 0)).await, true);
    assert_eq!(marks(&|turn| (None, if turn < 6 { 550 } else { 0 })).await, true);
}

#[tokio::test]
async fn a_host_who_stops_a_match_loses_it() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut host = StdioClient::start(folder.path(), &[]).await;
    let mut rival = StdioClient::start(folder.path(), &[]).await;
    for has_begun in [false, true] {
        let host_key = host.call("start_match", json!({"room": "main"})).await["host_key"].take();
        let step =
            |seated: Value| json!({"seat": seated["seat"], "direction": seated["direction"]});
        let hosts = step(host.call("join_match", json!({"player": "Host"})).await);
        let rivals = step(rival.call("join_match", json!({"player": "Rival"})).await);
        if has_begun {
            tokio::join!(host.call("move_step", hosts), rival.call("move_step", rivals));
        }
        host.call("end_game", json!({"host_key": host_key})).await;
        let expected: &[&str] = if has_begun { &["Rival", "Host"] } else { &[] };
        assert_eq!(relay.ranked("arena").await, expected);
    }
}

#[tokio::test]
async fn people_with_no_name_share_no_rating_and_one_may_give_a_name_in_the_match() {
    let relay = Relay::start().await;
    let (mut host, mut pages) = (Viewer::player(&relay, "main", "Host").await, Vec::new());
    // The widest board leaves the most time before the snakes, which go straight on, hit a wall.
    let setup = json!({"type": "start_match", "seats": 4, "side": 40});
    let host_key = host.ask(setup, "hosting").await["host_key"].take();
    for _ in 0..3 {
        pages.push(Viewer::player(&relay, "main", "").await);
        pages.last_mut().unwrap().ask(json!({"type": "join_match"}), "seated").await;
    }
    host.ask(json!({"type": "join_match"}), "seated").await;
    pages[0].rename("Mei").await;
    host.rename("Someone else").await;
    host.until(|room| room.position.turn > 0).await;
    host.ask(json!({"type": "end", "game_id": host.room.game_id, "host_key": host_key}), "end")
        .await;
    assert_eq!(relay.ranked("arena").await, ["Mei", "Host"]);
}

#[tokio::test]
async fn a_bot_that_is_not_running_or_not_known_is_reported_and_not_rated() {
    // Bound, so that nothing else can have the port, and not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let flag = format!("--bot=mine=http://{}", closed.local_addr().unwrap());
    for is_forgotten in [false, true] {
        let folder = folder();
        let mut relay = Relay::in_folder(folder.path(), &[&flag]).await;
        relay.call("start_match", json!({"room": "main", "bots": ["mine"]})).await;
        if is_forgotten {
            relay.kill().await;
            relay = Relay::in_folder(folder.path(), &[]).await;
        }
        Viewer::join(&relay, "main").await.send(json!({"type": "add_bot", "bot": "strong"})).await;
        let over = relay.result("wait_for", json!({})).await;
        assert_eq!(over["structuredContent"]["status"], "over");
        assert!(text_of(&over).contains("\"mine\" could not be reached"), "{over}");
        assert!(relay.ranked("arena").await.is_empty());
        let (_, log) = relay.stop("TERM").await;
        assert_eq!(log.matches("a bot cannot be reached").count(), 1, "{log}");
    }
}
