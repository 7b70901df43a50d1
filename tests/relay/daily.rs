//! The daily challenge, which every relay runs by itself.

use serde_json::{Value, json};

use crate::support::{Api, Relay, SHARED, STORE, Viewer, column, folder};

/// A time zone in which it is now about noon, so that no test crosses midnight.
fn zone_at_noon() -> String {
    let hour = snake_system::clock::unix_ms() / 3_600_000 % 24;
    format!("export TZ=NOON{}", hour - 12)
}

async fn own_entry(page: &mut Viewer) -> Value {
    page.ask(json!({"type": "get_event", "event": "daily"}), "event").await["you"].take()
}

async fn page_of_mei(relay: &Api) -> Viewer {
    let mut page = Viewer::join(relay, "main").await;
    page.send(json!({"type": "tab", "id": "t1", "browser": "b1"})).await;
    page.rename("Mei").await;
    page
}

#[tokio::test]
async fn bots_set_the_scores_to_beat_and_a_restart_keeps_the_challenge() {
    let folder = folder();
    let relay = Relay::after(&zone_at_noon(), folder.path()).await;
    let today = relay.event("daily").await;
    assert_eq!(today["name"], format!("daily-{}", today["title"].as_str().unwrap()));
    assert_eq!(column(&today, "kind"), json!(["bot", "bot", "bot"]));
    assert!(today["standings"][0]["score"].as_u64().unwrap() > 0, "{today}");
    assert!((11 * 3600..=12 * 3600).contains(&today["seconds_left"].as_u64().unwrap()), "{today}");
    assert_eq!(relay.get("/api/events").await["events"], json!([]));
    let first = relay.call("start_game", json!({"event": "daily"})).await;
    relay.kill().await;

    let relay = Relay::after(&zone_at_noon(), folder.path()).await;
    let second = relay.call("start_game", json!({"event": "Daily"})).await;
    assert_eq!([&first["food"], &first["mode"]], [&second["food"], &second["mode"]]);
    assert_eq!(relay.event("daily").await["standings"][0], today["standings"][0]);
}

#[tokio::test]
async fn a_streak_grows_with_each_day_that_is_played() {
    let folder = folder();
    let relay = Relay::after(&zone_at_noon(), folder.path()).await;
    let mut page = page_of_mei(&relay).await;
    assert_eq!(own_entry(&mut page).await["streak"], 0);
    page.ask(json!({"type": "start_attempt", "event": "daily"}), "start").await;
    let own = own_entry(&mut page).await;
    assert_eq!([&own["streak"], &own["attempts_left"]], [1, 2]);
    page.ask(json!({"type": "end", "game_id": page.room.game_id}), "end").await;
    relay.kill().await;

    // The challenge that Mei has played becomes yesterday's.
    let db = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
    db.execute_batch(
        "UPDATE events SET name = 'daily-' || date(title, '-1 day'), status = 'closed';
         UPDATE attempts SET event = (SELECT name FROM events)",
    )
    .unwrap();
    let relay = Relay::after(&zone_at_noon(), folder.path()).await;
    let mut page = page_of_mei(&relay).await;
    let own = own_entry(&mut page).await;
    assert_eq!([&own["streak"], &own["attempts_left"]], [1, 3]);
    page.ask(json!({"type": "start_attempt", "event": "daily"}), "start").await;
    assert_eq!(own_entry(&mut page).await["streak"], 2);
}

#[tokio::test]
async fn a_player_and_their_ai_meet_in_one_table() {
    let folder = folder();
    let set_up = format!("{}; export SNAKE_MCP_JOIN_CODE={}", zone_at_noon(), SHARED[1]);
    let relay = Relay::after(&set_up, folder.path()).await;
    let amy = relay.join("Amy").await;
    let mut page = amy.page(&amy.room).await;
    page.ask(json!({"type": "start_attempt", "event": "daily"}), "start").await;
    page.ask(json!({"type": "end", "game_id": page.room.game_id}), "end").await;
    amy.call("start_game", json!({"event": "daily", "player": "Claude"})).await;

    let listed = amy.call("list_games", json!({"event": "daily"})).await;
    let names = column(&listed["event"], "name");
    for name in ["Amy", "Amy · Claude", "greedy"] {
        assert!(names.as_array().unwrap().contains(&json!(name)), "{names}");
    }
}
