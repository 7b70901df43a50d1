//! Battlesnake bots in a tournament: a bad move counts against a bot, and an outage does not.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use super::{number, parse, player, run, text, tournament::assert_saved_on_relay, win_draw_loss};
use crate::support::{
    Api, Bots, Home, Lineup, Model, Running, Skill, assert_has, get, items,
    one_connection_at_a_time, say,
};

#[tokio::test]
async fn after_a_late_or_invalid_answer_a_snake_repeats_its_move() {
    let home = Home::new();
    let bots = Bots::start().await;
    let lineup = Lineup(vec![("talker", Model::start(Api::Openai, |_| say("Hm.")).await)]);
    let flags =
        format!("tournament {} {} --games 1 --size 7", bots.flag("slow"), bots.flag("nonsense"));
    let run = lineup.run(&home, &flags).await.with_code(0);
    assert_has(&run.stdout, "slow was late");
    assert_has(&run.stdout, "nonsense gave no valid move");
    assert_has(&run.stderr, "nonsense on turn 0: (");

    let results = home.results();
    let cases = [("slow", "timeouts"), ("nonsense", "bad_answers"), ("talker", "bad_answers")];
    let mut verdicts = Vec::new();
    for (name, counter) in cases {
        let seats = items(&results["matches"]).iter().flat_map(|log| items(&log["seats"]));
        let own = seats.filter(|seat| seat["player"] == name);
        let moves: String = own.map(|seat| text(&seat["moves"])).collect();
        assert_eq!(player(&results, name)[counter], moves.len(), "{name}");
        let seats = items(&results["matches"]).iter().flat_map(|log| items(&log["seats"]));
        let deaths = seats.filter(|seat| seat["player"] == name && !seat["death"].is_null());
        verdicts.extend(deaths.map(|seat| text(&seat["review"]["verdict"]).to_owned()));
        // A bot's first move is `up`, and a model's is the way that its snake faces.
        assert_eq!(moves.chars().all(|letter| letter == 'U'), name != "talker", "{name}: {moves}");
    }
    verdicts.dedup();
    assert_eq!(verdicts, ["timeout"]);
}

#[tokio::test]
async fn a_bot_that_goes_down_loses_no_match_and_resumes_later() {
    for name in ["proxied", "crashing"] {
        let home = Home::new();
        let bots = Bots::start().await;
        let flags =
            format!("tournament {} --bot greedy,careful --games 2 --jobs 1", bots.flag(name));
        let stopped = run(&home, &flags).await.with_code(1);
        assert_has(&stopped.stderr, &format!("is not scored: {name} cannot be reached"));
        assert_has(&stopped.stdout, "Incomplete: 2 of 6 matches");
        let (_, advice) = stopped.stderr.split_once("printed by: snake-mcp ").unwrap();
        let words = advice.lines().next().unwrap().split(' ').map(|word| word.trim_matches('"'));
        let mut command = home.command(&words.chain(["--data-dir", "data"]).collect::<Vec<_>>());
        let printed = parse(&Running::start(&mut command).finish().await.with_code(0).stdout);
        assert_eq!(printed["turn"], 5);
        assert!(bots.events.lock().unwrap().contains(&("move".to_owned(), printed)));
        let before = home.results();
        assert_eq!(win_draw_loss(player(&before, name)), [0, 0, 0]);
        assert_eq!(player(&before, name)["rating"], Value::Null);
        assert_eq!(before["unfinished"][0]["turns"], 5);

        bots.is_repaired.store(true, Relaxed);
        assert_has(&run(&home, &flags).await.with_code(0).stderr, "4 of 6 matches are left");
        let after = home.results();
        for log in items(&before["matches"]) {
            assert!(items(&after["matches"]).contains(log), "{log}");
        }
        assert_eq!(player(&after, name)["timeouts"], 0);
        let (_relay, url) = home.serve().await;
        assert_saved_on_relay(&after, &url).await;
    }
}

#[tokio::test]
async fn concurrent_matches_never_make_a_single_threaded_bot_late() {
    let bots = Bots::start().await;
    let urls = [bots.url.clone(), one_connection_at_a_time(&bots.url).await];
    for (url, bot) in urls.iter().flat_map(|url| [(url, "single"), (url, "waking")]) {
        let home = Home::new();
        let players = format!("--bot a={url}/{bot} --bot b={url}/{bot}");
        run(&home, &format!("tournament {players} --games 4 --size 7")).await.with_code(0);
        let results = home.results();
        for name in ["a", "b"] {
            assert_eq!(player(&results, name)["timeouts"], 0, "{bot}");
        }
    }
}

#[tokio::test]
async fn a_bot_is_not_rated_on_answers_from_a_proxy_or_a_login_page() {
    let bots = Bots::start().await;
    let cases = [("308", false), ("401", false), ("429", false), ("login", false), ("500", true)];
    for (name, is_rated) in cases {
        let home = Home::new();
        let flags = format!("tournament --bot random {} --games 1", bots.flag(name));
        let run = run(&home, &flags).await;
        assert_eq!(run.stdout.contains("cannot be reached"), !is_rated, "{name}");
        assert_eq!(player(&home.results(), name)["rating"].is_number(), is_rated, "{name}");
    }
}

#[tokio::test]
async fn a_bot_of_the_same_name_at_another_address_is_refused() {
    let home = Home::new();
    let bots = Bots::start().await;
    let other_server = Bots::start().await;
    let play = async |url: &str, games: u32| {
        run(&home, &format!("tournament --bot random --bot mine={url} --games {games}")).await
    };
    let original = format!("{}/reverser", bots.url);
    play(&original, 1).await.with_code(0);
    for other in [format!("{}/circler", bots.url), format!("{}/reverser", other_server.url)] {
        let refused = play(&other, 2).await.with_code(1);
        assert_has(&refused.stderr, "mine has played at another address");
    }
    play(&format!("{original}/"), 2).await.with_code(0);
}

#[tokio::test]
async fn a_model_is_not_asked_to_move_against_a_bot_that_is_unreachable() {
    let home = Home::new();
    let lineup = Lineup::of_one("m", Skill::Reckless).await;
    // The scripted model's server answers this path with 404.
    let flags = format!("tournament --bot gone={}/secret --games 2", lineup.model("m").url);
    let run = lineup.run(&home, &flags).await.with_code(1);
    assert_has(&run.stderr, "gone cannot be reached");
    assert!(!run.stderr.contains("secret"), "a bot's address may hold a secret");
    assert_eq!(lineup.model("m").requests(), 0);
    assert_eq!(home.results()["matches"], json!([]));
}

#[tokio::test]
async fn an_interrupted_match_is_ended_for_a_bot_and_its_resumption_starts_on_turn_0() {
    let (home, bots) = (Home::new(), Bots::start().await);
    let flags = format!("tournament {} {} --games 1", bots.flag("proxied"), bots.flag("circler"));
    run(&home, &flags).await.with_code(1);
    bots.is_repaired.store(true, Relaxed);
    run(&home, &flags).await.with_code(0);

    let last_turn = home.results()["matches"][0]["turns"].as_u64().unwrap();
    let moves = |turns: u64| (0..turns).map(|turn| format!("move {turn}, ")).collect::<String>();
    let whole = format!("start 0, {}end {last_turn}", moves(last_turn));
    let interrupted = format!("start 0, {}end 5", moves(6));
    let retried = format!("start 0, {}move 5, move 5, end 5, end 5", moves(6));
    let mut lifecycles = bots.lifecycles();
    lifecycles.sort_by_key(String::len);
    assert_eq!(lifecycles, [interrupted, retried, whole.clone(), whole]);

    let route = format!("/api/games/{}", text(&home.results()["matches"][0]["game_id"]));
    for step in items(&home.fetch_saved(&route).await["turns"]) {
        assert_eq!([&step["notes"], &step["latencies"]].map(|list| items(list).len()), [2, 2]);
    }
}

#[tokio::test]
async fn a_longer_deadline_or_none_lets_a_slow_bot_move_and_its_latency_is_reported() {
    for (deadline, stated) in [("30000", 30_000), ("off", 500)] {
        let (home, bots) = (Home::new(), Bots::start().await);
        let players = format!("{} {}", bots.flag("slow"), bots.flag("reverser"));
        let flags = format!("tournament {players} --games 1 --move-timeout-ms {deadline}");
        assert_has(&run(&home, &flags).await.with_code(0).stdout, "99th percentile");
        let results = home.results();
        let slow = player(&results, "slow");
        assert_eq!([&slow["timeouts"], &slow["wins"]], [0, 1]);
        assert!(number(&slow["latency_ms"]["median"]) >= 550.0, "{slow}");

        // The relay's copy of the match gives the requests that the bots had.
        let (_relay, url) = home.serve().await;
        let events = bots.events.lock().unwrap().clone();
        for (_, body) in events {
            assert_eq!(body["game"]["timeout"], stated);
            assert_eq!(body["you"]["customizations"]["color"], "#ff8800");
            let [id, name] = [&body["game"]["id"], &body["you"]["name"]].map(text);
            let route = format!("{url}/api/games/{id}/request?turn={}&snake={name}", body["turn"]);
            assert_eq!(get(&route).await, body);
        }
    }
}
