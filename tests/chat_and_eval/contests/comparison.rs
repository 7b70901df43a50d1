//! Several models, or several views of one model, in the same results.

use super::{REPORT, player, run, scored_models, step};
use crate::support::{Answer, Api, Home, Lineup, Model, Running, Skill, assert_has};

#[tokio::test]
async fn a_later_model_joins_the_results_even_under_a_baselines_name() {
    let home = Home::new();
    let flags = "eval --suite survival --games 3";
    let first = Lineup::of_one("first", Skill::Reckless).await;
    first.run(&home, flags).await.with_code(0);
    let before = home.results();
    let requests = first.model("first").requests();

    let second = Lineup::of_one("greedy", Skill::Lookahead(1)).await;
    let joined = second.run(&home, flags).await.with_code(0);
    let after = home.results();
    assert_eq!(scored_models(&after), ["first", "greedy"]);
    assert_eq!(first.model("first").requests(), requests);
    assert_eq!(player(&after, "first")["games"], player(&before, "first")["games"]);
    first.assert_cost("first", &player(&after, "first")["summary"]);
    for part in [
        "\ngreedy (model)  ",
        "\ngreedy  ",
        "\nLeads (* significant at 5%, after Holm's correction for 9 comparisons)",
    ] {
        assert_has(&joined.stdout, part);
    }

    // A run with no model only rewrites the report.
    let rewritten = run(&home, "eval --suite survival").await.with_code(0);
    assert_eq!(rewritten.stdout, joined.stdout);
    assert_eq!(home.results(), after);
}

#[tokio::test]
async fn one_providers_outage_holds_up_no_other_model() {
    let down = Model::start(Api::Openai, |_| Answer::Reject(500, "down".into(), None)).await;
    let lineup = Lineup(vec![("down", down), ("up", Skill::Reckless.model(Api::Openai).await)]);
    let home = Home::new();
    let flags = "eval --suite survival --games 5 --jobs 1 --retries 0";
    let run = lineup.run(&home, flags).await.with_code(1);
    assert_has(&run.stdout, "Incomplete: down has finished 0 of 5 games.");
    assert_has(&home.read(REPORT), "Not scored for down: seeds 1, 2, 3. Cause: ");
    assert_eq!(lineup.model("down").requests(), 3);

    let results = home.results();
    assert_eq!(scored_models(&results), ["up"]);
    assert_eq!(player(&results, "up")["summary"]["games"], 5);
}

#[tokio::test]
async fn each_view_is_a_player_and_the_brief_one_has_no_board() {
    for suite in ["classic --max-steps 3", "survival --max-steps 3", "puzzles"] {
        let home = Home::new();
        let lineup = Lineup::of_one("m", Skill::Reckless).await;
        let flags = format!("eval --games 1 --jobs 1 --view full --view brief --suite {suite}");
        let run = lineup.run(&home, &flags).await.with_code(0);
        assert_eq!(scored_models(&home.results()), ["m", "m (brief)"]);
        let leads = run.stdout.split("Lead over").nth(1).unwrap().split_whitespace();
        assert_has(&Vec::from_iter(leads).join(" "), "autopilot m – +0.0 ");

        let requests = lineup.model("m").seen();
        for (index, request) in requests.iter().enumerate() {
            let is_full_view = index < requests.len() / 2;
            let has_board = request.body.to_string().contains("```");
            assert_eq!(has_board, is_full_view, "{suite}, request {index}");
        }
    }
}

#[tokio::test]
async fn the_model_in_the_environment_plays_only_if_no_flag_names_one() {
    let model = Model::unvalidated(Api::Openai, |_| step("up")).await;
    let home = Home::new();
    let cases: [(_, &[_]); 2] =
        [("eval --games 1 --model a --model b", &["a", "b"]), ("eval --games 1", &["a", "b", "c"])];
    for (flags, expected) in cases {
        let mut command = home.contest(flags);
        command.args(["--base-url", &model.url]).env("SNAKE_MCP_MODEL", "c");
        Running::start(&mut command).finish().await.with_code(0);
        assert_eq!(scored_models(&home.results()), expected);
    }
}
