//! The commands `solve`, `config` and `verify`, and the flags as environment variables.

use serde_json::{Value, json};

use crate::support::{BINARY, Relay, command, failure_of, folder, run};

async fn stdout_of(arguments: &[&str]) -> String {
    let output = run(arguments).await;
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

async fn json_of(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout_of(arguments).await).unwrap()
}

#[tokio::test]
async fn solve_plays_game_i_with_seed_plus_i() {
    let solve = async |seed: &str, games: &str| {
        json_of(&["solve", "--width=8", "--height=6", "--json", "--seed", seed, "--games", games])
            .await
    };
    let both = solve("7", "2").await;
    let first = solve("7", "1").await;
    let second = solve("8", "1").await;
    assert_eq!(
        json!([both["games"], both["wins"], both["stuck"], both["deaths"]]),
        json!([2, 2, 0, 0])
    );
    let steps = |summary: &Value| summary["mean_steps"].as_f64().unwrap();
    assert_eq!(2.0 * steps(&both), steps(&first) + steps(&second));
    assert_eq!(both["standard_error"].as_f64(), Some((steps(&first) - steps(&second)).abs() / 2.0));
}

#[tokio::test]
async fn solve_counts_stuck_games_separately_and_rejects_a_bad_size() {
    let odd = json_of(&["solve", "--width=7", "--height=7", "--games=10", "--json"]).await;
    assert!(odd["stuck"].as_u64().unwrap() > 0 && odd["deaths"] == 0, "{odd}");
    assert!(
        stdout_of(&["solve", "--width=6", "--height=6", "--games=3"])
            .await
            .contains("Wins        3\n")
    );
    assert!(failure_of(&["solve", "--width", "-1"]).await.contains("from 6 to 40"));
}

#[tokio::test]
async fn config_prints_settings_that_launch_this_binary() {
    let folder = folder();
    let data = folder.path().to_str().unwrap();
    let settings = json_of(&["config", "Claude Desktop", "--data-dir", data]).await;
    let binary = std::fs::canonicalize(BINARY).unwrap();
    assert_eq!(
        settings["mcpServers"]["snake"],
        json!({"command": binary, "args": ["stdio", "--data-dir", data]})
    );
    assert!(stdout_of(&["config", "codex"]).await.starts_with("[mcp_servers.snake]\ncommand = "));
    assert!(failure_of(&["config", "emacs"]).await.contains("claude-desktop, claude-code, cline"));
    assert!(
        failure_of(&["config", "claude-desktop", "--http", "--data-dir", data])
            .await
            .contains("only by stdio")
    );
}

#[tokio::test]
async fn config_over_http_names_the_running_relay_and_its_token() {
    let folder = folder();
    let relay =
        Relay::in_folder(folder.path(), &["--public-url", "https://snake.example/play"]).await;
    let settings =
        json_of(&["config", "gemini", "--http", "--data-dir", folder.path().to_str().unwrap()])
            .await;
    let headers = json!({"Authorization": format!("Bearer {}", relay.token.as_ref().unwrap())});
    assert_eq!(
        settings["mcpServers"]["snake"],
        json!({"httpUrl": "https://snake.example/play/mcp", "headers": headers, "trust": true})
    );
}

#[tokio::test]
async fn verify_checks_an_export_and_names_what_is_wrong_with_a_damaged_one() {
    let relay = Relay::start().await;
    relay.call("auto_path_find", json!({"stop_at_score": 30, "tick_ms": 0})).await;
    let state = relay.call("wait_for", json!({})).await;
    let export = relay.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    let folder = folder();
    let path = folder.path().join("游戏 1.json");
    let verify = ["verify", path.to_str().unwrap()];
    assert!(failure_of(&verify).await.contains("游戏 1.json"));

    std::fs::write(&path, format!("\u{feff}{export:#}").replace('\n', "\r\n")).unwrap();
    assert!(stdout_of(&verify).await.contains("score 30, ended as \"target\""));

    let mut reversed = export.clone();
    reversed["turns"][0]["moves"] = json!(["left"]);
    let damaged = [
        (reversed.to_string(), "turn 1 cannot be played"),
        (export.to_string()[..400].to_owned(), "cut off"),
    ];
    for (text, cause) in damaged {
        std::fs::write(&path, text).unwrap();
        assert!(failure_of(&verify).await.contains(cause), "{cause}");
    }
    std::fs::File::create(&path).unwrap().set_len(257 << 20).unwrap();
    assert!(failure_of(&verify).await.contains("256 MiB"));
}

#[tokio::test]
async fn an_empty_variable_counts_as_unset() {
    let folder = folder();
    let mut stdio = command(&["stdio", "--port=0", "--data-dir", folder.path().to_str().unwrap()]);
    let names = ["HOST", "OPEN", "TOKEN", "PUBLIC_URL", "ALLOW_ORIGIN", "BOT", "MAX_ROOMS", "LOG"];
    let output = stdio.envs(names.map(|name| (format!("SNAKE_MCP_{name}"), ""))).output().await;
    assert!(output.as_ref().unwrap().status.success(), "{output:?}");
}
