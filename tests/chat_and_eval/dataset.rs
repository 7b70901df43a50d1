//! `snake-mcp dataset`. The solver's own tests check its labels in every mode and for other seeds.

use std::collections::HashSet;

use serde_json::{Value, from_value};
use snake_shared::engine::{Cell, Direction, Position, Ruleset, Size, Snake};

use crate::support::{
    Api, Finished, Home, Lineup, Model, Received, Running, Skill, assert_has, items, longest_life,
};

const DATASET_V1: &str = include_str!("fixtures/dataset-v1.jsonl");

async fn run(home: &Home, flags: &str) -> Finished {
    let mut command = home.command(&["dataset", "--data-dir", "data"]);
    Running::start(command.args(flags.split(' '))).finish().await
}

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

async fn rows(home: &Home, flags: &str) -> Vec<Value> {
    parse(&run(home, flags).await.with_code(0).stdout)
}

fn position_of(row: &Value) -> Position {
    let size = Size::new(row["width"].as_i64().unwrap(), row["height"].as_i64().unwrap()).unwrap();
    let body: Vec<Cell> = from_value(row["snake"].clone()).unwrap();
    let heading = Ruleset::CLASSIC.board(size).direction_between(body[1], body[0]).unwrap();
    let food = from_value(row["food"].clone()).unwrap();
    Position::new(Ruleset::CLASSIC, size, vec![Snake::new(body, heading)], food)
}

fn has_label(row: &Value, label: &str) -> bool {
    Direction::ALL.iter().any(|direction| row["moves"][direction.name()]["label"] == label)
}

/// Checks each label by an exhaustive search, which knows only the row's position and the rules.
fn assert_labels_hold(row: &Value) {
    let position = position_of(row);
    let length = position.snakes[0].body.len() as u32;
    for direction in Direction::ALL {
        let labelled = &row["moves"][direction.name()];
        match labelled["label"].as_str().unwrap() {
            "fatal" => assert_eq!(longest_life(&position, direction, 1), 0, "{row}"),
            "lost" => {
                assert_eq!(labelled["depth"], longest_life(&position, direction, 99), "{row}")
            }
            "safe" => {
                let escape: Vec<Direction> = from_value(labelled["escape"].clone()).unwrap();
                let mut end = position.clone();
                escape.iter().for_each(|&step| end.step(&[step]).unwrap());
                // A snake that outlasts its own length has left every cell that held it in.
                let lives_on = |&way: &Direction| longest_life(&end, way, length) == length;
                assert!(escape[0] == direction && Direction::ALL.iter().any(lives_on), "{row}");
            }
            label => assert_eq!(label, "unknown"),
        }
    }
}

#[tokio::test]
async fn positions_are_distinct_often_hold_a_trap_and_pass_brute_force() {
    let rows = rows(&Home::new(), "--count 600 --seed 3 --width 6 --height 6").await;
    let positions = HashSet::<_>::from_iter(rows.iter().map(|row| (&row["snake"], &row["food"])));
    assert_eq!(positions.len(), 600);
    let mut traps = 0;
    for (count, row) in (1..).zip(&rows) {
        assert_labels_hold(row);
        assert!(has_label(row, "safe"), "{row}");
        traps += usize::from(has_label(row, "lost"));
        assert!(4 * traps >= count, "{traps} of the first {count}");
    }
    assert!(rows.iter().filter(|row| has_label(row, "unknown")).count() < 90);
}

#[tokio::test]
async fn a_seed_gives_the_same_lines_on_any_number_of_cores_and_for_any_count() {
    let home = Home::new();
    let mut on_five_threads = home.command(&["dataset", "--count", "900", "--seed", "1"]);
    let many = Running::start(on_five_threads.env("RAYON_NUM_THREADS", "5")).finish().await;
    let few = run(&home, "--count 700 --seed 1").await.with_code(0);
    assert_has(&few.stderr, "Wrote 700 positions");
    assert!(many.stdout.starts_with(&few.stdout));
    assert_ne!(rows(&home, "--count 1 --seed 2").await[0], parse(&few.stdout)[0]);

    run(&home, "--count 700 --seed 1 --out a.jsonl").await.with_code(0);
    assert_eq!(home.read("a.jsonl"), few.stdout);
    assert_has(&run(&home, "--out a.jsonl").await.with_code(1).stderr, "--force overwrites it");
}

#[tokio::test]
async fn a_models_games_have_the_very_prompts_that_eval_sent_it() {
    let variants =
        ["--answers text", "--answers tools --view brief --safe-moves false --system mine.txt"];
    for variant in variants {
        let home = Home::new();
        home.write("mine.txt", "{rules} Think.");
        let answer = |seen: &Received| match seen.body.get("tools") {
            Some(_) => Skill::Lookahead(1).answer(seen),
            None => Skill::Lookahead(1).answer_in_text(seen),
        };
        let lineup = Lineup(vec![("m", Model::start(Api::Openai, answer).await)]);
        let flags = format!("eval --games 1 --seed 1000 --mode classic --width 8 {variant}");
        lineup.run(&home, &flags).await.with_code(0);

        let requests = lineup.model("m").seen();
        let rows = rows(&home, &format!("--player m {variant}")).await;
        assert_eq!(rows.len(), requests.len());
        for (row, Received { body, .. }) in rows.iter().zip(requests) {
            assert_eq!(row["system"], body["messages"][0]["content"]);
            assert_eq!(row["prompt"], body["messages"][1]["content"]);
            assert_eq!(row["tools"], body["tools"]);
        }
    }
}

#[tokio::test]
async fn a_models_mistakes_are_found_except_on_the_seeds_that_eval_tests() {
    let home = Home::new();
    let lineup = Lineup::of_three_skills(Skill::Lookahead(1)).await;
    let play = async |seed: u32| {
        std::fs::remove_dir_all(home.path("out")).ok();
        let flags = format!("eval --games 2 --max-steps 120 --seed {seed}");
        lineup.run(&home, &flags).await.with_code(0);
    };
    play(24).await;
    let refusal = run(&home, "--player Middling --mistakes").await.with_code(1).stderr;
    assert_has(&refusal, "Left out: 2 games on the seeds that eval tests");
    assert_eq!(rows(&home, "--player middling --include-eval --count 5").await.len(), 5);

    play(1000).await;
    let mistakes = rows(&home, "--player middling --mistakes").await;
    let results = home.results();
    let deaths = items(&results["players"]).iter().find(|it| it["name"] == "middling").unwrap();
    for game in items(&deaths["games"]).iter().filter(|game| game["death"]["verdict"] == "trapped")
    {
        let row = mistakes.iter().find(|row| row["game"] == game["game_id"]).unwrap();
        assert_eq!(row["turn"], game["death"]["last_safe_turn"]);
        assert_eq!(row["moves"][row["played"].as_str().unwrap()]["depth"], game["death"]["depth"]);
        let by_id = format!("{} --mistakes", game["game_id"].as_str().unwrap());
        assert_eq!(rows(&home, &by_id).await, std::slice::from_ref(row));
        let twice = format!("{} {by_id}", game["game_id"].as_str().unwrap());
        assert_has(&run(&home, &twice).await.stderr, "Left out: 1 position, as duplicates");
    }
    assert!(!mistakes.is_empty());
    assert_has(&run(&home, "--player planner --mistakes").await.with_code(1).stderr, "no position");
}

#[tokio::test]
async fn flags_and_games_that_cannot_be_used_are_refused_with_the_cause() {
    let home = Home::new();
    home.write("match.json", include_str!("../../shared/tests/fixtures/arena-v1.json"));
    let cases = [
        ("--count 0", "--count"),
        ("--width 21", "up to 20×20"),
        ("--view image", "no pictures"),
        ("--mistakes", "--saved"),
        ("--saved --seed 1", "cannot be used with"),
        ("match.json", "match.json: it is a match"),
        ("missing.json", "missing.json"),
    ];
    for (flags, cause) in cases {
        let run = run(&home, flags).await;
        assert_has(&run.stderr, cause);
        assert_eq!(run.stdout, "", "{flags}");
    }
}

#[tokio::test]
async fn lines_keep_the_fields_and_the_meaning_of_version_1() {
    let fields = |row: &Value| Vec::from_iter(row.as_object().unwrap().keys().cloned());
    let current = &rows(&Home::new(), "--count 1").await[0];
    for row in parse(DATASET_V1) {
        assert_eq!((fields(&row), &row["version"]), (fields(current), &current["version"]));
        assert_labels_hold(&row);
    }
}
