//! `--repeats`: more samples of each seed, which the intervals do not mistake for more seeds.

use serde_json::Value;

use super::{PUZZLES, assert_close, csv_column, number, player, run, step, win_draw_loss};
use crate::support::{Api, Home, Lineup, Model, Skill, assert_has, items};

#[tokio::test]
async fn repeating_a_deterministic_model_changes_neither_its_interval_nor_its_leads() {
    for flags in ["eval --games 4", "eval --suite puzzles --games 12"] {
        let home = Home::new();
        let lineup = Lineup::of_one("m", Skill::Lookahead(1)).await;
        lineup.run(&home, flags).await.with_code(0);
        let once = player(&home.results(), "m")["summary"].clone();
        let requests = lineup.model("m").requests();

        let run = lineup.run(&home, &format!("{flags} --repeats 3")).await.with_code(0);
        assert_has(&run.stdout, "(3 times each)");
        assert_eq!(lineup.model("m").requests(), 3 * requests);
        let thrice = player(&home.results(), "m")["summary"].clone();
        assert_eq!(number(&thrice["games"]), 3.0 * number(&once["games"]));
        for field in ["seeds", "leads", "horizon"] {
            assert_eq!(thrice[field], once[field], "{flags}: {field}");
        }
        for end in 0..2 {
            assert_close(
                number(&thrice["score"]["ci95"][end]),
                number(&once["score"]["ci95"][end]),
            );
        }
        assert_eq!(csv_column(&home, "m", "repeat")[..4], ["1", "2", "3", "1"]);
        assert_has(&home.read("out/conversations.jsonl"), r#""repeat":3"#);
    }
}

#[tokio::test]
async fn a_seeds_score_is_the_mean_of_its_repeats() {
    let mut directions = ["up", "down", "left", "right"].into_iter().cycle();
    let model = Model::start(Api::Openai, move |_| step(directions.next())).await;
    let home = Home::new();
    // Each of five puzzles gets each of the four answers once.
    let flags = format!("{PUZZLES} --games 5 --repeats 4 --jobs 1");
    Lineup::single(model).run(&home, &flags).await.with_code(0);
    let results = home.results();
    let summary = &player(&results, "m")["summary"];
    assert_eq!(summary["score"]["mean"], 25.0);
    assert!(
        items(&summary["by_depth"]).iter().all(|at| at["puzzles"] == 1 && at["accuracy"] == 25.0)
    );
    assert_eq!(player(&results, "greedy")["summary"]["games"], 5);

    // A run with no model keeps the repeats, and one with fewer is refused.
    run(&home, PUZZLES).await.with_code(0);
    assert_eq!(home.results(), results);
    let fewer = run(&home, &format!("{PUZZLES} --repeats 2")).await.with_code(1);
    assert_has(&fewer.stderr, "repeats was 4 and is now 2");
}

#[tokio::test]
async fn repeated_matches_of_two_bots_prove_no_more_than_the_first_ones() {
    let home = Home::new();
    let flags = "tournament --bot strong,random --games 4 --size 7";
    run(&home, flags).await.with_code(0);
    let once = home.results()["pairs"][0].take();
    let run = run(&home, &format!("{flags} --repeats 5")).await.with_code(0);
    assert_has(&run.stderr, "16 of 20 matches are left");
    let repeated = home.results()["pairs"][0].take();
    assert_eq!(win_draw_loss(&repeated), [20, 0, 0]);
    let low = |pair: &Value| number(&pair["win_rate"]["ci95"][0]);
    assert_close(low(&repeated), low(&once));
    assert_eq!(repeated["significant"], false);
}
