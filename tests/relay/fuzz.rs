//! A seeded fuzz test of the tools and the socket. Set `FUZZ_ROUNDS` and `FUZZ_SEED` for a long
//! run.
//!
//! Nothing may panic, every broadcast must apply to a viewer's state, and every saved game must
//! verify.

use serde_json::{Map, Value, json};
use snake_shared::{
    engine::{GameKind, Rng, Ruleset, Seed, Size},
    record::Record,
};

use crate::support::{Api, Relay, SHARED, Viewer, folder};

const ROOMS: [&str; 2] = ["main", "side"];

/// Generates arguments and message fields, most of them plausible.
struct Inputs {
    rng: Rng,
    /// The ids and keys that the relay has issued, by field. Input reuses them to pass validation.
    issued: Map<String, Value>,
}

impl Inputs {
    fn new() -> Self {
        Self { rng: Rng::new(setting("FUZZ_SEED", 1)), issued: Map::new() }
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.below(items.len())].clone()
    }

    /// Usually remembers the ids in `reply`, and sometimes keeps stale ones.
    fn learn(&mut self, reply: &Value) {
        for field in ["game_id", "seat", "host_key", "turn"] {
            if let Some(value) = reply.get(field)
                && self.rng.below(4) > 0
            {
                self.issued.insert(field.to_owned(), value.clone());
            }
        }
    }

    /// A random subset of the arguments that a tool's schema has as its `properties`.
    fn arguments(&mut self, properties: &Map<String, Value>) -> Map<String, Value> {
        let mut chosen = Vec::from_iter(properties);
        chosen.retain(|_| self.rng.below(8) > 2);
        let arguments = chosen.into_iter().map(|(field, schema)| match schema["enum"].as_array() {
            Some(choices) => (field.clone(), self.usually_one_of(choices)),
            None => (field.clone(), self.value(field)),
        });
        arguments.collect()
    }

    /// A socket message of a random type, with all of its fields.
    fn message(&mut self) -> Value {
        let (kind, fields) = self.pick(&MESSAGES);
        let game_kind = if kind == "start" { GameKind::Classic } else { GameKind::Match };
        let modes = Vec::from_iter(game_kind.rulesets().map(|rules| json!(rules.mode())));
        let mut message = json!({"type": kind});
        for &field in fields {
            message[field] =
                if field == "mode" { self.usually_one_of(&modes) } else { self.value(field) };
        }
        message
    }

    fn usually_one_of(&mut self, choices: &[Value]) -> Value {
        self.occasional_odd_value().unwrap_or_else(|| self.pick(choices))
    }

    fn value(&mut self, field: &str) -> Value {
        if let Some(odd) = self.occasional_odd_value() {
            return odd;
        }
        let directions = ["up", "down", "left", "right"];
        match field {
            "room" => json!(self.pick(&ROOMS)),
            "direction" => json!(self.pick(&directions)),
            "directions" => (0..self.rng.below(6)).map(|_| self.pick(&directions)).collect(),
            "bot" => json!(self.pick(&["random", "greedy"])),
            "bots" => (0..self.rng.below(4)).map(|_| self.value("bot")).collect(),
            "width" | "height" | "side" => json!(self.pick(&[6, 7, 7, 7])),
            "seats" => json!(2 + self.rng.below(2)),
            "enabled" | "take_over" | "plan" | "traffic" | "protocol" | "chat" | "paused"
            | "shown" | "join" | "step_by_step" => json!(self.rng.below(3) > 0),
            "turn" => json!(self.issued.get("turn").and_then(Value::as_u64).unwrap_or(0) + 1),
            "snake" => json!(self.rng.below(4)),
            "note" | "player" | "id" | "browser" | "text" | "model" => {
                json!(self.pick(&["想", "<b>", "\u{1b}[2J"]))
            }
            "expect_turn" => self.issued.get("turn").cloned().unwrap_or_default(),
            "from_game" => self.value("game_id"),
            "position" => {
                let rules = self.pick(&[Ruleset::CLASSIC, Ruleset::ROYALE]);
                let mut position = json!(rules.start(Seed::from_bits(1), Size::ARENA, 2).unwrap());
                let field = self.pick(&["turn", "width", "food", "snakes"]);
                position[field] = self.value(field);
                position
            }
            "game_id" | "seat" | "host_key" | "key" | "player_id" => {
                self.issued.get(field).cloned().unwrap_or_default()
            }
            _ => json!(self.rng.below(30)),
        }
    }

    /// Returns a value that few fields accept one time in twelve, and `None` otherwise.
    fn occasional_odd_value(&mut self) -> Option<Value> {
        if self.rng.below(12) > 0 {
            return None;
        }
        let odd = json!([
            null, true, -1, 0, 0.5, 1e308, u64::MAX, i64::MIN, u32::MAX, "", ".", "1e999", "-0",
            "\u{0}", "İ", "[[", "𝔰".repeat(600), [], [[]], [null], {}, {"x": 1},
        ]);
        Some(self.pick(odd.as_array().unwrap()))
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

const MESSAGES: [(&str, &[&str]); 34] = [
    ("hello", &["player", "token", "key"]),
    ("get_state", &[]),
    ("follow", &["plan", "traffic", "protocol", "chat"]),
    ("start", &["mode", "width", "height", "take_over"]),
    ("step", &["game_id", "turn", "direction"]),
    ("take_over", &["game_id"]),
    ("autopilot", &["enabled", "tick_ms", "stop_at_score"]),
    ("end", &["game_id", "host_key"]),
    ("start_match", &["mode", "seats", "side", "bots", "turn_timeout_s", "join"]),
    ("retry_match", &["position", "seed", "snake", "bots"]),
    ("add_bot", &["bot"]),
    ("invite", &[]),
    ("join_match", &["seat"]),
    ("resume_seat", &["seat"]),
    ("move", &["seat", "turn", "direction"]),
    ("tab", &["id", "browser"]),
    ("pace", &["step_by_step"]),
    ("ping", &[]),
    ("get_standing", &["seat"]),
    ("pause_autopilot", &["game_id", "paused"]),
    ("invite_client", &[]),
    ("get_kept_seats", &[]),
    ("free_seat", &["game_id", "snake"]),
    ("end_match", &["game_id"]),
    ("rematch", &["game_id"]),
    ("sign", &["game_id"]),
    ("find_seat", &[]),
    ("challenge", &["player_id", "mode"]),
    ("leave_match", &["game_id", "seat"]),
    ("start_from", &["position", "seed", "take_over"]),
    // `set_model` is left out, so that no random text is ever taken for an address.
    ("ask", &["text", "model"]),
    ("stop_answer", &[]),
    ("clear_chat", &[]),
    ("show_chat", &["shown"]),
];

async fn call_a_tool(relay: &Api, inputs: &mut Inputs, tools: &[Value], room: &str) {
    let tool = inputs.pick(tools);
    let mut arguments = inputs.arguments(tool["inputSchema"]["properties"].as_object().unwrap());
    arguments.entry("room").or_insert(json!(room));
    // The timeout cancels any call that waits, which exercises cancellation too.
    let call = relay.result(tool["name"].as_str().unwrap(), arguments.into());
    if let Ok(result) = tokio::time::timeout(std::time::Duration::from_millis(40), call).await {
        assert!(!result["structuredContent"].to_string().contains(":null"), "{result}");
        inputs.learn(&result["structuredContent"]);
    }
}

async fn send_a_message(page: &mut Viewer, inputs: &mut Inputs) {
    page.send(inputs.message()).await;
    // This sentinel is always refused in the same words, which marks the end of the replies.
    page.send(json!({"type": "start", "width": -7})).await;
    loop {
        let reply = page.next().await;
        inputs.learn(&reply);
        if reply["message"].as_str().is_some_and(|text| text.ends_with("not -7.")) {
            return;
        }
    }
}

#[tokio::test]
async fn no_mix_of_tool_calls_and_socket_messages_breaks_the_relay() {
    let folder = folder();
    let mut inputs = Inputs::new();
    for _ in 0..setting("FUZZ_ROUNDS", 2) {
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let tools = relay.get("/tools/list").await["tools"].as_array().unwrap().clone();
        for _ in 0..8 {
            let room = inputs.pick(&ROOMS);
            let mut page = Viewer::join(&relay, room).await;
            inputs.learn(&page.heard[0]);
            for _ in 0..30 {
                call_a_tool(&relay, &mut inputs, &tools, room).await;
                send_a_message(&mut page, &mut inputs).await;
            }
            end_live_matches(&mut inputs, folder.path(), &relay).await;
        }
        assert_sound(relay).await;
    }
}

#[tokio::test]
async fn no_mix_of_input_from_players_breaks_a_shared_relay() {
    let folder = folder();
    let mut inputs = Inputs::new();
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let tools = relay.get_private("/tools/list").await.1["tools"].as_array().unwrap().clone();
    let players = [relay.join("Amy").await, relay.join("Ben").await];
    for _ in 0..8 * setting("FUZZ_ROUNDS", 2) {
        let first = inputs.rng.below(2);
        let (player, rival) = (&players[first], &players[1 - first]);
        inputs.issued.insert("key".into(), json!(player.key));
        inputs.issued.insert("player_id".into(), json!(rival.id));
        let room = inputs.pick(&[&player.room, &player.room, &rival.room]);
        let mut page = player.page(room).await;
        for _ in 0..30 {
            let caller = inputs.pick(&[player, player, rival]);
            call_a_tool(caller, &mut inputs, &tools, room).await;
            send_a_message(&mut page, &mut inputs).await;
        }
        end_live_matches(&mut inputs, folder.path(), &relay).await;
    }
    assert_sound(relay).await;
}

/// Verifies the saved games, and checks that the relay stops cleanly.
async fn assert_sound(relay: Relay) {
    let games = relay.get("/api/games?limit=100").await["games"].take();
    assert!(games.as_array().unwrap().len() > 5, "the input reaches the games");
    for game in games.as_array().unwrap() {
        let export = relay.get(&format!("/api/games/{}", game["game_id"].as_str().unwrap())).await;
        serde_json::from_value::<Record>(export).unwrap().verify().unwrap();
    }
    let (status, log) = relay.stop("TERM").await;
    assert!(status.success() && !log.contains("panicked") && !log.contains("ERROR"), "{log}");
}

/// Ends most live matches with host keys from the store. A live match refuses nearly all other
/// input, and the fuzzer may have forgotten its key.
async fn end_live_matches(inputs: &mut Inputs, folder: &std::path::Path, relay: &Relay) {
    let db = rusqlite::Connection::open(folder.join("games.sqlite")).unwrap();
    let query = "SELECT room, live ->> '$.private.host_key' FROM games WHERE end_reason IS NULL";
    let mut statement = db.prepare(query).unwrap();
    let rows = statement
        .query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, Option<String>>(1)?)));
    for (room, host_key) in rows.unwrap().map(Result::unwrap).collect::<Vec<_>>() {
        if host_key.is_some() && inputs.rng.below(4) > 0 {
            relay.result("end_game", json!({"room": room, "host_key": host_key})).await;
        }
    }
}
