//! Each suite ranks players of known skill correctly.

use serde_json::{Value, json};
use snake_shared::engine::{Direction, Position, Seed, Size};

use super::{PUZZLES, REPORT, number, parse, player, run, text};
use crate::support::{Home, Lineup, Running, Skill, assert_has, items, longest_life};

/// The models of [`Lineup::of_three_skills`].
const BEST_FIRST: [&str; 3] = ["planner", "middling", "reckless"];
/// A move that can last this many steps is taken to be safe.
const SEARCH_DEPTH: u32 = 30;

/// Checks that each model leads the next significantly, that `stdout` lists them in that order,
/// and that each has cost what its provider counted.
fn assert_ranked(lineup: &Lineup, results: &Value, stdout: &str) {
    for pair in BEST_FIRST.windows(2) {
        let leads = items(&player(results, pair[0])["summary"]["leads"]);
        let lead = leads.iter().find(|lead| lead["over"] == pair[1]).unwrap();
        assert!(number(&lead["ci95"][0]) > 0.0, "{pair:?}: {lead}");
    }
    assert!(BEST_FIRST.map(|name| stdout.find(name).unwrap()).is_sorted(), "{stdout}");
    for name in BEST_FIRST {
        lineup.assert_cost(name, &player(results, name)["summary"]);
    }
}

/// The position on `turn` of a game on 6×6, and the move that was made from it.
fn position_and_move(game: &Value, turn: usize) -> (Position, Direction) {
    let seed = Seed::from_bits(game["seed"].as_u64().unwrap());
    let moves: Vec<_> = text(&game["moves"]).chars().filter_map(Direction::from_letter).collect();
    let mut position = seed.classic(Size::new(6, 6).unwrap());
    for &direction in &moves[..turn] {
        seed.play(&mut position, &[direction]).unwrap();
    }
    (position, moves[turn])
}

#[derive(Debug, Default, PartialEq)]
struct Deaths {
    blunders: usize,
    traps: usize,
}

/// Checks the review of each of a player's deaths against an exhaustive search, and counts them.
fn verified_deaths(player: &Value) -> Deaths {
    let mut deaths = Deaths::default();
    for game in items(&player["games"]) {
        let Some(death) = game.get("death") else { continue };
        let last_safe_turn = death["last_safe_turn"].as_u64().unwrap() as usize;
        let (position, played) = position_and_move(game, last_safe_turn);
        let escape = Direction::parse(text(&death["escape"][0])).unwrap();
        assert_eq!(longest_life(&position, escape, SEARCH_DEPTH), SEARCH_DEPTH, "{game}");
        let depth = longest_life(&position, played, SEARCH_DEPTH);
        if depth == 0 {
            assert_eq!(death["verdict"], "blunder", "{game}");
            deaths.blunders += 1;
        } else {
            assert_eq!(death["verdict"], "trapped", "{game}");
            assert_eq!(death["depth"], depth, "{game}");
            deaths.traps += 1;
        }
        assert_eq!(death["note"], format!("From {} I go {played}.", position.snakes[0].head()));
    }
    let reported = &player["summary"]["deaths"];
    assert_eq!(reported["blunder"], deaths.blunders);
    assert_eq!(reported["trapped"], deaths.traps);
    assert_eq!(reported["unproved"], 0);
    deaths
}

async fn assert_games_rank_three_skills(flags: &str) {
    let home = Home::new();
    let lineup = Lineup::of_three_skills(Skill::Lookahead(1)).await;
    let run = lineup.run(&home, &format!("eval --games 8 {flags}")).await.with_code(0);
    let results = home.results();
    assert_ranked(&lineup, &results, &run.stdout);
    assert_has(&home.read(REPORT), "Score against cost");

    let [planner, middling, reckless] =
        BEST_FIRST.map(|name| verified_deaths(player(&results, name)));
    assert_eq!(planner, Deaths { blunders: 0, traps: 0 });
    assert_eq!(middling, Deaths { blunders: 0, traps: 8 });
    assert_eq!(reckless.blunders + reckless.traps, 8);
    assert!(reckless.blunders > reckless.traps, "{reckless:?}");

    // The relay's own review of a game agrees with the results, and with the printed link.
    let game = &player(&results, "middling")["games"][0];
    let game_id = text(&game["game_id"]);
    let death = &game["death"];
    assert_has(&run.stderr, &format!("/?replay={game_id}&turn={}", death["last_safe_turn"]));
    let review = home.fetch_saved(&format!("/api/games/{game_id}/review")).await;
    assert_eq!(review["last_safe_turn"], death["last_safe_turn"]);
    assert_eq!(review["note"], death["note"]);
}

#[tokio::test]
async fn survival_ranks_three_skills() {
    assert_games_rank_three_skills("--suite survival").await;
}

#[tokio::test]
async fn classic_ranks_three_skills_if_its_games_are_long_enough() {
    let flags = "--suite classic --width 6 --height 6 --max-steps 130 --history-kib 2";
    assert_games_rank_three_skills(flags).await;
}

#[tokio::test]
async fn puzzles_rank_three_skills_and_find_their_horizons() {
    let home = Home::new();
    let lineup = Lineup::of_three_skills(Skill::Lookahead(9)).await;
    let run = lineup.run(&home, &format!("{PUZZLES} --games 100")).await.with_code(0);
    let results = home.results();
    assert_ranked(&lineup, &results, &run.stdout);
    assert_eq!(BEST_FIRST.map(|name| lineup.model(name).requests()), [100; 3]);
    assert!(!home.path("data").exists(), "puzzles need no relay");
    for part in ["(chance)", "careful", ">21"] {
        assert_has(&run.stdout, part);
    }

    let [planner, middling, reckless] = BEST_FIRST.map(|name| &player(&results, name)["summary"]);
    assert_eq!(planner["horizon"]["depth"], 21.5);
    assert_eq!(planner["outcomes"], json!({ "solved": 100 }));
    // A player that looks nine steps ahead sees the end of any trap that lasts eight.
    assert_eq!(middling["horizon"]["depth"], 8.5);
    for group in items(&middling["by_depth"]) {
        assert!(number(&group["depth"]) > 8.0 || group["accuracy"] == 100.0, "{group}");
        assert!((33.0..=50.0).contains(&number(&group["chance"])), "{group}");
        assert_eq!(group["puzzles"], 5);
    }
    assert_eq!(middling["outcomes"].get("blunder"), None);
    assert!(number(&reckless["outcomes"]["blunder"]) > 10.0);

    let request = lineup.model("reckless").seen()[0].body.to_string().to_lowercase();
    assert!(!request.contains("depth") && !request.contains("puzzle"), "{request}");
}

#[tokio::test]
async fn the_defaults_of_survival_separate_the_baselines() {
    /// The two-sided critical value of Student's t at 1%, for 24 degrees of freedom.
    const CRITICAL_T: f64 = 2.797;

    let home = Home::new();
    let run = run(&home, "eval --suite survival").await.with_code(0);
    assert!(!run.stdout.contains("cannot separate"));
    let results = home.results();
    let scores =
        |name| items(&player(&results, name)["games"]).iter().map(|game| number(&game["score"]));
    for (better, worse) in [("autopilot", "careful"), ("careful", "greedy")] {
        let leads: Vec<f64> = scores(better).zip(scores(worse)).map(|(a, b)| a - b).collect();
        assert_eq!(leads.len(), 25);
        let mean = leads.iter().sum::<f64>() / 25.0;
        let variance = leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>() / 24.0;
        assert!(mean / (variance / 25.0).sqrt() > CRITICAL_T, "{better}");
    }

    // The autopilot wins every game, and equal scores have no interval.
    assert_eq!(player(&results, "autopilot")["summary"]["score"], json!({ "mean": 330.0 }));
    assert!(!run.stdout.contains("330.0 to 330.0"));
}

#[tokio::test]
async fn classics_baselines_need_no_relay_and_are_reported_to_be_inseparable() {
    let home = Home::new();
    let stdout = async |flags: &[&str]| {
        let mut command = home.relay_command("eval");
        command.args(["--suite", "classic"]).args(flags);
        Running::start(&mut command).finish().await.with_code(0).stdout
    };
    let json = stdout(&["--json"]).await;
    let tables = stdout(&[]).await;
    assert_has(&tables, "Seeds 1 to 10 on 20×20");
    assert_has(&tables, "19 of 20 games hit the cap of 200 steps, so these scores cannot separate");
    assert_eq!(json, home.read("snake-eval/baselines/results.json"));
    assert!(!home.path("data").exists());

    let results = parse(&json);
    let players = items(&results["players"]);
    let names: Vec<_> = players.iter().map(|player| text(&player["name"])).collect();
    assert_eq!(names, ["random", "greedy", "autopilot"]);
    let mean = |name| number(&player(&results, name)["summary"]["score"]["mean"]);
    assert!(mean("random") * 3.0 < mean("greedy").min(mean("autopilot")));
    for game in players.iter().flat_map(|player| items(&player["games"])) {
        assert!(number(&game["shortest_steps"]) <= number(&game["food_steps"]), "{game}");
    }
}
