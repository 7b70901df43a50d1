//! What the results say of how they were made, and their flat copy in `games.csv`.

use serde_json::{Value, json};

use super::{
    PUZZLES, REPORT, assert_close, csv_column, number, player, run, run_at, step_with, text,
};
use crate::support::{Api, Home, Lineup, Model, Skill, assert_has, items};

#[tokio::test]
async fn results_record_each_run_the_prompt_and_every_name_that_was_served() {
    let mut names = ["m-2026-01-01", "m-2026-06-01"].into_iter().cycle();
    let script = move |_: &Value| step_with("up", json!({ "model": names.next() }));
    let model = Model::unvalidated(Api::Openai, script).await;
    let home = Home::new();
    let before = snake_system::clock::rfc3339();
    for games in [1, 2, 2] {
        run_at(&home, &format!("{PUZZLES} --model m --games {games}"), &model.url)
            .await
            .with_code(0);
    }

    let results = home.results();
    let [first, second] = items(&results["runs"]) else { panic!("{}", results["runs"]) };
    let times = [&*before, text(&first["started_at"]), text(&second["started_at"])];
    assert!(times.is_sorted(), "{times:?}");
    assert_eq!(first["snake_mcp_version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(csv_column(&home, "m", "served_as"), ["m-2026-01-01, m-2026-06-01"; 2]);
    let hash = text(&results["settings"]["models"][0]["prompt_hash"]);
    assert_eq!(csv_column(&home, "m", "prompt_hash"), [hash; 2]);
    let report = home.read(REPORT);
    for part in [hash, &times[1][..10], "m &amp; m-2026-01-01, m-2026-06-01 &amp; 2 &amp;"] {
        assert_has(&report, part);
    }
}

#[tokio::test]
async fn a_prompts_hash_follows_the_wording_and_not_the_seeds() {
    let lineup = Lineup::of_one("m", Skill::Reckless).await;
    let hash = async |flags: &str| {
        let home = Home::new();
        lineup.run(&home, &format!("eval --games 1 {flags}")).await.with_code(0);
        text(&home.results()["settings"]["models"][0]["prompt_hash"]).to_owned()
    };
    let default = hash("--seed 1").await;
    assert_eq!(hash("--seed 9").await, default);
    for flags in ["--safe-moves false", "--view brief", "--mode wrap", "--max-steps-per-food 9"] {
        assert_ne!(hash(flags).await, default, "{flags}");
    }
}

#[tokio::test]
async fn the_rows_of_an_evaluation_add_up_to_its_summary_and_a_name_stays_text() {
    let home = Home::new();
    Lineup::of_one("=蛇, \"1\"", Skill::Reckless)
        .await
        .run(&home, "eval --games 3")
        .await
        .with_code(0);
    let sum = |name, heading| -> f64 {
        csv_column(&home, name, heading).iter().map(|cell| cell.parse::<f64>().unwrap()).sum()
    };
    let results = home.results();
    let summary = &results["players"][0]["summary"];
    let model = "'=蛇, \"1\"";
    assert_close(sum(model, "score") / 3.0, number(&summary["score"]["mean"]));
    assert_close(sum(model, "cost"), number(&summary["cost"]));
    assert_close(sum(model, "requests"), number(&summary["requests"]));
    assert_eq!(csv_column(&home, "autopilot", "ending"), ["won"; 3]);
    assert_eq!(csv_column(&home, "autopilot", "cost"), [""; 3]);
}

#[tokio::test]
async fn a_tournament_has_a_row_for_each_seat_and_marks_only_a_significant_pair() {
    let home = Home::new();
    let run = run(&home, "tournament --bot strong,greedy,random --games 20 --size 7").await;
    assert_has(&run.with_code(0).stdout, "Holm's correction for 3 comparisons");
    let results = home.results();
    let wins = csv_column(&home, "greedy", "result").into_iter().filter(|result| result == "win");
    assert_eq!(player(&results, "greedy")["wins"], wins.count());
    assert_eq!(csv_column(&home, "greedy", "match").len(), 40);
    for pair in items(&results["pairs"]) {
        assert!(number(&pair["adjusted_p_value"]) >= number(&pair["p_value"]));
        assert_eq!(pair["significant"], number(&pair["adjusted_p_value"]) < 0.05);
    }
    assert_eq!(results["pairs"][1]["significant"], true);
}
