//! Many models in one evaluation: their views and results.

use serde_json::{Value, json};

use crate::support::{
    Answer, Api, Field, Home, KEY, Model, Running, Skill, assert_has, call, items,
};

fn models(results: &Value) -> Vec<&str> {
    let models = items(&results["players"]).iter().filter(|player| player["is_model"] == true);
    models.map(|player| player["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_later_model_joins_the_results_even_under_a_baselines_name() {
    let (home, flags) = (Home::new(), "eval --suite survival --games 3");
    let first = Field::of_one("first", Skill::Reckless).await;
    first.start(&home, flags).finish().await.with_code(0);
    let (before, requests) = (home.results(), first.model("first").requests());

    let second = Field::of_one("greedy", Skill::Sees(1)).await;
    let run = second.start(&home, flags).finish().await.with_code(0);
    let after = home.results();
    assert_eq!(
        (models(&after), first.model("first").requests()),
        (vec!["first", "greedy"], requests)
    );
    assert_eq!(after["players"][0]["games"], before["players"][0]["games"]);
    first.assert_cost("first", &after["players"][0]["summary"]);
    ["\ngreedy (model)  ", "\ngreedy  ", "Lead over first"]
        .iter()
        .for_each(|it| assert_has(&run.stdout, it));

    // With no model the report is written again, and nothing is played or lost.
    let again =
        Running::start(&mut home.contest("eval --suite survival")).finish().await.with_code(0);
    assert_eq!((again.stdout, home.results()), (run.stdout, after));
    let changed =
        second.start(&home, &format!("{flags} --max-tokens 9")).finish().await.with_code(1);
    assert_has(&changed.stderr, "greedy has played with other settings: model.max_tokens was null");
    let other_suite =
        second.start(&home, "eval --suite puzzles --games 3").finish().await.with_code(1);
    assert_has(&other_suite.stderr, r#"suite was "survival" and is now "puzzles""#);
}

#[tokio::test]
async fn one_providers_outage_holds_up_no_other_model() {
    let down = Model::start(Api::Openai, |_| Answer::Refuse(500, "down".into(), None)).await;
    let field = Field(vec![("down", down), ("up", Skill::Reckless.model(Api::Openai).await)]);
    let (home, flags) = (Home::new(), "eval --suite survival --games 5 --jobs 1 --retries 0");
    let run = field.start(&home, flags).finish().await.with_code(1);
    assert_has(&run.stdout, "Incomplete: down has finished 0 of 5 games.");
    assert_eq!(field.model("down").requests(), 3);
    let results = home.results();
    assert_eq!(
        (models(&results), &results["players"][0]["summary"]["games"]),
        (vec!["up"], &json!(5))
    );
    assert_has(&home.read("out/report.html"), "Not scored for down: seeds 1, 2, 3. Cause: ");
}

#[tokio::test]
async fn a_key_in_the_extra_body_is_sent_and_not_kept() {
    let (home, field) = (Home::new(), Field::of_one("m", Skill::Reckless).await);
    for games in [1, 2] {
        let flags =
            format!(r#"eval --suite puzzles --games {games} --extra-body {{"user":"{KEY}"}}"#);
        field.start(&home, &flags).finish().await.with_code(0);
    }
    assert_eq!(field.model("m").seen()[1].body["user"], KEY);
    assert!(["out/results.json", "out/report.html"].iter().all(|it| !home.read(it).contains(KEY)));
}

#[tokio::test]
async fn each_view_is_a_player_and_the_brief_one_has_no_board() {
    for suite in ["classic --max-steps 3", "survival --max-steps 3", "puzzles"] {
        let (home, field) = (Home::new(), Field::of_one("m", Skill::Reckless).await);
        let flags = format!("eval --games 1 --jobs 1 --view full --view brief --suite {suite}");
        let run = field.start(&home, &flags).finish().await.with_code(0);
        assert_eq!(models(&home.results()), ["m", "m (brief)"]);
        assert_has(&run.stdout, "Lead over m (brief)  +0.0");
        let seen = field.model("m").seen();
        let boards = Vec::from_iter(seen.iter().map(|it| it.body.to_string().contains("```")));
        assert_eq!(boards, [true, false].map(|it| vec![it; seen.len() / 2]).concat(), "{suite}");
    }
}

#[tokio::test]
async fn model_may_be_repeated_and_the_environments_then_stays_out() {
    let model =
        Model::unusual(Api::Openai, |_| call("move_step", json!({ "direction": "up" }))).await;
    let home = Home::new();
    let mut command = home.contest("eval --games 1 --model a --model b");
    command.args(["--base-url", &model.url]).env("SNAKE_MCP_MODEL", "c");
    Running::start(&mut command).finish().await.with_code(0);
    assert_eq!((models(&home.results()), &home.results()["version"]), (vec!["a", "b"], &json!(2)));

    let mut command = home.contest("eval --games 1");
    command.args(["--base-url", &model.url]).env("SNAKE_MCP_MODEL", "c");
    Running::start(&mut command).finish().await.with_code(0);
    assert_eq!(models(&home.results()), ["a", "b", "c"]);
}

/// Whether `new` has every field of `old`, with the same value.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        // An interval of no width claims certainty, and is no longer written.
        (Value::Null, Value::Array(interval)) => interval.len() == 2 && interval[0] == interval[1],
        (_, Value::Object(fields)) => {
            fields.iter().all(|(name, old)| match (name.as_str(), &new[name]) {
                // Version 1's only model is the first of `models`.
                ("model", _) => extends(&new["models"][0], old),
                // `model_lead` repeats one of the model's `leads`.
                ("version" | "model_lead", _) => true,
                // The fixtures' intervals use a t that was rounded to three decimals.
                ("ci95", Value::Array(ends)) => ends
                    .iter()
                    .zip(items(old))
                    .all(|(new, old)| (new.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 0.05),
                (_, new) => extends(new, old),
            })
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        (Value::Number(new), Value::Number(old)) => {
            (new.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 1e-6
        }
        _ => new == old,
    }
}

#[tokio::test]
async fn results_of_every_version_are_written_back_whole_and_take_another_model() {
    let fixtures = [
        (include_str!("fixtures/eval-v1.json"), "--games 2 --max-steps 30"),
        (include_str!("fixtures/eval-survival-v2.json"), "--suite survival --games 2"),
        (include_str!("fixtures/eval-puzzles-v2.json"), "--suite puzzles --games 2"),
    ];
    for (saved, flags) in fixtures {
        let (home, flags) = (Home::new(), format!("eval {flags}"));
        let mut old: Value = serde_json::from_str(saved).unwrap();
        // The baselines are played anew, and the autopilot gets better between releases.
        let autopilot = old["players"].as_array_mut().unwrap().last_mut().unwrap();
        *autopilot = json!({ "name": "autopilot" });
        home.write("out/results.json", saved);
        Running::start(&mut home.contest(&flags)).finish().await.with_code(0);
        assert!(extends(&home.results(), &old), "{:#}", home.results());

        Field::of_one("new", Skill::Reckless)
            .await
            .start(&home, &flags)
            .finish()
            .await
            .with_code(0);
        let results = home.results();
        assert_eq!(models(&results), [models(&old), vec!["new"]].concat());
        assert!(extends(&results["players"][0]["games"], &old["players"][0]["games"]));
        assert!(extends(&results["unfinished"], &old["unfinished"]) && results["version"] == 2);
    }
}
