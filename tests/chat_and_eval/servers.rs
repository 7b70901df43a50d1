//! `chat --config`: several MCP servers at once.

use rmcp::model::ProtocolVersion;
use serde_json::{Value, json};

use crate::support::{APIS, Api, BINARY, Home, Model, NOTES_KEY, Notes, assert_has, call, say};

const CONFIG: [&str; 3] = ["--config", "mcp.json", "go"];

fn home_with(servers: &Value) -> Home {
    let home = Home::new();
    home.write("mcp.json", json!({ "mcpServers": servers }).to_string());
    home
}

fn stdio_relay(folder: &str) -> Value {
    let env = json!({ "SNAKE_MCP_DATA_DIR": folder });
    json!({ "command": BINARY, "args": ["stdio", "--port", 0], "env": env })
}

#[tokio::test]
async fn servers_with_the_same_tools_are_kept_apart() {
    for api in APIS {
        let home = Home::new();
        let (_relay, url) = home.serve().await;
        let own = stdio_relay("own");
        let web = json!({ "url": format!("{url}/mcp") });
        home.write(
            "mcp.json",
            format!(
                "\u{feff}// saved by an editor\r\n\
                 {{\"servers\": {{\"own\": {own}, \"web\": {web},\r\n\
                 \"gone\": {{\"command\": \"./no-such-program\"}}, /* for later */\r\n\
                 \"off\": {{\"command\": \"./no-such-program\", \"disabled\": true,}},}},}}"
            ),
        );
        let answers = [
            call("own__move_path", json!({ "directions": ["down"] })),
            call("web__get_state", json!({})),
            call("own__auto_path_find", json!({ "stop_at_score": 50, "tick_ms": 5 })),
            say("Done."),
        ];
        let model = Model::with_answers(api, answers).await;
        let chat = home.chat(&model, &CONFIG).await.with_code(0);
        assert_has(&chat.stdout, "turn 1\n");
        assert_has(&chat.stdout, "• web__get_state → no game yet");
        assert_has(&chat.stdout, "game over (target), score 50");
        assert_has(&chat.stderr, "\"gone\" is not available: cannot run ./no-such-program");
        assert!(!chat.stderr.contains("\"off\"") && home.path("own").exists());
    }
}

#[cfg(unix)]
#[tokio::test]
async fn variables_env_files_and_tool_filters_are_honoured() {
    let home = Home::new();
    std::os::unix::fs::symlink(BINARY, home.path("snake-mcp")).unwrap();
    home.write("project/snake.env", "SNAKE_MCP_DATA_DIR=~/games\r\n");
    let snake = json!({
        "transport": { "type": "stdio", "command": "~/snake-mcp", "args": ["stdio", "--port=0"] },
        "envFile": "${workspaceFolder}${/}snake.env",
        "env": { "UNUSED": "$NOT_SET" },
        "excludeTools": ["end_game"],
    });
    home.write("project/.vscode/mcp.json", json!({ "servers": { "s": snake } }).to_string());
    let model =
        Model::with_answers(Api::Openai, [call("s__end_game", json!({})), say("No.")]).await;
    let chat =
        home.chat(&model, &["--config", "~/project/.vscode/mcp.json", "go"]).await.with_code(0);
    assert_has(&chat.stdout, "Connected to s: 10 tools");
    assert_has(&chat.stdout, "There is no tool \"s__end_game\"");
    assert_has(&chat.stderr, "\"UNUSED\" has a $NAME that is not set");
    assert!(home.path("games/games.sqlite").exists() && !home.path("~").exists());
}

#[tokio::test]
async fn an_sse_server_is_reached_whichever_transport_is_named() {
    let home = Home::new();
    let (_relay, url) = home.serve().await;
    let url = format!("{url}/sse");
    let servers =
        json!({ "a": { "type": "sse", "url": url }, "b": { "type": "http", "url": url } });
    home.write("mcp.json", json!({ "mcpServers": servers }).to_string());
    let step = |name| call(name, json!({ "direction": "down" }));
    let model = Model::with_answers(
        Api::Openai,
        [step("a__move_step"), step("b__move_step"), say("Done.")],
    )
    .await;
    assert_has(&home.chat(&model, &CONFIG).await.with_code(0).stdout, "turn 2\nDone.");
}

#[tokio::test]
async fn paginated_and_changed_tool_lists_are_followed() {
    for (api, version) in
        APIS.into_iter().zip([ProtocolVersion::V_2026_07_28, ProtocolVersion::V_2025_06_18])
    {
        let notes = Notes::start(version).await;
        let home = home_with(&json!({ "笔记": { "url": notes.url, "apiKey": NOTES_KEY } }));
        let model = Model::start(api, |seen| match seen.results.len() {
            0 => call(&seen.tools[0], json!({})),
            1 => call(seen.tools.last().unwrap(), json!({})),
            _ => say("Read."),
        })
        .await;
        let chat = home.chat(&model, &CONFIG).await.with_code(0);
        assert_eq!(notes.calls(), ["unlock", "notes.read"]);
        assert!(!chat.stdout.contains('\u{1b}'));
        let first = &model.seen()[0];
        assert_eq!(first.tools.len(), 3);
        assert_has(&first.body.to_string(), "Notes are private.");
        assert_has(&first.body.to_string(), r#""properties":{"title":{"type":"string"},"id":"#);
    }
}

#[tokio::test]
async fn a_tool_list_change_that_no_call_caused_is_followed() {
    for version in [ProtocolVersion::V_2026_07_28, ProtocolVersion::V_2025_06_18] {
        let notes = Notes::start(version).await;
        let home = home_with(&json!({ "n": { "url": notes.url, "apiKey": NOTES_KEY } }));
        // A call to a tool that does not exist passes the time without touching the server.
        let model = Model::start(Api::Openai, move |seen| {
            notes.unlock();
            if seen.tools.len() == 4 { say("A new tool.") } else { call("idle", json!({})) }
        })
        .await;
        assert_has(&home.chat(&model, &CONFIG).await.with_code(0).stdout, "A new tool.");
    }
}

#[tokio::test]
async fn a_call_that_times_out_is_not_sent_again() {
    let notes = Notes::start(ProtocolVersion::V_2025_11_25).await;
    let headers = json!({ "Authorization": format!("Bearer {NOTES_KEY}") });
    let home = home_with(&json!({ "n": { "url": notes.url, "headers": headers, "timeout": 5 } }));
    let answers = [call("n__hang", json!({})), call("n__fail", json!({})), say("Sorry.")];
    let model = Model::with_answers(Api::Openai, answers).await;
    home.chat(&model, &CONFIG).await.with_code(0);
    assert_eq!(notes.calls(), ["hang", "fail"]);
    let results = &model.seen()[2].results;
    assert_has(&results[0], "no answer came within 5s. It may have taken effect");
    assert_eq!(results[1], "Error: the disk is full");
}

#[tokio::test]
async fn the_model_is_not_asked_if_no_server_is_available() {
    let notes = Notes::start(ProtocolVersion::V_2025_11_25).await;
    let home = home_with(&json!({
        "locked": { "url": notes.url, "apiKey": "a-wrong-key" },
        "one line": { "command": "snake-mcp stdio --port 0" },
        "lost": { "command": BINARY, "cwd": "nowhere" },
        "broken": { "command": BINARY, "args": ["--no-such-flag"] },
    }));
    let model = Model::with_answers(Api::Openai, []).await;
    let chat = home.chat(&model, &CONFIG).await.with_code(1);
    for cause in [
        "403",
        "--no-such-flag",
        "arguments go in \"args\"",
        "\"cwd\" nowhere is not a folder",
        "no server in mcp.json is available",
    ] {
        assert_has(&chat.stderr, cause);
    }
    assert!(!chat.stderr.contains("a-wrong-key") && model.seen().is_empty(), "{}", chat.stderr);
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_that_stops_is_restarted_without_the_models_key() {
    let script =
        "echo \"$$ key=$SNAKE_MCP_API_KEY\" > started; exec \"$0\" stdio --port 0 --data-dir d";
    let home = home_with(&json!({ "s": { "command": "sh", "args": ["-c", script, BINARY] } }));
    let look = call("s__get_state", json!({}));
    let started = home.path("started");
    let mut answers = [look.clone(), say("It failed."), look, say("It works.")].into_iter();
    let model = Model::start(Api::Openai, move |seen| {
        if seen.results.is_empty() {
            let line = std::fs::read_to_string(&started).unwrap();
            let id = line.strip_suffix(" key=\n").unwrap().parse().unwrap();
            nix::sys::signal::kill(nix::unistd::Pid::from_raw(id), nix::sys::signal::SIGKILL)
                .unwrap();
        }
        answers.next().unwrap()
    })
    .await;
    let mut chat = home.start("chat", &model, &CONFIG[..2]);
    chat.send("look\nagain\n").await;
    let chat = chat.finish().await.with_code(0);
    assert_has(&chat.stdout, "✗ s__get_state → The server \"s\"");
    assert_has(&chat.stdout, "• s__get_state → no game yet");
}
