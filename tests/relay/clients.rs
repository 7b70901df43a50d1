//! MCP clients that forget their seat, send malformed JSON, or share their pipes with the relay.

use serde_json::{Value, json};

use crate::support::{Api, Relay, StdioClient, accepted, folder, message_of};

/// A `tools/call` request as text, so that `arguments` can be malformed. Its id, 7, comes last.
fn request(tool: &str, arguments: &str) -> String {
    let params = format!(r#"{{"name": "{tool}", "arguments": {arguments}}}"#);
    format!(r#"{{"method": "tools/call", "params": {params}, "jsonrpc": "2.0", "id": 7}}"#)
}

#[tokio::test]
async fn a_client_with_a_live_seat_does_not_move_another_game_by_leaving_it_out() {
    let folder = folder();
    let mut other = StdioClient::start(folder.path(), &[]).await;
    let mut seated = StdioClient::start(folder.path(), &[]).await;
    other.call("start_game", json!({})).await;
    let lobby = seated.call("start_match", json!({"bots": ["strong"]})).await;
    seated.call("join_match", json!({"room": lobby["room"], "player": "Ada"})).await;

    let up = r#"{"direction": "up", "seat": ""}"#;
    let path = r#"{"directions": ["up"]}"#;
    for (tool, arguments) in
        [("move_step", up), ("move_path", path), ("auto_path_find", "{}"), ("end_game", "{}")]
    {
        let refused =
            &seated.exchange(&request(tool, arguments)).await["result"]["structuredContent"];
        assert_eq!(refused["error"]["code"], "bad_seat");
        assert_eq!(refused["room"], lobby["room"]);
        assert!(message_of(refused).contains("`seat`"));
    }
    let looked = seated.call("get_state", json!({})).await;
    assert!(looked["notices"][0].as_str().unwrap().starts_with("This is not your match"));
    assert_eq!(other.call("move_step", json!({"direction": "up"})).await["turn"], 1);
    assert_eq!(
        seated.call("move_step", json!({"direction": "up", "room": "main"})).await["turn"],
        2
    );
    seated.call("end_game", json!({"host_key": lobby["host_key"]})).await;
    assert_eq!(seated.call("move_step", json!({"direction": "up"})).await["turn"], 3);
}

#[tokio::test]
async fn a_caller_known_only_by_user_agent_can_play_a_classic_game_that_it_started() {
    let relay = Relay::start().await;
    relay.call("start_match", json!({"room": "pit"})).await;
    relay.call("join_match", json!({"room": "pit", "player": "Ada"})).await;
    relay.refused("move_step", json!({"direction": "up"}), "bad_seat").await;
    relay.call("start_game", json!({})).await;
    assert_eq!(relay.step("up").await["room"], "main");
}

#[tokio::test]
async fn half_a_surrogate_pair_in_a_note_does_not_stop_the_move() {
    let folder = folder();
    let mut client = StdioClient::start(folder.path(), &[]).await;
    let api = Api::of(folder.path());
    let arguments = r#"{"direction": "down", "note": "cut \ud83d"}"#;
    let post = async |path, body: String| -> Value {
        api.client.post(api.url(path)).body(body).send().await.unwrap().json().await.unwrap()
    };
    accepted(client.exchange(&request("move_step", arguments)).await["result"].take());
    accepted(post("/mcp", request("move_step", arguments)).await["result"].take());
    let state = accepted(
        post("/tools/call", format!(r#"{{"name": "move_step", "arguments": {arguments}}}"#)).await,
    );
    let record = api.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    assert_eq!(
        [0, 1, 2].map(|turn| &record["turns"][turn]["notes"][0]["text"]),
        ["cut \u{fffd}"; 3]
    );
}

#[tokio::test]
async fn a_request_that_cannot_be_read_is_answered_with_its_id() {
    let folder = folder();
    let mut client = StdioClient::start(folder.path(), &[]).await;
    let notes = [
        "1e999".to_owned(),
        "\"a\tb\"".to_owned(),
        "[".repeat(200) + &"]".repeat(200),
        format!("{:?}", "x".repeat(3 << 20)),
    ];
    for note in notes {
        let id_last = request("move_step", &format!(r#"{{"id": 1, "note": {note}}}"#));
        let id_first = id_last.replace(r#", "id": 7"#, "").replacen('{', r#"{"id": 7, "#, 1);
        for line in [id_last, id_first] {
            let answer = client.exchange(&line).await;
            assert_eq!(
                json!([answer["id"], answer["error"]["code"]]),
                json!([7, -32700]),
                "{line:.80}"
            );
        }
    }
}

#[cfg(unix)]
#[tokio::test]
async fn pipes_that_the_parent_shares_stay_blocking() {
    use std::io::{BufRead, BufReader, Write, pipe};

    use nix::fcntl::{FcntlArg, OFlag, fcntl};

    let folder = folder();
    let (stdin, mut requests) = pipe().unwrap();
    let (answers, stdout) = pipe().unwrap();
    let mut command = crate::support::command(&["stdio", "--port=0", "--data-dir"]);
    command
        .arg(folder.path())
        .stdin(stdin.try_clone().unwrap())
        .stdout(stdout.try_clone().unwrap());
    let mut child = command.spawn().unwrap();
    // The responses are larger than a pipe's buffer, so the relay's write has to block.
    let calls = (0..40).map(|id| json!({"jsonrpc": "2.0", "id": id, "method": "tools/list"}));
    writeln!(requests, "{}", Value::from_iter(calls)).unwrap();
    let reading = std::thread::spawn(move || BufReader::new(answers).lines().next());
    crate::support::eventually(async || reading.is_finished()).await;
    let answers: Vec<Value> =
        serde_json::from_str(&reading.join().unwrap().unwrap().unwrap()).unwrap();
    assert_eq!(answers.len(), 40);

    child.kill().await.unwrap();
    for flags in [fcntl(&stdin, FcntlArg::F_GETFL), fcntl(&stdout, FcntlArg::F_GETFL)] {
        assert!(!OFlag::from_bits_retain(flags.unwrap()).contains(OFlag::O_NONBLOCK));
    }
}
