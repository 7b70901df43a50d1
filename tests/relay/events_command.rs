//! `snake-mcp events`, with and without a running relay.

use serde_json::{Value, json};

use crate::support::{JOIN_CODE, Relay, SHARED, column, duel_results, folder, on_folder};

#[tokio::test]
async fn a_league_that_is_started_without_a_relay_is_played_by_the_next_one() {
    let folder = folder();
    let events = async |line: &str| on_folder(folder.path(), &format!("events {line}")).await;
    let create = "create 七班杯 --format league --pairing round-robin --places 2 --max-turns 2";
    assert!(events(create).await.unwrap().contains("Once a relay runs"));
    assert!(events("start 七班杯").await.unwrap().contains("as soon as a relay runs"));
    assert!(events("delete 七班杯").await.unwrap_err().contains("Close the event"));

    let relay = Relay::in_folder(folder.path(), &[]).await;
    let report = relay.closed_event("七班杯").await;
    assert_eq!(duel_results(&report).len(), 1);
    let exported = events("export 七班杯 --json").await.unwrap();
    assert_eq!(serde_json::from_str::<Value>(&exported).unwrap(), report);
    let list = events("list").await.unwrap();
    assert_eq!(
        Vec::from_iter(list.split_whitespace().skip(4)),
        ["league", "closed", "2", "七班杯"]
    );
}

#[tokio::test]
async fn a_running_relay_follows_the_command_at_once() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let events = async |line: &str| on_folder(folder.path(), &format!("events {line}")).await;
    let made = events("create Sprint --format race --attempts 1 --closes-in 20minutes").await;
    let made = made.unwrap();
    assert!(made.contains(&format!("?event=sprint#join={JOIN_CODE}")), "{made}");
    let amy = relay.join("Amy").await;
    amy.call("start_game", json!({"event": "sprint"})).await;

    assert!(events("close sprint").await.unwrap().contains("Amy"));
    assert_eq!(amy.state().await["status"], "over");
    assert!(events("start sprint").await.unwrap_err().contains("closed"));
    assert!(events("close relay").await.unwrap_err().contains("no event is named relay"));
    assert!(events("create sprint --format race").await.unwrap_err().contains("sprint"));
}

#[tokio::test]
async fn the_standings_open_in_a_spreadsheet_with_every_name_as_text() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.create_event(json!({"name": "七班", "format": "race"})).await;
    let names = [("张伟", "张伟"), ("=1+1", "'=1+1"), ("Li, \"Jo\"", r#""Li, ""Jo""""#)];
    for (name, _) in names {
        relay.call("start_game", json!({"event": "七班", "player": name})).await;
        relay.call("end_game", json!({})).await;
    }

    let file = folder.path().join("成绩.csv");
    on_folder(folder.path(), &format!("events export 七班 --out {}", file.display()))
        .await
        .unwrap();
    let written = std::fs::read_to_string(&file).unwrap();
    assert!(written.starts_with("\u{feff}place,name,score,steps,attempts,kind,game_id\r\n"));
    assert_eq!(written.lines().count(), 4);
    for (_, cell) in names {
        assert!(written.contains(&format!("\n1,{cell},0,0,1,client,")), "{cell} in {written}");
    }
    let response = relay.client.get(relay.url("/api/events/七班/standings.csv")).send().await;
    let response = response.unwrap();
    assert_eq!(
        response.headers()["content-disposition"],
        "attachment; filename*=UTF-8''%E4%B8%83%E7%8F%AD.csv"
    );
    assert_eq!(response.bytes().await.unwrap(), written.as_bytes());
}

#[tokio::test]
async fn prune_keeps_an_events_games_until_the_event_is_deleted() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let on_folder = async |line: &str| on_folder(folder.path(), line).await.unwrap();
    relay.create_event(json!({"name": "race", "format": "race", "attempts": 2})).await;
    for _ in 0..2 {
        relay.call("start_game", json!({"event": "race"})).await;
        relay.step("up").await;
        relay.call("end_game", json!({})).await;
    }
    let mistake = relay.game_ids().await.remove(0);
    on_folder(&format!("games delete {}", mistake.as_str().unwrap())).await;
    assert_eq!(column(&relay.event("race").await, "attempts"), json!([1]));
    let cup = json!({"name": "cup", "format": "league", "places": 2, "max_turns": 1});
    relay.create_event(cup).await;
    relay.edit_event("cup", "start").await;
    relay.closed_event("cup").await;
    relay.edit_event("race", "close").await;

    let prune = "games prune --keep 0 --keep-best 0";
    on_folder(prune).await;
    assert_eq!(relay.game_ids().await.len(), 2);
    on_folder("events delete race").await;
    on_folder("events delete cup").await;
    on_folder(prune).await;
    assert_eq!(relay.game_ids().await.len(), 0);
}
