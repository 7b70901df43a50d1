//! `tap`, the logging proxy.

use std::process::Stdio;

use nix::sys::signal::Signal;
use rmcp::{ServiceExt, model::CallToolRequestParams, transport::TokioChildProcess};
use serde_json::{Value, json};

use crate::support::{BINARY, Home, Running, assert_has};

const LOG: &str = "tap.jsonl";

fn tap(home: &Home, script: &str) -> Running {
    Running::start(&mut home.command(&["tap", "--log", LOG, "--", "sh", "-c", script]))
}

/// The entries from one source, without the fields that differ from run to run.
fn entries(log: &str, from: &str) -> Vec<Value> {
    let entries = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let entries = entries.filter(|entry| entry["from"] == from).map(|mut entry| {
        assert!(entry["time"].as_str().unwrap().ends_with('Z') && entry["pid"].is_u64());
        entry
            .as_object_mut()
            .unwrap()
            .retain(|name, _| !["time", "pid", "from"].contains(&&**name));
        entry
    });
    entries.collect()
}

#[tokio::test]
async fn bytes_pass_unchanged_and_the_log_keeps_its_format() {
    let home = Home::new();
    let input = b"{ \"id\": 0,  \"method\": \"\xe8\x9b\x87\" }\r\nnot json \xff\n\n[1]\n{\"cut\":";
    let mut tap = tap(&home, "cat; echo oops >&2; exit 7");
    tap.send(input).await;
    let tap = tap.finish().await.with_code(7);
    assert_eq!(tap.stdout_bytes, input);
    assert_eq!(tap.stderr, "oops\n");
    for from in ["client", "server", "stderr", "tap"] {
        assert_eq!(
            entries(&home.read(LOG), from),
            entries(include_str!("fixtures/tap-v1.jsonl"), from)
        );
    }
}

#[tokio::test]
async fn an_mcp_client_plays_through_the_tap() {
    let home = Home::new();
    let command =
        home.command(&["tap", "--log", LOG, BINARY, "stdio", "--port", "0", "--data-dir", "d"]);
    let (transport, _) = TokioChildProcess::builder(command).stderr(Stdio::null()).spawn().unwrap();
    let client = ().serve(transport).await.unwrap();
    let started = client.call_tool(CallToolRequestParams::new("start_game")).await.unwrap();
    client.cancel().await.unwrap();
    let log = home.read(LOG);
    let state = started.structured_content.unwrap();
    assert!(entries(&log, "client").iter().any(|e| e["message"]["params"]["name"] == "start_game"));
    assert!(
        entries(&log, "server")
            .iter()
            .any(|e| e["message"]["result"]["structuredContent"] == state)
    );
}

#[tokio::test]
async fn the_tap_copies_all_output_and_exits_while_its_input_is_open() {
    let home = Home::new();
    let tap = tap(&home, "yes x | tr -d '\\n' | head -c 20000000").wait().await.with_code(0);
    assert_eq!(tap.stdout_bytes.len(), 20_000_000);
    let pieces = entries(&home.read(LOG), "server");
    let pieces: Vec<_> = pieces.iter().filter_map(|piece| piece["text"].as_str()).collect();
    assert_eq!(pieces.len(), 2);
    assert_eq!(pieces.concat().len(), 20_000_000);
}

#[tokio::test]
async fn the_tap_does_not_wait_for_a_child_that_outlives_the_server() {
    // The `cat` keeps stderr open until the tap has gone and its input closes.
    tap(&Home::new(), "exec 3<&0; cat <&3 & exit 3").wait().await.with_code(3);
}

#[tokio::test]
async fn signals_reach_the_server() {
    let home = Home::new();
    let handles = "trap 'exit 42' TERM; echo ready; while :; do sleep 0.1; done";
    for (script, signal, code) in
        [(handles, Signal::SIGTERM, 42), ("echo ready; exec cat", Signal::SIGINT, 130)]
    {
        let mut tap = tap(&home, script);
        tap.read_until("ready").await;
        tap.signal(signal);
        tap.wait().await.with_code(code);
    }
    let events = entries(&home.read(LOG), "tap");
    assert_eq!(events[1], json!({ "event": "signal", "signal": "SIGTERM" }));
    assert_eq!(events[5], json!({ "event": "exit", "code": 130 }));
}

#[tokio::test]
async fn a_missing_program_or_an_unusable_log_is_reported() {
    let home = Home::new();
    let run = async |log, program| {
        Running::start(&mut home.command(&["tap", "--log", log, program])).wait().await
    };
    assert_has(&run(LOG, "./missing").await.with_code(127).stderr, "cannot run ./missing");
    assert_has(&run("no/folder", "cat").await.with_code(1).stderr, "cannot open the log no/folder");
}
