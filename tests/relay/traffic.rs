//! The `traffic` and `protocol` messages, which show a room's tool calls and all its MCP messages.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Relay, StdioClient, Viewer, folder};

async fn follow(relay: &Relay, room: &str) -> Viewer {
    let mut panel = Viewer::player(relay, room, "Mei").await;
    panel.ask(json!({"type": "follow", "traffic": true, "protocol": true}), "traffic").await;
    panel
}

/// Waits for the next logged call that meets `is_wanted`.
async fn logged(panel: &mut Viewer, is_wanted: impl Fn(&Value) -> bool) -> Value {
    loop {
        let calls = panel.expect("traffic").await["calls"].take();
        if let Some(call) = calls.as_array().unwrap().iter().find(|call| is_wanted(call)) {
            return call.clone();
        }
    }
}

#[tokio::test]
async fn calls_show_with_their_outcome_and_only_to_those_who_ask() {
    let relay = Relay::start().await;
    let mut panel = follow(&relay, "main").await;
    let mut plain = Viewer::join(&relay, "main").await;
    relay.step("up").await;
    let call = logged(&mut panel, |call| call["tool"] == "move_step").await;
    assert_eq!(call["transport"], "plain");
    assert_eq!(call["arguments"], "{\n  \"direction\": \"up\"\n}");
    assert!(
        call["result"].as_str().unwrap().contains("\"turn\": 1") && call["duration_us"].is_u64()
    );

    relay.refused("move_step", json!({"direction": "down"}), "reversal").await;
    logged(&mut panel, |call| call["error"] == "reversal").await;
    plain.ask(json!({"type": "get_state"}), "state").await;
    assert!(plain.heard.iter().all(|it| it["type"] != "traffic" && it["type"] != "protocol"));
}

/// Waits for a call that meets `is_last`, and returns the latest version of every call so far.
async fn calls_until(panel: &mut Viewer, is_last: impl Fn(&Value) -> bool) -> Vec<Value> {
    loop {
        let calls = panel.heard.iter().filter_map(|message| message["calls"].as_array()).flatten();
        let by_id: BTreeMap<_, _> = calls.map(|call| (call["id"].as_u64(), call.clone())).collect();
        if by_id.values().any(&is_last) {
            return by_id.into_values().collect();
        }
        panel.expect("traffic").await;
    }
}

#[tokio::test]
async fn a_late_viewer_and_one_that_stopped_reading_both_get_the_last_100_calls() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({"width": 40, "height": 40})).await;
    let stalled = follow(&relay, "main").await;
    for turn in 1..=130 {
        relay.call("wait_for", json!({"turn": turn, "timeout_s": 0})).await;
    }
    let parse = |json: &Value| serde_json::from_str::<Value>(json.as_str().unwrap());
    let turn_of = |call: &Value| parse(&call["arguments"]).unwrap()["turn"].take();
    let read_all = async |mut panel| {
        let calls = calls_until(&mut panel, |call| turn_of(call) == 130).await;
        let last_100 = Vec::from_iter(calls[calls.len() - 100..].iter().map(turn_of));
        assert_eq!(last_100, Vec::from_iter(31..=130));
        calls
    };
    read_all(stalled).await;
    let calls = read_all(follow(&relay, "main").await).await;
    assert_eq!(calls.len(), 100);
    assert!(calls[0]["result"].as_str().unwrap().ends_with('…'), "the oldest are cut to fit");
    assert_eq!(parse(&calls[99]["result"]).unwrap()["width"], 40);
}

#[tokio::test]
async fn a_call_of_an_unknown_tool_is_listed_in_its_room_from_any_process() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut panel = follow(&relay, "pit").await;
    let arguments = json!({"room": "pit", "direction": "up"});
    assert!(relay.try_result("fly", arguments.clone()).await.is_err());
    let mut client = StdioClient::start(folder.path(), &[]).await;
    client.request("tools/call", json!({"name": "swim", "arguments": arguments})).await;
    let calls = calls_until(&mut panel, |call| call["tool"] == "swim").await;
    for (call, tool) in calls.iter().zip(["fly", "swim"]) {
        assert_eq!(json!([call["tool"], call["error"]]), json!([tool, "unknown_tool"]));
        assert!(call["result"].as_str().unwrap().contains("move_step"), "{call}");
        assert!(!call["arguments"].as_str().unwrap().contains("up"), "{call}");
    }
}

#[tokio::test]
async fn no_token_key_seed_or_unresolved_move_ever_shows() {
    let relay = Relay::with(&["--token", "open-sesame"]).await;
    let mut panel = follow(&relay, "pit").await;
    let opened = relay.call("start_match", json!({"room": "pit", "seed": 987654321})).await;
    let join = async |name| relay.call("join_match", json!({"room": "pit", "player": name})).await;
    let seats = [join("a").await["seat"].take(), join("b").await["seat"].take()];
    relay.refused("get_state", json!({"room": "pit", "Seat": seats[1]}), "bad_argument").await;
    relay.refused("start_game", json!({"room": "pit", "seed": "987654321x"}), "bad_argument").await;
    relay
        .refused("get_state", json!({"room": "pit", "game_id": "open-sesame"}), "stale_game")
        .await;
    relay.refused("get_state", json!({"room": "pit", "game_id": seats[0]}), "stale_game").await;
    let no_seat = json!({"room": "pit", "direction": "up", "note": "ambush"});
    relay.refused("move_step", no_seat, "match_in_progress").await;

    let first =
        relay.call("move_step", json!({"seat": seats[0], "direction": "up", "note": "ambush"}));
    let second = async {
        let waiting =
            logged(&mut panel, |call| call["tool"] == "move_step" && call["result"].is_null())
                .await;
        assert!(!waiting.to_string().contains("up"), "{waiting}");
        assert!(!json!(panel.heard).to_string().contains("ambush"));
        relay.call("move_step", json!({"seat": seats[1], "direction": "up"})).await
    };
    tokio::join!(first, second);
    logged(&mut panel, |call| call["arguments"].as_str().unwrap().contains("ambush")).await;

    while !panel.heard.iter().any(|message| message["exchanges"].to_string().contains("ambush")) {
        panel.expect("protocol").await;
    }

    let shown = json!(panel.heard).to_string();
    let keys = [&opened["host_key"], &seats[0], &seats[1]].map(|key| key.as_str().unwrap());
    for secret in keys.into_iter().chain(["open-sesame", "987654321"]) {
        assert!(!shown.contains(secret), "{secret} is in {shown}");
    }
}

#[tokio::test]
async fn mistakes_and_batches_of_another_process_are_listed_without_their_seeds() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let mut panel = follow(&relay, "main").await;
    let mut client = StdioClient::named(folder.path(), "careless").await;
    let call = |id: u64, arguments: Value| {
        let params = json!({"name": "start_game", "arguments": arguments});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    };
    let seed = json!({"seed": 987_654_321});
    let whole = call(1, seed.clone()).to_string();
    client.exchange(&whole[..whole.len() - 1]).await;
    client.exchange(&call(2, seed.to_string().into()).to_string()).await;
    client.exchange(&json!([call(3, seed.clone()), call(4, seed.clone())]).to_string()).await;
    client.request("start_game", seed).await;

    let mut listed = BTreeMap::new();
    while !listed.values().any(|exchange: &Value| exchange["method"] == "start_game") {
        let exchanges = panel.expect("protocol").await["exchanges"].take();
        listed
            .extend(exchanges.as_array().unwrap().iter().map(|it| (it["id"].as_u64(), it.clone())));
    }
    let of = |method: &str| Vec::from_iter(listed.values().filter(|it| it["method"] == method));
    assert_eq!(of("tools/call").len(), 3);
    assert_eq!(of("start_game")[0]["error"], "-32601");
    assert!(of("")[0]["message"].as_str().unwrap().contains("could not be read"));
    assert!(listed.values().all(|it| it["client"] == "careless" && it["transport"] == "stdio"));
    let shown = format!("{listed:#?}");
    assert!(!shown.contains("987654321"), "{shown}");
}

#[tokio::test]
async fn a_waiting_call_is_listed_as_cancelled_once_its_process_has_been_killed() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.call("start_game", json!({})).await;
    let mut panel = follow(&relay, "main").await;
    let mut client = StdioClient::start(folder.path(), &[]).await;
    tokio::select! {
        result = client.call("wait_for", json!({"turn": 5})) => panic!("no wait for {result}"),
        _ = logged(&mut panel, |call| call["tool"] == "wait_for") => {}
    }
    client.kill().await;
    logged(&mut panel, |call| call["error"] == "cancelled").await;
}
