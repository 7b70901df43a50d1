//! The `get_standing` message, which tells a page how its game counts and what its place is.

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

#[tokio::test]
async fn the_tab_message_tells_tabs_and_browsers_apart() {
    let relay = Relay::start().await;
    let mut player = tab(&relay, "1", "home").await;
    player.ask(json!({"type": "start"}), "start").await;
    player.eat(&relay).await;
    // The columns: the tab, its browser, and its `has_played`, `unaided_score` and `place`.
    let cases = [
        ("1", "home", json!([true, 10, null])),
        ("2", "home", json!([false, 10, null])),
        ("3", "away", json!([false, null, null])),
    ];
    for (id, browser, expected) in cases {
        let reply = standing(&mut tab(&relay, id, browser).await).await;
        assert_eq!(json!([reply["has_played"], reply["unaided_score"], reply["place"]]), expected);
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
