//! Each transport tells the game who is playing, so that the right player gets the credit. The
//! rules for credit are tested as tables in `crates/game`.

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
async fn the_name_that_starts_a_game_covers_a_stdio_client_that_is_started_again() {
    let cases = [("a", true, "Ada"), ("a", false, "a"), ("b", true, "b")];
    for (application, is_started_later, expected) in cases {
        let folder = folder();
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let mut mover = StdioClient::named(folder.path(), application).await;
        let mut starter = StdioClient::named(folder.path(), "a").await;
        starter.call("start_game", json!({"player": "Ada"})).await;
        if is_started_later {
            mover = StdioClient::named(folder.path(), application).await;
        }
        client_eats(&mut mover).await;
        assert_eq!(relay.ranked("clients").await, [expected], "{application} {is_started_later}");
    }
}

#[tokio::test]
async fn a_game_is_ranked_when_a_new_one_replaces_it_and_when_the_autopilot_ends_it() {
    let relay = Relay::start().await;
    page_game(&relay, "Mei").await;
    relay.call("start_game", json!({"player": "Ada"})).await;
    relay.call("auto_path_find", json!({"tick_ms": 0, "stop_at_score": 20})).await;
    relay.call("wait_for", json!({})).await;
    assert_eq!(relay.ranked("people").await, ["Mei"]);
    assert_eq!(relay.ranked("autopilot").await, ["Ada"]);
    assert!(relay.ranked("clients").await.is_empty());
}

#[tokio::test]
async fn a_game_that_is_played_on_the_board_in_a_chat_is_unranked() {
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
async fn a_name_that_is_typed_after_the_end_reaches_the_ranking_and_the_export() {
    let relay = Relay::start().await;
    // A name that has only invisible characters counts as no name.
    let mut page = page_game(&relay, "\u{200b}").await;
    end(&mut page).await;
    page.rename("Bob").await;
    assert_eq!(relay.ranked("people").await, ["Bob"]);
    let players = relay.export(&json!(page.room.game_id)).await.players;
    assert_eq!(json!(players), json!([{"kind": "person", "name": "Bob"}]));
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
async fn the_pace_message_marks_a_game_as_step_by_step() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "Mei").await;
    page.send(json!({"type": "pace", "step_by_step": true})).await;
    page.ask(json!({"type": "start"}), "start").await;
    page.eat(&relay).await;
    end(&mut page).await;
    assert_eq!(relay.get("/api/leaderboard").await["people"][0]["step_by_step"], true);
}

#[tokio::test]
async fn a_host_who_stops_a_match_is_told_from_its_rival_by_its_connection() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut host = StdioClient::start(folder.path(), &[]).await;
    let mut rival = StdioClient::start(folder.path(), &[]).await;
    let host_key = host.call("start_match", json!({"room": "main"})).await["host_key"].take();
    let straight_on =
        |seated: Value| json!({"seat": seated["seat"], "direction": seated["direction"]});
    let host_move = straight_on(host.call("join_match", json!({"player": "Host"})).await);
    let rival_move = straight_on(rival.call("join_match", json!({"player": "Rival"})).await);
    tokio::join!(host.call("move_step", host_move), rival.call("move_step", rival_move));
    host.call("end_game", json!({"host_key": host_key})).await;
    assert_eq!(relay.ranked("arena").await, ["Rival", "Host"]);
}

#[tokio::test]
async fn a_name_that_is_typed_in_a_lobby_reaches_the_seat() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "").await;
    page.ask(json!({"type": "start_match"}), "hosting").await;
    page.ask(json!({"type": "join_match"}), "seated").await;
    page.rename("Mei").await;
    page.until(|room| room.player_of(0).is_some_and(|player| player.name == "Mei")).await;
}

#[tokio::test]
async fn a_bot_that_is_not_running_or_not_known_is_reported_and_not_rated() {
    // This socket is bound but does not listen, so its port refuses connections and stays ours.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let flag = format!("--bot=mine=http://{}", closed.local_addr().unwrap());
    for is_restarted_without_bot in [false, true] {
        let folder = folder();
        let mut relay = Relay::in_folder(folder.path(), &[&flag]).await;
        relay.call("start_match", json!({"room": "main", "bots": ["mine"]})).await;
        if is_restarted_without_bot {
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
