//! Flags as clients' settings pass them, with no shell to expand anything.

use std::{fs, path::Path, process::Output};

use serde_json::json;

use crate::support::{Relay, command, folder, on_folder, soon};

/// Runs the words of `line` in `here`, with `home` as the home folder.
async fn run_in(here: &Path, home: &Path, line: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = command(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(here).env("HOME", home).env_remove("XDG_DATA_HOME");
    command.env("SNAKE_MCP_PORT", "0").envs(variables.iter().copied());
    soon(command.output()).await.unwrap()
}

/// Asserts that the command failed with an error that names `variable`.
fn assert_names(output: &Output, variable: &str) {
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success(), "{variable} was accepted");
    assert!(error.contains(&format!("the variable {variable} was not expanded")), "{error}");
}

#[tokio::test]
async fn an_unexpanded_variable_is_an_error_that_names_it_and_creates_nothing() {
    let here = folder();
    let home = folder();
    let flags = [
        ("stdio --data-dir ${workspaceFolder}/snake", "${workspaceFolder}"),
        ("stdio --data-dir ~/games/$PROJECT", "$PROJECT"),
        ("stdio --data-dir $data/snake", "$data"),
        (r"stdio --data-dir %APPDATA%\snake", "%APPDATA%"),
        ("stdio --data-dir ~ada/snake", "~ada"),
        ("config cursor --data-dir {env:DATA}", "{env:DATA}"),
        ("games backup ${BACKUPS}.sqlite", "${BACKUPS}"),
        ("eval --games 1 --out ${OUT}", "${OUT}"),
        ("tap --log $LOG_FILE -- true", "$LOG_FILE"),
        ("stdio --token ${env:TOKEN}", "${env:TOKEN}"),
        ("config cursor --http --token $TOKEN", "$TOKEN"),
        ("stdio --port ${PORT}", "${PORT}"),
        ("stdio --host $HOST", "$HOST"),
        ("stdio --public-url https://example.com/${APP}", "${APP}"),
        ("stdio --allow-origin https://$DOMAIN", "$DOMAIN"),
        ("stdio --bot mine=http://localhost/${BOT}", "${BOT}"),
        ("stdio --room ${user_config.room}", "${user_config.room}"),
        ("stdio --max-rooms %ROOMS%", "%ROOMS%"),
        ("eval --model ${MODEL} --base-url http://127.0.0.1:1/v1", "${MODEL}"),
        ("games prune --older-than ${AGE}", "${AGE}"),
    ];
    for (line, variable) in flags {
        assert_names(&run_in(here.path(), home.path(), line, &[]).await, variable);
    }
    for name in ["SNAKE_MCP_DATA_DIR", "SNAKE_MCP_TOKEN"] {
        let output = run_in(here.path(), home.path(), "stdio", &[(name, "${input:value}")]).await;
        assert_names(&output, "${input:value}");
    }
    for untouched in [here, home] {
        assert_eq!(fs::read_dir(&untouched).unwrap().count(), 0);
    }
}

#[tokio::test]
async fn a_real_folder_and_a_token_may_have_a_dollar_sign() {
    let here = folder();
    let home = here.path().join("$ADA");
    fs::create_dir(&home).unwrap();
    let output = run_in(here.path(), &home, "stdio --data-dir ~/C$ --token x$KEY%", &[]).await;
    assert!(output.status.success(), "{output:?}");
    assert!(home.join("C$/games.sqlite").exists());
}

#[tokio::test]
async fn a_player_whose_name_looks_like_a_variable_can_be_unranked() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.play_game(json!({"player": "${name}"})).await;
    assert_eq!(relay.ranked("clients").await, ["${name}"]);
    on_folder(folder.path(), "games unrank --player ${name}").await.unwrap();
    assert!(relay.ranked("clients").await.is_empty());
}

#[tokio::test]
async fn a_tilde_is_the_home_folder_even_beside_a_folder_of_that_name() {
    let here = folder();
    let home = folder();
    fs::create_dir_all(here.path().join("~/games")).unwrap();
    let cases = [
        ("stdio --data-dir ~/games", "games/games.sqlite"),
        ("tap --log $HOME/tap.jsonl -- true", "tap.jsonl"),
        ("eval --games 1 --out ${HOME}/eval", "eval/results.json"),
    ];
    for (line, made) in cases {
        let output = run_in(here.path(), home.path(), line, &[]).await;
        assert!(home.path().join(made).exists(), "{line}: {output:?}");
    }
    assert_eq!(fs::read_dir(here.path().join("~/games")).unwrap().count(), 0);
}

#[tokio::test]
async fn an_empty_port_is_the_default_port() {
    let here = folder();
    for port in ["", "null", "undefined", "${user_config.port}"] {
        let line = format!("config cursor --http --port={port}");
        let output = run_in(here.path(), here.path(), &line, &[]).await;
        let settings = String::from_utf8_lossy(&output.stdout);
        assert!(settings.contains("http://localhost:8080/mcp"), "{port:?}: {output:?}");
    }
}
