//! The socket messages of a lobby, and which of them need the relay's token.

use serde_json::{Value, json};
use snake_shared::wire::Status;

use crate::support::{Relay, Viewer};

async fn shared_relay() -> Relay {
    Relay::with(&["--token", "open-sesame"]).await
}

fn message_about_game(kind: &str, page: &Viewer) -> Value {
    json!({"type": kind, "game_id": page.room.game_id})
}

async fn kept_seats(page: &mut Viewer) -> Value {
    page.ask(json!({"type": "get_kept_seats"}), "kept_seats").await["seats"].take()
}

#[tokio::test]
async fn any_page_with_the_token_sees_each_invitation_and_can_free_its_seat() {
    let relay = shared_relay().await;
    let mut host = Viewer::player(&relay, "main", "Lin").await;
    host.ask(json!({"type": "start_match", "seats": 4, "bots": ["careful"]}), "hosting").await;
    let person = host.ask(json!({"type": "invite"}), "invitation").await["seat"].take();
    let client = host.ask(json!({"type": "invite_client"}), "invitation").await["seat"].take();
    host.ask(json!({"type": "join_match"}), "seated").await;

    let mut other = Viewer::player(&relay, "main", "Lin").await;
    let expected = json!([
        {"snake": 1, "for": "person", "seat": person},
        {"snake": 2, "for": "client", "seat": client},
    ]);
    assert_eq!(kept_seats(&mut other).await, expected);

    let free = |snake| json!({"type": "free_seat", "game_id": host.room.game_id, "snake": snake});
    let mut guest = Viewer::join(&relay, "main").await;
    guest.refused(json!({"type": "get_kept_seats"}), "unauthorized").await;
    guest.refused(free(1), "unauthorized").await;
    other.refused(free(3), "bad_argument").await;
    other.refused(free(4), "no_match").await;
    for snake in [0, 1] {
        other.send(free(snake)).await;
        other.until(|room| room.seats()[snake].is_open()).await;
    }
    guest.refused(json!({"type": "join_match", "seat": person}), "bad_seat").await;
    assert_eq!(kept_seats(&mut other).await, json!([expected[1]]));
}

#[tokio::test]
async fn the_token_ends_a_match_from_a_page_and_its_host_does_not_forfeit() {
    let relay = shared_relay().await;
    relay.call("start_match", json!({"room": "main", "bots": ["greedy"]})).await;
    let seated = relay.call("join_match", json!({"room": "main", "player": "Ada"})).await;
    relay
        .call("move_step", json!({"seat": seated["seat"], "direction": seated["direction"]}))
        .await;

    let mut viewer = Viewer::join(&relay, "main").await;
    viewer.refused(message_about_game("end_match", &viewer), "unauthorized").await;
    let mut operator = Viewer::player(&relay, "main", "Lin").await;
    let end = operator.ask(message_about_game("end_match", &operator), "end").await;
    assert_eq!(end["end_reason"], "stopped");
    assert!(relay.ranked("arena").await.is_empty());
    operator.refused(message_about_game("end_match", &operator), "no_match").await;
}

#[tokio::test]
async fn a_rematch_seats_the_bots_and_reserves_each_players_seat() {
    let relay = shared_relay().await;
    let mut host = Viewer::player(&relay, "main", "Lin").await;
    let setup = json!({
        "type": "start_match", "seats": 3, "side": 15, "bots": ["careful"], "turn_timeout_s": 77,
    });
    host.ask(setup, "hosting").await;
    let key = host.ask(json!({"type": "invite"}), "invitation").await["seat"].take();
    let mut guest = Viewer::join(&relay, "main").await;
    guest.ask(json!({"type": "join_match", "seat": key}), "seated").await;
    let join = |player| json!({"room": "main", "player": player});
    let ada = json!({"seat": relay.call("join_match", join("Ada")).await["seat"]});
    let rematch = message_about_game("rematch", &host);
    host.refused(rematch.clone(), "match_in_progress").await;
    host.ask(message_about_game("end_match", &host), "end").await;
    let first = host.room.clone();

    guest.refused(rematch.clone(), "unauthorized").await;
    host.ask(rematch.clone(), "hosting").await;
    host.refused(rematch, "stale_game").await;
    let expected = json!([
        {"snake": 1, "for": "rematch", "player": {"kind": "person", "name": "Player"}},
        {"snake": 2, "for": "rematch", "player": {"kind": "client", "name": "Ada"}},
    ]);
    assert_eq!(kept_seats(&mut host).await, expected);
    relay.refused("join_match", join("Eve"), "match_full").await;
    host.refused(json!({"type": "join_match"}), "match_full").await;

    let told = relay.call("get_state", ada.clone()).await["notices"].to_string();
    assert!(told.contains("call join_match in room main"), "{told}");
    relay.call("join_match", join("Ada")).await;
    assert_eq!(relay.call("get_state", ada).await["notices"], Value::Null);
    guest.ask(json!({"type": "join_match", "seat": key}), "seated").await;
    host.until(|room| room.status == Status::Running).await;
    assert_ne!(host.room.game_id, first.game_id);
    assert!((0..3).all(|snake| host.room.player_of(snake) == first.player_of(snake)));
    assert_eq!(
        (host.room.position.board.size(), host.room.arena().unwrap().turn_timeout_s),
        (first.position.board.size(), 77)
    );
}

#[tokio::test]
async fn only_the_tab_that_took_a_seat_finds_it_again() {
    let relay = Relay::start().await;
    let tab = async |id| {
        let mut page = Viewer::player(&relay, "main", "Lin").await;
        page.send(json!({"type": "tab", "id": id, "browser": "one"})).await;
        page
    };
    let find = json!({"type": "find_seat"});
    let mut first = tab("a").await;
    first.ask(json!({"type": "start_match"}), "hosting").await;
    let seated = first.ask(json!({"type": "join_match"}), "seated").await;
    assert_eq!(tab("a").await.ask(find.clone(), "seated").await, seated);

    let mut other = tab("b").await;
    other.send(find).await;
    other.ask(json!({"type": "ping"}), "pong").await;
    assert!(other.heard.iter().all(|message| message["type"] != "seated"));
}

#[tokio::test]
async fn viewers_learn_the_time_left_of_a_lockstep_turn_and_of_the_countdown_after_it() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "Lin").await;
    let setup =
        json!({"type": "start_match", "seats": 3, "bots": ["careful"], "turn_timeout_s": 600});
    page.ask(setup, "hosting").await;
    let seated = page.ask(json!({"type": "join_match"}), "seated").await;
    let mut ai = relay.call("join_match", json!({"room": "main", "player": "Ada"})).await;
    let seat = ai["seat"].take();
    let first = page.expect("deadline").await;
    let late = Viewer::join(&relay, "main").await.expect("deadline").await;
    assert_eq!((&first["turn"], &late["turn"]), (&json!(0), &json!(0)));
    let ms_left = |deadline: &Value| deadline["ms_left"].as_u64().unwrap();
    assert!(3000 < ms_left(&late) && ms_left(&late) <= ms_left(&first), "{first} {late}");

    // Every start is one cell from a wall. The client goes into it, and the page away from it.
    let toward_wall = |head_y: i64| if head_y < 5 { "up" } else { "down" };
    let away = toward_wall(10 - i64::from(page.room.position.snakes[1].head().y));
    let fatal = toward_wall(page.room.position.snakes[2].head().y.into());
    let mut deadline = first;
    while page.room.position.snakes[2].is_alive() {
        let turn = page.room.position.turn + 1;
        page.send(json!({"type": "move", "seat": seated["seat"], "turn": turn, "direction": away}))
            .await;
        relay.call("move_step", json!({"seat": seat, "direction": fatal})).await;
        deadline = page.expect("deadline").await;
        assert_eq!(deadline["turn"], turn);
    }
    assert!(ms_left(&deadline) <= 3000, "{deadline}");
}

#[tokio::test]
async fn a_duel_that_opens_with_its_seats_taken_has_the_short_countdown() {
    let relay = Relay::start().await;
    let mut page = Viewer::player(&relay, "main", "Lin").await;
    let setup = json!({"type": "start_match", "bots": ["greedy"], "join": true});
    let deadline = page.ask(setup, "deadline").await;
    assert!(deadline["ms_left"].as_u64().unwrap() <= 3000, "{deadline}");
}
