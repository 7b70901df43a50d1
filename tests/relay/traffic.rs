//! The traffic panel's feed.

use serde_json::{Value, json};

use crate::support::{Relay, Viewer};

async fn follow(relay: &Relay, room: &str) -> Viewer {
    let mut panel = Viewer::player(relay, room, "Mei").await;
    panel.ask(json!({"type": "follow", "traffic": true}), "traffic").await;
    panel
}

/// The next logged call that `is_wanted`.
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
    let (mut panel, mut plain) = (follow(&relay, "main").await, Viewer::join(&relay, "main").await);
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
    assert!(plain.heard.iter().all(|message| message["type"] != "traffic"));
}

#[tokio::test]
async fn the_history_is_the_latest_50_calls_or_64_kib_of_them() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({"width": 40, "height": 40})).await;
    let history_after_60 = async |view: &str| {
        for turn in 0..60 {
            relay.call("wait_for", json!({"turn": turn, "timeout_s": 0, "view": view})).await;
        }
        let mut history = follow(&relay, "main").await.heard.pop().unwrap();
        let parse = |json: &Value| serde_json::from_str::<Value>(json.as_str().unwrap()).unwrap();
        let calls: Vec<Value> = serde_json::from_value(history["calls"].take()).unwrap();
        Vec::from_iter(calls.iter().map(|call| (parse(&call["arguments"]), parse(&call["result"]))))
    };

    let brief = history_after_60("brief").await;
    let turns = Vec::from_iter(brief.iter().map(|(arguments, _)| arguments["turn"].clone()));
    assert_eq!(turns, Vec::from_iter(10..60));

    let full = history_after_60("full").await;
    let (arguments, result) = full.last().unwrap();
    assert_eq!(arguments["turn"], 59);
    assert_eq!(full.len(), 64 * 1024 / format!("{arguments}{result}").len());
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

    let shown = json!(panel.heard).to_string();
    let keys = [&opened["host_key"], &seats[0], &seats[1]].map(|key| key.as_str().unwrap());
    for secret in keys.into_iter().chain(["open-sesame", "987654321"]) {
        assert!(!shown.contains(secret), "{secret} is in {shown}");
    }
}
