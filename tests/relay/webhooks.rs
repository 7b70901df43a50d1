//! Bots that speak the Battlesnake API.

use serde_json::{Value, json};

use crate::support::{Bots, Relay, folder, message_of, on_folder, run};

async fn relay_with(names: &[&str]) -> (Relay, Bots) {
    let bots = Bots::start().await;
    let flags: Vec<_> =
        names.iter().map(|name| format!("--bot={name}={}", bots.url(name))).collect();
    (Relay::with(&flags.iter().map(String::as_str).collect::<Vec<_>>()).await, bots)
}

#[tokio::test]
async fn a_bot_sees_the_board_from_the_bottom_left_and_up_means_the_same_direction() {
    let (relay, bots) = relay_with(&["climber"]).await;
    let setup = json!({"room": "pit", "bots": ["climber", "climber"]});
    let start = relay.call("start_match", setup).await;
    let over = relay.call("wait_for", json!({"room": "pit"})).await;
    let before = &start["snakes"][0];
    let after = &over["snakes"][0];
    assert!(after["body"][0]["y"].as_i64() < before["body"][0]["y"].as_i64());
    assert_eq!(after["note"], "climbing");

    let requests = bots.requests_until_the_end("snake-0").await;
    assert_eq!((requests[0].0.as_str(), requests[1].0.as_str()), ("start", "move"));
    let (_, first) = &requests[1];
    let (_, second) = &requests[2];
    let flipped = |cell: &Value| json!({"x": cell["x"], "y": 10 - cell["y"].as_i64().unwrap()});
    assert_eq!(first["you"]["head"], flipped(&start["snakes"][0]["body"][0]));
    assert_eq!(first["board"]["food"][0], flipped(&start["food"][0]));
    assert_eq!(
        second["you"]["head"]["y"].as_i64(),
        first["you"]["head"]["y"].as_i64().map(|y| y + 1)
    );
    assert_eq!(first["board"]["snakes"][0], first["you"]);
    assert_eq!(
        json!([first["turn"], first["game"]["timeout"], first["you"]["latency"]]),
        json!([0, 500, "0"])
    );
    let settings = &first["game"]["ruleset"]["settings"];
    assert_eq!(
        json!([settings["foodSpawnChance"], settings["royale"]["shrinkEveryNTurns"]]),
        json!([15, 0])
    );
}

#[tokio::test]
async fn a_slow_or_nonsensical_bot_loses_only_its_own_move_and_reversing_is_fatal() {
    let names = ["slow", "nonsense", "reverser", "greedy"];
    let (relay, bots) = relay_with(&names[..3]).await;
    relay.call("start_match", json!({"room": "pit", "bots": names, "width": 19})).await;
    let state = relay.call("wait_for", json!({"room": "pit", "turn": 2})).await;
    assert_eq!(state["snakes"][2]["fate"], "self");
    let export = relay.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    assert_eq!(export["turns"][0]["missed"], json!([0, 1]));
    assert_eq!([&export["turns"][0]["moves"][0], &export["turns"][0]["moves"][1]], ["up", "up"]);

    // The relay's notes about those moves are not passed off as the bots' own shouts.
    let requests = bots.requests_to("snake-2");
    let snakes = &requests.iter().find(|(_, body)| body["turn"] == 1).unwrap().1["board"]["snakes"];
    assert_eq!([&snakes[0]["latency"], &snakes[0]["shout"], &snakes[1]["shout"]], ["500", "", ""]);
}

#[tokio::test]
async fn the_route_and_the_command_give_each_request_exactly_as_the_bot_had_it() {
    let (folder, bots) = (folder(), Bots::start().await);
    let flags = ["circler", "climber"].map(|name| format!("--bot={name}={}", bots.url(name)));
    let relay = Relay::in_folder(folder.path(), &[&flags[0], &flags[1]]).await;
    let names = ["circler", "circler", "climber"];
    let setup = json!({"room": "pit", "mode": "royale", "bots": names, "width": 7, "seed": 1});
    let start = relay.call("start_match", setup).await;
    let id = start["game_id"].as_str().unwrap();
    let requests = bots.requests_until_the_end("snake-0").await;

    let (_, last) = requests.last().unwrap();
    assert!(last["board"]["hazards"][0].is_object(), "{last}");
    assert_eq!([&last["game"]["ruleset"]["name"], &last["game"]["map"]], ["royale", "royale"]);
    assert_eq!(
        last["you"]["customizations"],
        json!({"color": "#ff8800", "head": "bendr", "tail": "bolt"})
    );
    for (_, body) in &requests {
        let route = format!("/api/games/{id}/request?turn={}&snake=0", body["turn"]);
        assert_eq!(relay.get(&route).await, *body);
    }
    let asked = bots.requests_to("snake-2").into_iter().find(|(_, body)| body["turn"] == 1);
    let (_, asked) = asked.unwrap();
    for game in [id.to_owned(), format!("http://localhost:8080/?replay={id}&turn=3")] {
        let command = format!("request {game} --turn 1 --snake climber");
        let printed = on_folder(folder.path(), &command).await.unwrap();
        assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), asked);
    }

    let refusals = [
        ("turn=1", "Name a turn and a snake"),
        ("turn=999&snake=0", "turn must be from 0 to"),
        ("turn=1&snake=circler", "only one snake has"),
        ("turn=20&snake=C", "eliminated on turn"),
    ];
    for (query, cause) in refusals {
        let (status, body) = relay.get_private(&format!("/api/games/{id}/request?{query}")).await;
        assert!(status == 400 && message_of(&body).contains(cause), "{query}: {body}");
    }
}

#[tokio::test]
async fn a_match_is_exported_as_a_log_that_is_verified_and_reviewed() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let (mode, bots) = ("wrapped_constrictor", ["greedy", "random", "careful"]);
    let setup = json!({"room": "pit", "mode": mode, "bots": bots, "width": 7, "seed": 1});
    let start = relay.call("start_match", setup).await;
    let id = start["game_id"].as_str().unwrap();
    let over = relay.call("wait_for", json!({"room": "pit"})).await;

    let log =
        on_folder(folder.path(), &format!("games export {id} --format battlesnake")).await.unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["ruleset"]["name"], "wrapped_constrictor");
    assert_eq!(
        (json!(lines.len() - 3), &lines.last().unwrap()["winnerName"]),
        (over["turn"].clone(), &over["winner"])
    );

    let file = folder.path().join("match.jsonl");
    let on_file = async |command, text: &str| {
        std::fs::write(&file, text).unwrap();
        let output = run(&[command, file.to_str().unwrap()]).await;
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let cases = [
        ("verify", log.clone(), "Each turn follows the rules"),
        ("review", log.clone(), "On turn"),
        (
            "verify",
            log.replace(r#""health":100"#, r#""health":99"#),
            "is not as the rules leave it",
        ),
    ];
    for (command, text, expected) in cases {
        let printed = on_file(command, &text).await;
        assert!(printed.contains(expected), "{printed}");
    }
}

#[tokio::test]
async fn a_bot_that_thinks_about_one_move_at_a_time_is_not_late_for_its_other_seats() {
    let (relay, _) = relay_with(&["single"]).await;
    relay.call("start_match", json!({"room": "pit", "bots": vec!["single"; 4]})).await;
    let state = relay.call("wait_for", json!({"room": "pit", "turn": 1})).await;
    let export = relay.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    assert_eq!(export["turns"][0]["moves"], json!(vec!["up"; 4]));
    assert_eq!(export["turns"][0].get("missed"), None);
}

#[tokio::test]
async fn a_bad_registration_is_explained() {
    let folder = folder();
    let cases =
        [("mine", "NAME=URL"), ("mine=ftp://x", "http://"), ("Strong=http://x", "built-in")];
    for (bot, cause) in cases {
        let error = on_folder(folder.path(), &format!("serve --port=0 --bot {bot}")).await;
        assert!(error.unwrap_err().contains(cause), "{bot}");
    }
}
