//! Each mode, through the tools, the socket, the store and the rankings.

use serde_json::json;
use snake_shared::engine::GameKind;

use crate::support::{Relay, Viewer, folder, message_of, text_of};

#[tokio::test]
async fn the_autopilot_reaches_its_score_in_each_classic_mode_and_is_ranked_there() {
    let relay = Relay::start().await;
    for rules in GameKind::Classic.rulesets() {
        let mode = rules.mode();
        let start = relay.call("start_game", json!({"mode": mode, "player": mode})).await;
        assert_eq!(start["mode"], mode);
        assert_eq!(start["walls"].as_array().unwrap().len(), if mode == "walls" { 40 } else { 0 });
        let mut viewer = Viewer::join(&relay, "main").await;
        let end = relay.call("auto_path_find", json!({"stop_at_score": 20, "tick_ms": 20})).await;
        let end = relay.call("wait_for", json!({"game_id": end["game_id"]})).await;
        assert_eq!(end["score"], 20, "{mode}");
        viewer.until(|room| room.position.score() == 20).await;
        assert_eq!(
            (viewer.room.position.rules, json!(viewer.room.position.board.walls())),
            (rules, start["walls"].clone())
        );

        relay.call("end_game", json!({})).await;
        assert_eq!(relay.export(&start["game_id"]).await.start.rules, rules);
        let ranked = relay.get(&format!("/api/leaderboard?mode={mode}")).await["autopilot"].take();
        let ranked: Vec<_> = ranked.as_array().unwrap().iter().map(|row| &row["game_id"]).collect();
        assert_eq!(ranked, [&start["game_id"]], "{mode}");
    }
}

#[tokio::test]
async fn bots_finish_a_match_in_each_mode_which_a_viewer_follows_and_the_export_verifies() {
    let relay = Relay::start().await;
    let play = async |mode: &str| {
        let bots = ["greedy", "random"];
        let setup = json!({"room": mode, "mode": mode, "bots": bots, "width": 7, "seed": 3});
        let start = relay.call("start_match", setup).await;
        assert_eq!((&start["mode"], &start["hazards"]), (&json!(mode), &json!([])));
        let mut viewer = Viewer::join(&relay, mode).await;
        viewer.until(|room| room.position.is_over()).await;
        let record = relay.export(&start["game_id"]).await;
        assert_eq!(record.verify().unwrap(), viewer.room.position, "{mode}");
        let listed = relay.call("list_games", json!({"mode": mode})).await;
        assert_eq!(listed["games"].as_array().map(Vec::len), Some(1), "{listed}");
    };
    futures_util::future::join_all(GameKind::Match.rulesets().map(|rules| play(rules.mode())))
        .await;
}

#[tokio::test]
async fn a_match_is_rated_only_in_its_own_mode() {
    let relay = Relay::start().await;
    let opened = relay.call("start_match", json!({"mode": "wrapped", "bots": ["greedy"]})).await;
    let seated = relay.call("join_match", json!({"room": opened["room"], "player": "Ada"})).await;
    relay.call("move_step", json!({"seat": seated["seat"], "direction": "up"})).await;
    relay.call("end_game", json!({"host_key": opened["host_key"]})).await;
    let rated = async |query: &str| {
        relay.get(&format!("/api/leaderboard{query}")).await["arena"].as_array().unwrap().len()
    };
    assert_eq!(
        [rated("").await, rated("?mode=wrapped").await, rated("?mode=royale").await],
        [0, 2, 0]
    );
}

#[tokio::test]
async fn a_model_is_told_the_rules_and_the_cells_of_its_mode() {
    let relay = Relay::start().await;
    let walled = relay.result("start_game", json!({"mode": "walls", "width": 6, "seed": 1})).await;
    let wall = &walled["structuredContent"]["walls"][0];
    let text = text_of(&walled);
    assert!(text.contains("In this mode: ") && text.contains("# wall"), "{text}");
    assert!(text.contains(&format!("Walls: ({}-", wall["x"])), "{text}");

    relay.call("start_game", json!({"mode": "wrap"})).await;
    for _ in 0..5 {
        relay.step("up").await;
    }
    assert_eq!(relay.state().await["safe_moves"], json!(["up", "left", "right"]));
    assert_eq!(relay.step("up").await["snake"][0], json!({"x": 5, "y": 19}));
}

#[tokio::test]
async fn walls_and_hazards_survive_a_restart() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let walled = relay.call("start_game", json!({"mode": "walls"})).await;
    let setup = json!({"room": "pit", "mode": "royale", "seed": 1});
    relay.call("start_match", setup).await;
    let mut seats = Vec::new();
    for player in ["Ada", "Bo"] {
        seats.push(
            relay.call("join_match", json!({"room": "pit", "player": player})).await["seat"].take(),
        );
    }
    for direction in ["up", "right", "down", "left"].iter().cycle().take(26) {
        let step = |seat| relay.call("move_step", json!({"seat": seat, "direction": direction}));
        futures_util::future::join_all(seats.iter().map(step)).await;
    }
    let before = relay.call("get_state", json!({"room": "pit"})).await;
    assert_eq!(before["hazards"].as_array().unwrap().len(), 11);

    relay.kill().await;
    let relay = Relay::in_folder(folder.path(), &[]).await;
    assert_eq!(relay.state().await["walls"], walled["walls"]);
    let after = relay.call("get_state", json!({"room": "pit"})).await;
    assert_eq!([&after["turn"], &after["hazards"]], [&before["turn"], &before["hazards"]]);
}

#[tokio::test]
async fn an_unknown_mode_or_an_unusable_board_lists_the_choices() {
    let relay = Relay::start().await;
    let cases = [
        ("start_game", json!({"mode": "maze"}), "classic, wrap or walls"),
        ("start_game", json!({"mode": "royale"}), "classic, wrap or walls"),
        ("start_game", json!({"mode": "wrap", "puzzle": 3}), "mode"),
        (
            "start_match",
            json!({"mode": "wrap"}),
            "standard, wrapped, constrictor, wrapped_constrictor, royale or solo",
        ),
        ("start_match", json!({"mode": "royale", "width": 6}), "7"),
        ("start_match", json!({"mode": "royale", "seats": 1}), "2 to 8"),
        ("list_games", json!({"mode": "maze"}), "classic, wrap, walls, standard"),
    ];
    for (tool, arguments, choices) in cases {
        let refusal = relay.refused(tool, arguments, "bad_argument").await;
        assert!(message_of(&refusal).contains(choices), "{refusal}");
    }
    let (status, refusal) = relay.get_private("/api/leaderboard?mode=maze").await;
    assert!(status == 400 && message_of(&refusal).contains("royale or solo"), "{refusal}");
}
