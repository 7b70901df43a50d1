//! What a page is told of how its game counts.

use serde_json::{Value, json};

use crate::support::{Relay, Viewer};

async fn tab(relay: &Relay, id: &str, browser: &str) -> Viewer {
    let mut page = Viewer::player(relay, "main", "Mei").await;
    page.send(json!({"type": "tab", "id": id, "browser": browser})).await;
    page
}

async fn standing(page: &mut Viewer) -> Value {
    page.ask(json!({"type": "get_standing"}), "standing").await
}

async fn take_over(page: &mut Viewer) {
    page.send(json!({"type": "take_over", "game_id": page.room.game_id})).await;
    page.ask(json!({"type": "ping"}), "pong").await;
}

#[tokio::test]
async fn a_score_is_unaided_while_only_tabs_of_one_browser_have_moved() {
    let relay = Relay::start().await;
    let mut first = tab(&relay, "1", "home").await;
    first.ask(json!({"type": "start"}), "start").await;
    first.eat(&relay).await;
    let mut second = tab(&relay, "2", "home").await;
    assert_eq!(standing(&mut second).await["has_played"], false);
    take_over(&mut second).await;
    second.eat(&relay).await;
    let own = standing(&mut second).await;
    assert_eq!(
        json!([own["has_played"], own["unaided_score"], own["place"]]),
        json!([true, 20, null])
    );

    let mut friend = tab(&relay, "3", "away").await;
    assert_eq!(standing(&mut friend).await.get("unaided_score"), None);
    take_over(&mut friend).await;
    friend.eat(&relay).await;
    for page in [&mut second, &mut friend] {
        assert_eq!(standing(page).await.get("unaided_score"), None);
    }
}

#[tokio::test]
async fn a_client_or_the_autopilot_is_help() {
    let relay = Relay::start().await;
    let mut page = tab(&relay, "1", "home").await;
    let help = [
        ("move_step", json!({"direction": "down"})),
        ("auto_path_find", json!({"tick_ms": 60000})),
    ];
    for (tool, arguments) in help {
        page.ask(json!({"type": "start", "take_over": true}), "start").await;
        page.step("right").await;
        assert!(standing(&mut page).await["unaided_score"].is_u64());
        relay.call(tool, arguments).await;
        assert_eq!(standing(&mut page).await.get("unaided_score"), None, "{tool}");
    }
}

#[tokio::test]
async fn a_finished_games_place_is_its_row_in_the_rankings() {
    let relay = Relay::start().await;
    let mut page = tab(&relay, "1", "home").await;
    for _ in 0..5 {
        let game = relay.play_game(json!({})).await;
        let rows = relay.get("/api/leaderboard").await["clients"].take();
        let row = rows.as_array().unwrap().iter().position(|row| row["game_id"] == game["game_id"]);
        assert_eq!(standing(&mut page).await["place"], json!(["clients", row.unwrap() + 1]));
    }
    relay.play_game(json!({"seed": 1})).await;
    assert_eq!(standing(&mut page).await.get("place"), None);
}

#[tokio::test]
async fn a_seat_learns_its_players_place_and_the_ratings_count_wins_and_losses() {
    let relay = Relay::start().await;
    for _ in 0..2 {
        relay.lose_match("Ada").await;
    }
    let mut page = tab(&relay, "1", "home").await;
    page.ask(json!({"type": "start_match"}), "hosting").await;
    let own = page.ask(json!({"type": "join_match"}), "seated").await["seat"].take();
    let rival = relay.call("join_match", json!({"room": "main", "player": "Ada"})).await;
    // Every start is one cell from a wall, so both snakes die on turn 2.
    let to_wall =
        |snake: usize| if page.room.position.snakes[snake].head().y < 5 { "up" } else { "down" };
    let directions = [0, 1].map(to_wall);
    for turn in [1, 2] {
        page.send(json!({"type": "move", "seat": own, "turn": turn, "direction": directions[0]}))
            .await;
        relay.call("move_step", json!({"seat": rival["seat"], "direction": directions[1]})).await;
    }
    let answer = page.ask(json!({"type": "get_standing", "seat": own}), "standing").await;
    assert_eq!(answer["place"], json!(["arena", 2]));
    assert_eq!(
        relay.tallies().await,
        json!([["greedy", 2, 0, 0], ["Mei", 0, 1, 0], ["Ada", 0, 1, 2]])
    );
}
