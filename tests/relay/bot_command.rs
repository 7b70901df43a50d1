//! `snake-mcp bot`: a webhook that plays on a shared relay as a player.

use std::path::Path;

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout},
};

use crate::support::{
    Bots, Player, Relay, SHARED, column, command, duel_results, eventually, failure_of, folder,
    send_signal, soon,
};

/// The running command, which is killed when this is dropped.
struct Bridge {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Bridge {
    async fn start(bot_url: &str, player: &Player) -> Self {
        let link = player.url(&format!("/#key={}", player.key));
        let mut process =
            command(&["bot", bot_url, "--relay", &link, "--name", "小蛇"]).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut bridge = Self { process, lines };
        bridge.until(&format!("?room={}", player.room)).await;
        bridge
    }

    /// Reads up to the next line that contains `part`, and returns it.
    async fn until(&mut self, part: &str) -> String {
        loop {
            let line = soon(self.lines.next_line()).await.unwrap().unwrap();
            if line.contains(part) {
                return line;
            }
        }
    }
}

#[tokio::test]
async fn a_bot_plays_each_match_in_its_players_room_and_is_rated_under_their_name() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    let ada = relay.join("Ada").await;
    let mut bridge = Bridge::start(&bots.url("climber"), &ada).await;
    let setup = json!({"room": ada.room, "bots": ["careful"]});
    let id = ada.call("start_match", setup.clone()).await["game_id"].take();
    bridge.until(&format!("?replay={}", id.as_str().unwrap())).await;

    let record = relay.export(&id).await;
    let seat = record.find_snake("Ada · 小蛇").unwrap();
    let requests = bots.requests_until_the_end(&format!("snake-{seat}")).await;
    let events: Vec<_> = requests.iter().map(|(event, _)| event.as_str()).collect();
    assert_eq!(events, [vec!["start"], vec!["move"; record.turns.len()], vec!["end"]].concat());
    for (_, body) in &requests {
        let turn = body["turn"].as_u64().unwrap() as u32;
        assert_eq!(json!(record.request(turn, seat).unwrap()), *body);
    }
    let you = &requests[2].1["you"];
    assert_eq!([&you["customizations"]["color"], &you["shout"]], ["#ff8800", "climbing"]);
    assert!(record.turns.iter().all(|step| step.latencies.iter().any(|it| it.snake == seat)));
    assert_eq!(relay.ranked("arena").await, ["careful", "Ada · 小蛇"]);

    ada.call("start_match", setup).await;
    bridge.until("The bot was eliminated").await;
    assert_eq!(relay.tallies().await[1], json!(["Ada · 小蛇", 0, 0, 2]));
}

#[tokio::test]
async fn a_bot_that_gives_no_move_goes_up_and_is_told_why() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    let ada = relay.join("Ada").await;
    let mut bridge = Bridge::start(&bots.url("nonsense"), &ada).await;
    let opened = ada.call("start_match", json!({"room": ada.room, "mode": "solo"})).await;
    bridge.until("Turn 0: the bot gave no move").await;
    bridge.until("The bot was eliminated").await;
    let first = relay.export(&opened["game_id"]).await.turns.remove(0);
    assert_eq!(json!([first.moves, first.missed]), json!([["up"], [0]]));
}

#[tokio::test]
async fn a_bot_plays_on_in_its_seat_when_the_relay_restarts() {
    let (folder, bots) = (folder(), Bots::start().await);
    let relay = Relay::in_folder(folder.path(), SHARED).await;
    let ada = relay.join("Ada").await;
    let mut bridge = Bridge::start(&bots.url("circler"), &ada).await;
    ada.call("start_match", json!({"room": ada.room})).await;
    bridge.until("Seated in match").await;
    let bo = relay.join("Bo").await;
    let seat =
        bo.call("join_match", json!({"room": ada.room, "player": "AI"})).await["seat"].take();
    assert_eq!(bo.call("move_step", json!({"seat": seat, "direction": "up"})).await["turn"], 1);

    let _relay = restart(relay, folder.path()).await;
    bridge.until("Connected again").await;
    let moved = bo.call("move_step", json!({"seat": seat, "direction": "right"})).await;
    assert_eq!((&moved["turn"], &moved["snakes"][0]["note"]), (&json!(2), &json!("第1步")));
}

async fn restart(relay: Relay, folder: &Path) -> Relay {
    let port = format!("--port={}", relay.port);
    relay.kill().await;
    Relay::in_folder(folder, &[SHARED, &[&port]].concat()).await
}

#[tokio::test]
async fn a_wrong_address_or_key_is_explained() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    let (bot, relay) = (bots.url("climber"), relay.url(""));
    // A port that is bound but not listening refuses connections, and no other test can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let nowhere = format!("http://{}", socket.local_addr().unwrap());
    let cases: [(&[&str], _); 5] = [
        (&[&nowhere, "--relay", &relay], "the bot cannot be reached"),
        (&[&bot, "--relay", &nowhere], "cannot use the relay"),
        (&[&bot, "--relay", &bot], "not that of a snake-mcp relay"),
        (&[&bot, "--relay", &relay], "needs a player's key"),
        (&[&bot, "--relay", &relay, "--key", "wrong"], "no player has that key"),
    ];
    for (arguments, cause) in cases {
        let error = failure_of(&[&["bot"], arguments].concat()).await;
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
}

#[tokio::test]
async fn a_bot_stays_out_of_a_match_whose_host_has_freed_its_seat() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    let ada = relay.join("Ada").await;
    let mut bridge = Bridge::start(&bots.url("climber"), &ada).await;
    let mut page = ada.page(&ada.room).await;
    let first = ada.call("start_match", json!({"room": ada.room})).await;
    bridge.until("Seated in match").await;
    page.send(json!({"type": "free_seat", "game_id": first["game_id"], "snake": 0})).await;
    bridge.until("given up").await;

    // The bot handles the room's states in order, so it has passed over the first lobby by then.
    ada.call("end_game", json!({"host_key": first["host_key"]})).await;
    let second = ada.call("start_match", json!({"room": ada.room})).await;
    let seated = bridge.until("Seated in match").await;
    assert!(seated.contains(second["game_id"].as_str().unwrap()), "{seated}");
}

#[tokio::test]
async fn a_bot_gets_back_its_own_seat_and_never_that_of_its_players_other_ai() {
    let relay = Relay::with(SHARED).await;
    let (ada, bo) = (relay.join("Ada").await, relay.join("Bo").await);
    ada.call("start_match", json!({"room": ada.room, "seats": 3})).await;
    let join = |name| json!({"room": ada.room, "player": name, "color": "#ff8800"});
    let seat = bo.call("join_match", join("v1")).await["seat"].take();
    bo.refused("join_match", join("v2"), "match_full").await;
    assert_eq!(bo.call("join_match", join("v1")).await["seat"], seat);

    for (name, snake) in [("v1", 1), ("v2", 2)] {
        assert_eq!(ada.call("join_match", join(name)).await["you"], snake);
    }
    ada.refused("join_match", join("v3"), "match_full").await;
}

#[tokio::test]
async fn a_bot_that_is_stopped_gives_up_its_seat_in_a_lobby() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    let ada = relay.join("Ada").await;
    let mut bridge = Bridge::start(&bots.url("climber"), &ada).await;
    let mut page = ada.page(&ada.room).await;
    ada.call("start_match", json!({"room": ada.room})).await;
    bridge.until("Seated in match").await;
    page.until(|room| room.player_of(0).is_some()).await;
    send_signal(bridge.process.id().unwrap(), "INT").await;
    page.until(|room| room.player_of(0).is_none()).await;
    assert!(soon(bridge.process.wait()).await.unwrap().success());
}

#[tokio::test]
async fn a_bot_plays_every_duel_of_a_league_and_then_exits() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    let league = json!({"name": "cup", "format": "league", "places": 4, "max_turns": 3});
    relay.create_event(league).await;
    let ada = relay.join("Ada").await;
    let link = ada.url(&format!("/?event=cup#key={}", ada.key));
    let mut process = command(&["bot", &bots.url("circler"), "--relay", &link]).spawn().unwrap();
    eventually(async || column(&relay.event("cup").await, "player_id") == json!([ada.id])).await;
    relay.edit_event("cup", "start").await;

    assert!(soon(process.wait()).await.unwrap().success());
    let report = relay.closed_event("cup").await;
    assert!(!duel_results(&report).contains(&"forfeit"), "{report}");
    let requests = [bots.requests_to("snake-0"), bots.requests_to("snake-1")].concat();
    let count = |event: &str| requests.iter().filter(|request| request.0 == event).count();
    assert_eq!([count("start"), count("end")], [2, 2]);
}

#[tokio::test]
async fn a_bot_makes_one_attempt_at_a_race_each_time_that_it_is_run() {
    let (relay, bots) = (Relay::with(SHARED).await, Bots::start().await);
    relay.create_event(json!({"name": "sprint", "format": "race", "attempts": 1})).await;
    let ada = relay.join("Ada").await;
    let (bot_url, link) = (bots.url("climber"), ada.url(&format!("/#key={}", ada.key)));
    let arguments = ["bot", &bot_url, "--relay", &link, "--name", "小蛇", "--event", "sprint"];
    let output = soon(command(&arguments).output()).await.unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && printed.contains("place 1 of 1"), "{printed}");

    let report = relay.event("sprint").await;
    assert_eq!(column(&report, "name"), json!(["Ada · 小蛇"]));
    let record = relay.export(&report["standings"][0]["game_id"]).await;
    assert_eq!(json!(record.result.end_reason), "wall");
    assert!(record.turns.iter().all(|step| json!(step.moves) == json!(["up"])));
    assert!(failure_of(&arguments).await.contains("attempt"));
}
