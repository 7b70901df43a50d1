//! Rating models and bots by their matches.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};
use snake_shared::record::Record;

use crate::support::{
    Answer, Api, Bots, Field, Finished, Home, Model, Running, Skill, assert_has, get, items,
    one_connection_at_a_time, say,
};

async fn tournament(home: &Home, flags: &str) -> Finished {
    Running::start(&mut home.contest(&format!("tournament {flags}"))).finish().await
}

fn player<'a>(results: &'a Value, name: &str) -> &'a Value {
    items(&results["players"]).iter().find(|player| player["name"] == name).unwrap()
}

fn score(player: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|field| player[field].as_u64().unwrap())
}

/// Checks that the relay at `url` has each match, and that its record has the same result.
async fn assert_replayable(results: &Value, url: &str) {
    for log in items(&results["matches"]) {
        let saved = get(&format!("{url}/api/games/{}", log["game_id"].as_str().unwrap())).await;
        let record: Record = serde_json::from_value(saved).unwrap();
        let end = record.verify().unwrap();
        let winner = end.winner().map(|seat| &record.players[seat].name);
        assert_eq!(
            json!([end.turn, winner, record.seed]),
            json!([log["turns"], log["winner"], log["seed"]])
        );
        for (snake, side) in end.snakes.iter().zip(items(&log["seats"])) {
            assert_eq!(json!(snake.death.map(|death| death.cause)), side["death"]);
        }
    }
}

#[tokio::test]
async fn three_skills_come_out_in_order_with_their_deaths_and_costs() {
    let (home, field) = (Home::new(), Field::of_three_skills(Skill::Sees(1)).await);
    let run =
        field.start(&home, "tournament --games 8 --size 7 --json").finish().await.with_code(0);
    let results = home.results();
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap(), results);
    let players = items(&results["players"]);
    assert_eq!(
        Vec::from_iter(players.iter().map(|it| &it["name"])),
        ["planner", "middling", "reckless"]
    );
    assert!(players[0]["low"].as_f64() > players[2]["high"].as_f64());
    for player in players {
        field.assert_cost(player["name"].as_str().unwrap(), player);
        let [wins, draws, losses] = score(player);
        let deaths =
            player["deaths"].as_object().unwrap().values().map(|count| count.as_u64().unwrap());
        assert_eq!((wins + draws + losses, deaths.sum::<u64>()), (16, draws + losses));
    }
    let (_relay, url) = home.serve().await;
    assert_replayable(&results, &url).await;
    assert_has(&home.read("out/report.html"), "Rating against cost");
    // Neither a key nor a rival's name or words reach a model.
    let requests =
        String::from_iter(field.model("planner").seen().iter().map(|it| it.body.to_string()));
    assert!(!["seat", "reckless", "I go"].iter().any(|it| requests.contains(it)));
}

#[tokio::test]
async fn a_sweep_is_rated_on_paired_seeds_through_a_relay_that_runs_already() {
    let (home, bots) = (Home::new(), Bots::start().await);
    let (_relay, url) = home.serve().await;
    let flags = format!("--bot careful {} --games 4 --seed 7", bots.flag("reverser"));
    let run = tournament(&home, &flags).await.with_code(0);
    assert_has(&run.stderr, &format!("Watch at {url}/?room=tournament-"));
    let results = home.results();
    let seating =
        |log: &Value| format!("{} {}", log["seed"], log["seats"][0]["player"].as_str().unwrap());
    let seatings = Vec::from_iter(items(&results["matches"]).iter().map(seating));
    assert_eq!(seatings, ["7 careful", "7 reverser", "8 careful", "8 reverser"]);
    assert_eq!(player(&results, "reverser")["deaths"], json!({ "self": 4 }));
    assert_replayable(&results, &url).await;

    // With the one draw that each pair is given, the odds are 4.5 to 0.5: 381.7 points. The standard
    // error of their logarithm is √(1/4.5 + 1/0.5), or 259.0 points. It is √2 times that, since
    // the matches on each seed agree, and each player has half.
    let winner = player(&results, "careful");
    let figures = ["rating", "low", "high"].map(|field| winner[field].as_f64().unwrap().round());
    assert_eq!((score(winner), figures), ([4, 0, 0], [1691.0, 1332.0, 2050.0]));
    assert_has(
        &run.stdout,
        "careful against reverser     4      0       0        100.0  34.2 to 100.0",
    );

    let events = bots.events.lock().unwrap();
    let count = |kind: &str| events.iter().filter(|(event, _)| event == kind).count();
    assert_eq!(["start", "move", "end"].map(count), [4, 8, 4]);
    assert!(
        events
            .iter()
            .all(|(_, body)| body["you"]["name"] == "reverser" && body["game"]["id"].is_string())
    );
    let report = home.read("out/report.html");
    assert!(
        report.contains("&lt;i&gt;嘶")
            && !report.contains("://")
            && !results.to_string().contains(&bots.url)
    );
}

#[tokio::test]
async fn a_late_or_senseless_answer_goes_straight_on_and_is_counted() {
    let (home, bots) = (Home::new(), Bots::start().await);
    let field = Field(vec![("mute", Model::start(Api::Openai, |_| say("Hm.")).await)]);
    let flags =
        format!("tournament {} {} --games 1 --size 7", bots.flag("slow"), bots.flag("nonsense"));
    let run = field.start(&home, &flags).finish().await.with_code(0);
    assert_has(&run.stdout, "slow was late");
    assert_has(&run.stdout, "nonsense gave no valid move");
    let results = home.results();
    // Two snakes that go straight on hit the wall together, on turn 6.
    for (name, field) in
        [("slow", "timeouts"), ("nonsense", "bad_answers"), ("mute", "bad_answers")]
    {
        let player = player(&results, name);
        assert_eq!(
            (&player[field], &player["deaths"]),
            (&json!(12), &json!({ "wall": 2 })),
            "{name}"
        );
    }
}

#[tokio::test]
async fn a_bot_that_goes_down_loses_nothing_and_its_matches_go_on_later() {
    for name in ["proxied", "crashing"] {
        let (home, bots) = (Home::new(), Bots::start().await);
        let flags = format!("{} --bot greedy --bot careful --games 2 --jobs 1", bots.flag(name));
        let run = tournament(&home, &flags).await.with_code(1);
        assert_has(&run.stderr, &format!("is not scored: {name} cannot be reached"));
        assert_has(&run.stdout, "Incomplete: 2 of 6 matches");
        let (before, cut) = (home.results(), home.results()["unfinished"][0].take());
        assert_eq!(
            (score(player(&before, name)), &player(&before, name)["rating"]),
            ([0; 3], &Value::Null)
        );
        assert_eq!(cut["turns"], 5);

        bots.is_mended.store(true, Relaxed);
        assert_has(&tournament(&home, &flags).await.with_code(0).stderr, "4 of 6 matches are left");
        let after = home.results();
        assert!(items(&before["matches"]).iter().all(|log| items(&after["matches"]).contains(log)));
        assert_eq!(player(&after, name)["timeouts"], 0);
        let (_relay, url) = home.serve().await;
        assert_replayable(&after, &url).await;
    }
}

#[tokio::test]
async fn a_bot_that_thinks_about_one_move_at_a_time_is_never_late_for_our_other_matches() {
    let bots = Bots::start().await;
    for url in [bots.url.clone(), one_connection_at_a_time(&bots.url).await] {
        let home = Home::new();
        let flags = format!("--bot a={url}/single --bot b={url}/single --games 4 --size 7");
        tournament(&home, &flags).await.with_code(0);
        let results = home.results();
        assert_eq!(["a", "b"].map(|name| player(&results, name)["timeouts"].clone()), [0, 0]);
    }
}

#[tokio::test]
async fn a_bot_is_not_rated_on_what_something_else_answers_at_its_address() {
    let bots = Bots::start().await;
    for (name, is_rated) in
        [("308", false), ("401", false), ("429", false), ("login", false), ("500", true)]
    {
        let home = Home::new();
        let run = tournament(&home, &format!("--bot random {} --games 1", bots.flag(name))).await;
        assert_eq!(run.stdout.contains("cannot be reached"), !is_rated, "{name}");
        assert_eq!(player(&home.results(), name)["rating"].is_number(), is_rated, "{name}");
    }
}

#[tokio::test]
async fn another_webhook_under_an_old_name_is_not_pooled_with_it() {
    let home = Home::new();
    let bots = Bots::start().await;
    let play = async |url: &str, games| {
        tournament(&home, &format!("--bot random --bot mine={url} --games {games}")).await
    };
    let first = format!("{}/reverser", bots.url);
    play(&first, 1).await.with_code(0);
    for other in [format!("{}/circler", bots.url), format!("{}/reverser", Bots::start().await.url)]
    {
        assert_has(
            &play(&other, 2).await.with_code(1).stderr,
            "mine has played at another address",
        );
    }
    play(&format!("{first}/"), 2).await.with_code(0);
}

#[tokio::test]
async fn groups_that_never_met_are_not_compared() {
    let home = Home::new();
    let bots = Bots::start().await;
    tournament(&home, "--bot careful,random --games 2").await.with_code(0);
    let run = tournament(&home, &format!("--bot greedy {} --games 2", bots.flag("reverser"))).await;
    assert_has(&run.with_code(0).stdout, "Standings, group 2");
    let results = home.results();
    let groups = items(&results["players"]).iter().map(|it| json!([it["name"], it["group"]]));
    assert_eq!(
        Value::from_iter(groups),
        json!([["careful", 1], ["random", 1], ["greedy", 2], ["reverser", 2]])
    );
}

#[tokio::test]
async fn nothing_is_paid_for_a_match_against_a_bot_that_is_not_there() {
    let (home, field) = (Home::new(), Field(vec![("m", Skill::Reckless.model(Api::Openai).await)]));
    // The model's server has no such route.
    let flags = format!("tournament --bot gone={}/secret --games 2", field.model("m").url);
    let run = field.start(&home, &flags).finish().await.with_code(1);
    assert_has(&run.stderr, "gone cannot be reached");
    assert!(field.model("m").requests() == 0 && !run.stderr.contains("secret"));
    assert_eq!(home.results()["matches"], json!([]));
}

#[tokio::test]
async fn an_outage_and_a_budget_leave_a_models_matches_as_they_would_have_been() {
    let flags = "tournament --bot greedy --games 2 --jobs 1 --retries 0 --max-tokens 10";
    let (whole, field) =
        (Home::new(), Field(vec![("greedy", Skill::Sees(1).model(Api::Openai).await)]));
    field.start(&whole, flags).finish().await.with_code(0);

    let mut requests = 0;
    let flaky = Model::start(Api::Openai, move |seen| {
        requests += 1;
        if requests == 4 {
            Answer::Refuse(402, "down".into(), None)
        } else {
            Skill::Sees(1).answer(seen)
        }
    });
    let (home, field) = (Home::new(), Field(vec![("greedy", flaky.await)]));
    field.start(&home, flags).finish().await.with_code(1);
    assert_eq!(score(player(&home.results(), "greedy (model)")), [0; 3]);
    let run = field.start(&home, &format!("{flags} --budget 0.008")).finish().await.with_code(1);
    assert_has(&run.stderr, "Stopped at the budget");
    field.start(&home, flags).finish().await.with_code(0);
    for field in ["cost", "rating", "deaths", "requests"] {
        let [broken, whole] =
            [&home, &whole].map(|it| player(&it.results(), "greedy (model)")[field].clone());
        assert_eq!(broken, whole);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_match_is_live_on_the_relay_and_ctrl_c_ends_it_there_and_keeps_its_moves() {
    let home = Home::new();
    let (_relay, url) = home.serve().await;
    let answer = |seen: &crate::support::Seen| match seen.user[0].starts_with("Turn 2,") {
        true => Answer::Hang(say("Hm").into()),
        false => Skill::Sees(1).answer(seen),
    };
    let field = Field(vec![("m", Model::start(Api::Openai, answer).await)]);
    let run = field.start(&home, "tournament --bot careful --games 1");
    field.model("m").until_requests(3).await;
    let game = async || get(&format!("{url}/api/games")).await["games"][0].take();
    assert_eq!((&game().await["turn"], &game().await["end_reason"]), (&json!(2), &Value::Null));
    run.signal(nix::sys::signal::SIGINT);
    run.wait().await.with_code(130);
    assert_eq!(
        (&game().await["end_reason"], &home.results()["unfinished"][0]["turns"]),
        (&json!("stopped"), &json!(2))
    );
}

#[tokio::test]
async fn results_of_format_1_take_another_player_and_bad_ones_are_left_alone() {
    let (saved, home) = (include_str!("fixtures/tournament-v1.json"), Home::new());
    let flags = "--bot greedy --bot random --bot careful --games 2 --size 7";
    let faults = [
        (saved.replace("\"version\": 1", "\"version\": 2"), "format version 2"),
        (saved.replacen("\"winner\": \"", "\"winner\": \"x", 1), "not what its moves give"),
        (saved.replacen("\"seed\": 1", "\"seed\": 5", 1), "seed was 5 and is now 1"),
        (include_str!("fixtures/eval-v1.json").into(), "it is not a snake-mcp tournament"),
    ];
    for (file, cause) in faults {
        home.write("out/results.json", &file);
        assert_has(&tournament(&home, flags).await.with_code(1).stderr, cause);
        assert_eq!(home.read("out/results.json"), file);
    }
    home.write("out/results.json", saved);
    let run = tournament(&home, flags).await.with_code(0);
    assert_has(&run.stderr, "4 of 6 matches are left");
    assert_has(&run.stdout, "Only 5 of 6 pairs have met");
    let (old, new) = (serde_json::from_str::<Value>(saved).unwrap(), home.results());
    assert!(items(&old["matches"]).iter().all(|log| items(&new["matches"]).contains(log)));
    assert_eq!(new["unfinished"], old["unfinished"]);
    assert_eq!(player(&new, "scripted")["cost"], player(&old, "scripted")["cost"]);
}

#[tokio::test]
async fn bad_flags_are_refused_with_their_cause() {
    let home = Home::new();
    let cases = [
        ("tournament --bot strong", "needs two players"),
        ("tournament --bot strong --bot Strong", "two players are named strong"),
        ("tournament --bot strong --bot mine", "write any other as NAME=URL"),
        ("tournament --bot strong --bot mine=localhost:1", "must begin with http"),
        ("tournament --bot strong,random --seed 9007199254740990", "seed would be above"),
        ("tournament --bot strong,random --budget $5", "no currency sign"),
        ("eval --suite puzzles --width 8", "leave out --width"),
        ("eval --suite puzzles --seed 2147483600", "above 2147483647"),
        ("eval --suite survival --width 40 --height 40", "too long to play 25 to the end"),
        ("eval --suite classic --max-steps-per-food 9", "only for --suite survival"),
    ];
    for (flags, cause) in cases {
        let run = Running::start(&mut home.contest(flags)).finish().await;
        assert_has(&run.stderr, cause);
        assert_ne!(run.code, Some(0));
    }
    assert!(!home.path("out").exists());
}
