//! A relay plays on from the stores that earlier releases wrote. Each fixture is a dump of one, and
//! must open in every later release.

use serde_json::json;

use crate::support::{
    Relay, STORE, column, duel_results, folder, on_folder, store_from_dump, toward_food,
    version_1_store,
};

#[tokio::test]
async fn a_version_1_store_opens_whole() {
    let folder = folder();
    version_1_store(folder.path());
    let relay = Relay::in_folder(folder.path(), &[]).await;

    let games = relay.get("/api/games").await["games"].take();
    assert_eq!(games.as_array().unwrap().len(), 5);
    for game in games.as_array().unwrap() {
        relay.export(&game["game_id"]).await;
    }
    let rankings = relay.get("/api/leaderboard").await;
    assert_eq!(rankings["clients"][0]["player"], "小蛇");
    assert_eq!(relay.tallies().await, json!([["strong", 1, 0, 0], ["Bo", 0, 0, 1]]));

    assert!(relay.state().await.get("driver").is_none(), "its client has timed out");
    let unfinished = relay.step("right").await;
    assert_eq!((&unfinished["turn"], &unfinished["driver"]["name"]), (&json!(2), &json!("Ada")));
    let on_autopilot = relay.call("get_state", json!({"room": "auto"})).await;
    assert_eq!(
        (&on_autopilot["autopilot"], &on_autopilot["stop_at_score"]),
        (&json!("on"), &json!(100))
    );
    let seat = include_str!("fixtures/store-v1.seat").trim();
    let resolved = relay.call("move_step", json!({"seat": seat, "direction": "up"})).await;
    assert_eq!(
        (&resolved["turn"], &resolved["snakes"][0]["note"]),
        (&json!(1), &json!("saved move"))
    );
}

#[tokio::test]
async fn a_version_1_store_keeps_its_ratings_through_a_prune_and_the_removal_of_a_later_match() {
    let folder = folder();
    let query = "SELECT name, rating FROM ratings ORDER BY name";
    let ratings = |db: rusqlite::Connection| -> Vec<(String, f64)> {
        let mut query = db.prepare(query).unwrap();
        query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
    };
    let stored_ratings = || ratings(rusqlite::Connection::open(folder.path().join(STORE)).unwrap());
    let before = ratings(version_1_store(folder.path()));
    let file = || std::fs::read(folder.path().join(STORE)).unwrap();
    let untouched = file();
    let plan = on_folder(folder.path(), "games prune --keep 0 --dry-run").await.unwrap();
    assert!(plan.contains("delete 0 games") && plan.contains("2 ranked games"), "{plan}");
    assert!(file() == untouched, "a dry run migrates nothing");
    let pruned = on_folder(folder.path(), "games prune --keep 0").await.unwrap();
    assert!(pruned.contains("Deleted 0 games") && pruned.contains("2 ranked games"), "{pruned}");

    let relay = Relay::in_folder(folder.path(), &[]).await;
    let tallies = relay.tallies().await;
    let lost = relay.lose_match(&before[0].0).await;
    assert_ne!(stored_ratings(), before);
    on_folder(folder.path(), &format!("games unrank {}", lost["game_id"].as_str().unwrap()))
        .await
        .unwrap();
    assert_eq!((stored_ratings(), relay.tallies().await), (before, tallies));
}

#[tokio::test]
async fn a_version_2_store_opens_whole() {
    assert_opens_whole(include_str!("fixtures/store-v2.sql")).await;
}

#[tokio::test]
async fn a_version_3_store_opens_whole() {
    assert_opens_whole(include_str!("fixtures/store-v3.sql")).await;
}

/// `dump` is of a store with a person's game, a rated match and a client's unfinished game.
async fn assert_opens_whole(dump: &str) {
    let folder = folder();
    store_from_dump(folder.path(), dump);
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let ids = relay.game_ids().await;
    assert_eq!(ids.len(), 3);
    for game_id in &ids {
        relay.export(game_id).await;
    }
    assert_eq!(relay.get("/api/leaderboard").await["people"][0]["step_by_step"], true);
    assert_eq!(relay.tallies().await, json!([["greedy", 1, 0, 0], ["小蛇", 0, 0, 1]]));
    assert_eq!(
        relay.step("right").await["driver"]["name"],
        "MCP client",
        "this is not the starter"
    );

    on_folder(folder.path(), &format!("games unrank {}", ids[1].as_str().unwrap())).await.unwrap();
    assert!(relay.ranked("arena").await.is_empty());
    on_folder(folder.path(), &format!("games delete {}", ids[1].as_str().unwrap())).await.unwrap();
    assert_eq!(relay.game_ids().await.len(), 2);
}

/// The store has a finished puzzle, and an unfinished second try of it from turn 2.
#[tokio::test]
async fn a_version_4_store_opens_whole() {
    let folder = folder();
    store_from_dump(folder.path(), include_str!("fixtures/store-v4.sql"));
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let ids = relay.game_ids().await;
    let review = relay.call("review_game", json!({"game_id": ids[1]})).await;
    assert_eq!(review["review"]["verdict"], "trapped");
    assert_eq!(relay.export(&ids[0]).await.start.turn, 2);
    assert_eq!(relay.state().await["turn"], 3);
    on_folder(folder.path(), &format!("games delete {}", ids[1].as_str().unwrap())).await.unwrap();
    assert_eq!(relay.game_ids().await, ids[..1]);
}

/// The store has a rated match whose loser is unranked, and an unfinished rematch of a deleted
/// match.
#[tokio::test]
async fn a_version_5_store_opens_whole() {
    let folder = folder();
    store_from_dump(folder.path(), include_str!("fixtures/store-v5.sql"));
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let ids = relay.game_ids().await;
    assert_eq!(ids.len(), 2);
    for game_id in &ids {
        relay.export(game_id).await;
    }
    assert_eq!(relay.tallies().await, json!([["greedy", 1, 0, 0]]));

    let seat = include_str!("fixtures/store-v5.seat").trim();
    let direction = relay.call("get_state", json!({"seat": seat})).await["direction"].take();
    let moved = relay.call("move_step", json!({"seat": seat, "direction": direction})).await;
    assert_eq!((&moved["game_id"], &moved["turn"]), (&ids[0], &json!(1)));
}

/// The store has a player who was renamed after her games, one of them unfinished in a room that
/// she claimed, and a removed player whose AI is rated.
#[tokio::test]
async fn a_version_6_store_opens_whole() {
    let folder = folder();
    store_from_dump(folder.path(), include_str!("fixtures/store-v6.sql"));
    let relay = Relay::in_folder(folder.path(), &["--token", "secret"]).await;
    for game_id in &relay.game_ids().await {
        relay.export(game_id).await;
    }
    assert_eq!(relay.ranked("autopilot").await, ["Ann · Claude"]);
    assert_eq!(relay.tallies().await, json!([["greedy", 1, 0, 0], ["小明 · Qwen", 0, 0, 1]]));
    assert_eq!(relay.try_join("fixture", "小明").await.0, 200);

    let ann = relay.bearing(Some(include_str!("fixtures/store-v6.key").trim()));
    let moved = ann.call("move_step", json!({"room": "den", "direction": "left"})).await;
    assert_eq!((&moved["turn"], &moved["driver"]["name"]), (&json!(2), &json!("Ann · Claude")));
}

/// The store has a ranked game in `walls`, a rated `royale` match with a Battlesnake bot, and an
/// unfinished game in `wrap`.
#[tokio::test]
async fn a_version_7_store_opens_whole() {
    let folder = folder();
    store_from_dump(folder.path(), include_str!("fixtures/store-v7.sql"));
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut records = Vec::new();
    for game_id in &relay.game_ids().await {
        records.push(relay.export(game_id).await);
    }
    let modes: Vec<_> = records.iter().map(|record| record.start.rules.mode()).collect();
    assert_eq!(modes, ["wrap", "royale", "walls"]);
    let request = json!(records[1].request(25, 0).unwrap());
    assert_eq!(request["you"]["customizations"]["color"], "#ff8800");
    assert_eq!(request["board"]["hazards"].as_array().unwrap().len(), 7);
    assert_eq!(relay.get("/api/leaderboard?mode=walls").await["autopilot"][0]["score"], 20);
    assert_eq!(relay.get("/api/leaderboard?mode=royale").await["arena"][1]["losses"], 1);
    assert_eq!(relay.step("right").await["turn"], 2);
}

/// The store has a `royale` match, its retry from turn 26, and a puzzle that awaits its answer.
#[tokio::test]
async fn a_version_8_store_opens_whole() {
    let folder = folder();
    store_from_dump(folder.path(), include_str!("fixtures/store-v8.sql"));
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let game_ids = relay.game_ids().await;
    let retry = relay.export(&game_ids[1]).await;
    let original = relay.export(&game_ids[2]).await;
    assert_eq!(retry.start, original.state_on(26).unwrap().position);
    assert_eq!(retry.start.board.hazards().len(), 7);
    assert_eq!(relay.step("left").await["solved"], true);
}

/// The store has an open race with an attempt in progress, and a league in its last duel.
#[tokio::test]
async fn a_version_9_store_opens_whole() {
    let folder = folder();
    store_from_dump(folder.path(), include_str!("fixtures/store-v9.sql"));
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let race = relay.event("七班-race").await;
    assert_eq!(column(&race, "name"), json!(["greedy", "小蛇"]));
    assert_eq!(column(&race, "score"), json!([340, 10]));
    assert_eq!(relay.export(&race["standings"][1]["game_id"]).await.seed, None);
    let refusal = relay.refused("move_step", json!({"direction": "down"}), "forbidden").await;
    assert_eq!((&refusal["event"], &refusal["turn"]), (&json!("七班-race"), &json!(1)));
    let attempt = json!({"event": "七班-race", "player": "小蛇"});
    relay.refused("start_game", attempt, "no_attempts").await;

    let duel = relay.call("join_match", json!({"event": "cup", "player": "Ada"})).await;
    relay.call("move_step", json!({"seat": duel["seat"], "direction": toward_food(&duel)})).await;
    let league = relay.closed_event("cup").await;
    assert_eq!(duel_results(&league)[..4], ["draw", "bye", "draw", "bye"]);
    assert_eq!(relay.game_ids().await.len(), 5);
}

#[tokio::test]
async fn a_version_1_store_is_reviewed_without_being_migrated() {
    let folder = folder();
    let query = "SELECT game_id FROM games WHERE end_reason NOTNULL AND rules = 'classic'";
    let id: String = version_1_store(folder.path()).query_row(query, [], |row| row.get(0)).unwrap();
    let before = std::fs::read(folder.path().join(STORE)).unwrap();
    let review = on_folder(folder.path(), &format!("review {id} --json")).await.unwrap();
    assert!(review.starts_with(r#"{"verdict":"#), "{review}");
    assert!(std::fs::read(folder.path().join(STORE)).unwrap() == before);
}
