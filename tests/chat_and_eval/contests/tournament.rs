//! A tournament's schedule, ratings and replays.

use serde_json::{Value, json};
use snake_shared::{
    engine::{GameKind, Ruleset},
    record::Record,
};

use super::{REPORT, number, parse, player, run, text, win_draw_loss};
use crate::support::{Bots, Home, Lineup, Running, Skill, assert_has, get, items};

/// Checks that the relay at `url` has saved each scored match, with the same result.
pub async fn assert_saved_on_relay(results: &Value, url: &str) {
    for log in items(&results["matches"]) {
        let export = get(&format!("{url}/api/games/{}", text(&log["game_id"]))).await;
        let record: Record = serde_json::from_value(export).unwrap();
        let end = record.verify().unwrap();
        assert_eq!(json!(record.seed), log["seed"]);
        assert_eq!(json!(end.turn), log["turns"]);
        assert_eq!(json!(end.winner().map(|seat| &record.players[seat].name)), log["winner"]);
        for (snake, seat) in end.snakes.iter().zip(items(&log["seats"])) {
            assert_eq!(json!(snake.death.map(|death| death.cause)), seat["death"]);
        }
    }
}

#[tokio::test]
async fn three_skills_are_ranked_with_their_deaths_and_costs() {
    let home = Home::new();
    let lineup = Lineup::of_three_skills(Skill::Lookahead(1)).await;
    let run = lineup.run(&home, "tournament --games 8 --size 7 --json").await.with_code(0);
    let results = home.results();
    assert_eq!(parse(&run.stdout), results);
    assert_has(&home.read(REPORT), "Rating against cost");

    let players = items(&results["players"]);
    let names: Vec<_> = players.iter().map(|player| text(&player["name"])).collect();
    assert_eq!(names, ["planner", "middling", "reckless"]);
    assert!(number(&players[0]["low"]) > number(&players[2]["high"]));
    for player in players {
        lineup.assert_cost(text(&player["name"]), player);
        let [wins, draws, losses] = win_draw_loss(player);
        let deaths: f64 = player["deaths"].as_object().unwrap().values().map(number).sum();
        assert_eq!(wins + draws + losses, 16);
        assert_eq!(deaths as u64, draws + losses);
    }
    let (_relay, url) = home.serve().await;
    assert_saved_on_relay(&results, &url).await;

    // A model sees neither its seat key, nor its rival's name or notes.
    for request in lineup.model("planner").seen() {
        let body = request.body.to_string();
        for hidden in ["seat", "reckless", "I go"] {
            assert!(!body.contains(hidden), "{body}");
        }
    }
}

#[tokio::test]
async fn a_clean_sweep_is_rated_on_paired_seeds_through_a_running_relay() {
    let home = Home::new();
    let bots = Bots::start().await;
    let (_relay, url) = home.serve().await;
    let flags = format!("tournament --bot careful {} --games 4 --seed 7", bots.flag("reverser"));
    let run = run(&home, &flags).await.with_code(0);
    assert_has(&run.stderr, &format!("Watch at {url}/?room=tournament-"));

    let results = home.results();
    let first_seat = |log: &Value| format!("{} {}", log["seed"], text(&log["seats"][0]["player"]));
    let first_seats: Vec<_> = items(&results["matches"]).iter().map(first_seat).collect();
    assert_eq!(first_seats, ["7 careful", "7 reverser", "8 careful", "8 reverser"]);
    assert_eq!(player(&results, "reverser")["deaths"], json!({ "self": 4 }));
    assert_saved_on_relay(&results, &url).await;

    // With the prior's one draw, the odds are 4.5 to 0.5, which is a gap of 381.7 points. The gap's
    // standard error is √(1/4.5 + 1/0.5) in log-odds, or 259.0 points, times √2 because each seed's
    // two matches agree. Each player's distance from the average is half of the gap.
    let winner = player(&results, "careful");
    assert_eq!(win_draw_loss(winner), [4, 0, 0]);
    let rating = ["rating", "low", "high"].map(|field| number(&winner[field]).round());
    assert_eq!(rating, [1691.0, 1332.0, 2050.0]);
    let head_to_head = "careful against reverser     4      0       0        100.0  34.2 to 100.0";
    assert_has(&run.stdout, head_to_head);

    let events = bots.events.lock().unwrap();
    let count = |kind: &str| events.iter().filter(|(event, _)| event == kind).count();
    assert_eq!(["start", "move", "end"].map(count), [4, 8, 4]);
    for (_, body) in events.iter() {
        assert_eq!(body["you"]["name"], "reverser");
        assert!(body["game"]["id"].is_string(), "{body}");
    }

    // The bot's shout is escaped, and its address is stored nowhere.
    let report = home.read(REPORT);
    assert_has(&report, "&lt;i&gt;嘶");
    assert!(!report.replace("http://www.w3.org/2000/svg", "").contains("://"));
    assert!(!results.to_string().contains(&bots.url));
}

#[tokio::test]
async fn groups_that_never_met_are_rated_apart() {
    let home = Home::new();
    let bots = Bots::start().await;
    run(&home, "tournament --bot careful,random --games 2").await.with_code(0);
    let flags = format!("tournament --bot greedy {} --games 2", bots.flag("reverser"));
    assert_has(&run(&home, &flags).await.with_code(0).stdout, "Standings, group 2");

    let results = home.results();
    let describe = |player: &Value| format!("{} {}", text(&player["name"]), player["group"]);
    let groups: Vec<_> = items(&results["players"]).iter().map(describe).collect();
    assert_eq!(groups, ["careful 1", "random 1", "greedy 2", "reverser 2"]);
}

#[tokio::test]
async fn four_snakes_play_each_mode_with_the_seats_rotating() {
    let bots = Bots::start().await;
    for mode in GameKind::Match.rulesets().map(Ruleset::mode) {
        let home = Home::new();
        let players = format!("--bot careful,greedy,greedy {}", bots.flag("reverser"));
        let flags = format!("tournament {players} --mode {mode} --seats 4 --games 4 --size 7");
        run(&home, &flags).await.with_code(0);
        let results = home.results();
        assert_eq!(results["settings"]["mode"], mode);
        assert_eq!(player(&results, "greedy 2")["kind"], player(&results, "greedy")["kind"]);
        assert_eq!(results["players"][3]["name"], "reverser", "{mode}");
        let matches = items(&results["matches"]);
        let seat_of_bot =
            |log: &Value| items(&log["seats"]).iter().position(|seat| seat["player"] == "reverser");
        let mut seats: Vec<_> = matches.iter().filter_map(seat_of_bot).collect();
        seats.sort_unstable();
        assert_eq!(seats, [0, 1, 2, 3]);
        assert_eq!(bots.events.lock().unwrap().last().unwrap().1["game"]["ruleset"]["name"], mode);
        let (_relay, url) = home.serve().await;
        assert_saved_on_relay(&results, &url).await;
    }
}

#[tokio::test]
async fn solo_players_are_compared_by_how_long_they_last_on_each_seed() {
    let (home, bots) = (Home::new(), Bots::start().await);
    let flags = format!("tournament --mode solo --bot greedy {} --games 3", bots.flag("reverser"));
    run(&home, &flags).await.with_code(0);
    let results = home.results();
    assert_eq!(items(&results["matches"]).len(), 6);
    assert_eq!(win_draw_loss(player(&results, "greedy")), [3, 0, 0]);
    assert_eq!(player(&results, "reverser")["mean_turns"], 2.0);
}

#[tokio::test]
async fn sprt_stops_at_its_verdict_and_a_second_run_plays_nothing() {
    let cases = [
        ("random,careful", "better", "careful is better than random"),
        ("careful,random", "not_better", "random is not clearly better"),
    ];
    for (players, verdict, sentence) in cases {
        let home = Home::new();
        let flags = format!("tournament --bot {players} --size 7 --sprt");
        assert_has(&run(&home, &flags).await.with_code(0).stdout, sentence);
        let results = home.results();
        assert_eq!(results["sprt"]["verdict"], verdict);
        assert!(items(&results["matches"]).len() < 60, "{}", results["sprt"]);

        assert_has(&run(&home, &flags).await.with_code(0).stdout, sentence);
        assert_eq!(home.results()["matches"], results["matches"]);
    }
}

#[tokio::test]
async fn the_output_gives_the_command_that_brings_its_links_back() {
    let home = Home::new();
    let finished = run(&home, "tournament --bot greedy,random --games 1").await.with_code(0);
    let link = finished.stderr.split_whitespace().find(|word| word.contains("?replay=")).unwrap();
    let (_, command) = finished.stderr.trim_end().rsplit_once("first run: snake-mcp ").unwrap();
    let arguments: Vec<_> = command.split(' ').map(|word| word.trim_matches('"')).collect();
    let mut relay = Running::start(&mut home.command(&arguments));
    relay.read_until("http://").await;
    let export = get(&link.replace("?replay=", "api/games/")).await;
    assert_eq!(export["game_id"], home.results()["matches"][0]["game_id"]);
}
