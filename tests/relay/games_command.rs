//! The `snake-mcp games` commands, with and without a running relay.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Relay, STORE, StdioClient, folder, on_folder, run, version_1_store};

async fn games(folder: &Path, line: impl AsRef<str>) -> Result<String, String> {
    on_folder(folder, &format!("games {}", line.as_ref())).await
}

fn id_of(state: &Value) -> &str {
    state["game_id"].as_str().unwrap()
}

/// An unranked game of some 2,000 turns.
async fn long_game(relay: &Relay) -> Value {
    relay.call("start_game", json!({"width": 12, "height": 12})).await;
    relay.call("auto_path_find", json!({"tick_ms": 0})).await;
    relay.call("wait_for", json!({})).await
}

#[tokio::test]
async fn list_and_export_agree_with_the_relay_whether_or_not_it_runs() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let game = relay.play_game(json!({"player": "小蛇\u{1b}[2J"})).await;
    relay.call("start_game", json!({})).await;
    let list = relay.get("/api/games").await;
    let record = relay.export(&game["game_id"]).await;
    let check = async || {
        let as_json = async |line| {
            serde_json::from_str::<Value>(&games(folder.path(), line).await.unwrap()).unwrap()
        };
        assert_eq!(as_json("list --json".to_owned()).await, list);
        assert_eq!(as_json(format!("export {}", id_of(&game))).await, json!(record));
        let table = games(folder.path(), "list").await.unwrap();
        let lines: Vec<_> = table.lines().collect();
        assert!(lines[1].contains("running") && lines[2].starts_with(id_of(&game)), "{table}");
        assert!(lines[2].contains("小蛇") && !table.contains('\u{1b}'), "{table}");
    };
    check().await;
    relay.kill().await;
    check().await;

    let file = folder.path().join("game.json");
    games(folder.path(), format!("export {} -o {}", id_of(&game), file.display())).await.unwrap();
    assert!(run(&["verify", file.to_str().unwrap()]).await.status.success());
}

#[tokio::test]
async fn a_bad_command_names_its_cause_and_changes_nothing() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let over = relay.play_game(json!({})).await;
    let running = relay.call("start_game", json!({})).await;
    let over = id_of(&over);
    let running = id_of(&running);
    let home = folder.path().display();
    games(folder.path(), format!("backup {home}/backup")).await.unwrap();
    let whole = fs::read(folder.path().join("backup")).unwrap();
    fs::write(folder.path().join("half"), &whole[..whole.len() / 2]).unwrap();
    fs::write(folder.path().join("empty"), "").unwrap();
    fs::write(folder.path().join("text"), "my shopping list".repeat(99)).unwrap();
    for (name, sql) in
        [("gaps", "DELETE FROM turns WHERE turn = 1"), ("newer", "PRAGMA user_version = 99")]
    {
        fs::write(folder.path().join(name), &whole).unwrap();
        rusqlite::Connection::open(folder.path().join(name)).unwrap().execute_batch(sql).unwrap();
    }
    let cases = [
        ("export nope".to_owned(), "no saved game has the id \"nope\""),
        (format!("delete {over} nope"), "no saved game"),
        (format!("delete {over} {running}"), "still running"),
        (format!("unrank {running}"), "still running"),
        ("unrank --player Nobody".to_owned(), "nothing is ranked"),
        ("prune".to_owned(), "--older-than"),
        ("prune --older-than 30".to_owned(), "unit"),
        ("prune --older-than 6m --include-ranked".to_owned(), "ambiguous"),
        (format!("backup {home}/backup"), "exists already"),
        (format!("backup {home}/{STORE} --force"), "the store itself"),
        (format!("export {over} -o {home}/{STORE} --force"), "the store itself"),
        (format!("backup {home}/no/such/folder"), "does not exist"),
        (format!("restore {home}/{STORE}"), "the store itself"),
        (format!("restore {home}/absent"), "there is no file"),
        (format!("restore {home}/half"), "damaged"),
        (format!("restore {home}/empty"), "empty"),
        (format!("restore {home}/text"), "is no store"),
        (format!("restore {home}/gaps"), "turns are missing"),
        (format!("restore {home}/newer"), "newer snake-mcp"),
    ];
    for (line, cause) in cases {
        let error = games(folder.path(), &line).await.expect_err(&line);
        assert!(error.contains(cause), "{line}: {error}");
    }
    assert_eq!(relay.game_ids().await, [running, over]);
    assert_eq!(relay.step("up").await["turn"], 1);

    let elsewhere = folder.path().join("mistyped");
    assert!(games(&elsewhere, "list").await.unwrap_err().contains("does not exist"));
    assert!(!elsewhere.exists());
}

#[tokio::test]
async fn delete_and_unrank_take_a_game_or_a_name_out_of_the_rankings() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.lose_match("Ada").await;
    let ratings = relay.get("/api/leaderboard").await["arena"].take();
    let unwanted = relay.lose_match("Ada").await;
    games(folder.path(), format!("delete {}", id_of(&unwanted))).await.unwrap();
    assert_eq!(relay.get("/api/leaderboard").await["arena"], ratings);

    let mut played = Vec::new();
    for player in ["Ada", "Adam", "Bo", "Cy"] {
        played.push(relay.play_game(json!({"player": player})).await);
    }
    games(folder.path(), "unrank --player Ada").await.unwrap();
    games(folder.path(), format!("unrank {}", id_of(&played[2]))).await.unwrap();
    games(folder.path(), format!("delete {}", id_of(&played[3]))).await.unwrap();
    let rematch = relay.lose_match("Bo").await;
    games(folder.path(), format!("unrank {}", id_of(&rematch))).await.unwrap();
    assert_eq!(relay.ranked("clients").await, ["Adam"]);
    assert_eq!(relay.ranked("arena").await, ["greedy"]);
    relay.call("start_game", json!({})).await;
    assert_eq!(relay.game_ids().await.len(), 6, "only the two deleted games are gone");
}

#[tokio::test]
async fn prune_keeps_ranked_and_running_games_and_gives_the_space_back() {
    for is_upgraded in [false, true] {
        let folder = folder();
        if is_upgraded {
            version_1_store(folder.path())
                .execute_batch("DELETE FROM games; DELETE FROM rooms; DELETE FROM turns")
                .unwrap();
        }
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let running = relay.call("start_game", json!({"room": "other"})).await;
        let ranked = relay.play_game(json!({})).await;
        let mut long = Vec::new();
        for _ in 0..4 {
            long.push(long_game(&relay).await);
        }
        let newest = relay.play_game(json!({"seed": 1})).await;
        relay.stop("TERM").await;
        let size = || fs::metadata(folder.path().join(STORE)).unwrap().len();
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let before = size();

        let plan = games(folder.path(), "prune --keep 1 --dry-run").await.unwrap();
        assert!(plan.contains("would delete 4 games") && plan.contains(id_of(&long[0])), "{plan}");
        games(folder.path(), "prune --older-than 1h --include-ranked").await.unwrap();
        assert_eq!(relay.game_ids().await.len(), 7);

        games(folder.path(), "prune --keep 1").await.unwrap();
        assert_eq!(relay.game_ids().await, [&newest, &ranked, &running].map(id_of));
        assert!(size() < before / 2, "{} of {before} bytes are left", size());
        games(folder.path(), "prune --older-than 0s --keep-best 1").await.unwrap();
        assert_eq!(relay.game_ids().await, [&ranked, &running].map(id_of));
        games(folder.path(), "prune --keep 0 --include-ranked").await.unwrap();
        assert_eq!(relay.game_ids().await, [id_of(&running)]);
        relay.call("move_step", json!({"room": "other", "direction": "up"})).await;
    }
}

#[tokio::test]
async fn restore_works_under_a_running_relay_and_can_be_undone() {
    let elsewhere = folder();
    let folder = folder();
    let backup = elsewhere.path().join("备份.sqlite");
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut client = StdioClient::start(folder.path(), &[]).await;
    relay.call("auto_path_find", json!({"room": "busy", "tick_ms": 1})).await;
    let backed_up = client.call("move_step", json!({"direction": "up"})).await;
    games(folder.path(), format!("backup {}", backup.display())).await.unwrap();
    let later = client.call("start_game", json!({})).await;

    let report = games(folder.path(), format!("restore {}", backup.display())).await.unwrap();
    assert_eq!(client.call("get_state", json!({})).await["board"], backed_up["board"]);
    assert_eq!(relay.game_ids().await.len(), 2, "on the same port");

    let kept = report.split_once("is kept as ").unwrap().1.trim().trim_end_matches('.');
    let _reader_of_the_old_store = {
        let db = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
        db.execute_batch("SELECT count(*) FROM games").map(|()| db).unwrap()
    };
    games(folder.path(), format!("restore {kept}")).await.unwrap();
    assert_eq!(client.call("get_state", json!({})).await["game_id"], later["game_id"]);
}

#[tokio::test]
async fn restore_replaces_a_damaged_store_with_a_version_1_backup() {
    let old = folder();
    let folder = folder();
    version_1_store(old.path());
    let backup = old.path().join("backup");
    games(old.path(), format!("backup {}", backup.display())).await.unwrap();
    let version = |path: &Path| -> u32 {
        let db = rusqlite::Connection::open(path).unwrap();
        db.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
    };
    assert_eq!([version(&backup), version(&old.path().join(STORE))], [1, 1]);

    fs::write(folder.path().join(STORE), "ruined".repeat(999)).unwrap();
    let report = games(folder.path(), format!("restore {}", backup.display())).await.unwrap();
    assert!(report.contains("Restored 5 games") && report.contains("is kept as"), "{report}");
    assert_eq!(Relay::in_folder(folder.path(), &[]).await.ranked("clients").await, ["小蛇"]);
}
