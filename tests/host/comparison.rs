//! Many models in one evaluation: their file, views, budget and results.

use serde_json::{Value, json};

use crate::support::{
    Answer, Api, Field, Home, KEY, Model, Running, Skill, assert_has, call, chunks, items, say,
};

async fn one(name: &'static str, skill: Skill) -> Field {
    Field(vec![(name, skill.model(Api::Openai).await)])
}

fn cut() -> Answer {
    Answer::AtLimit(say("Let me").into())
}

fn models(results: &Value) -> Vec<&str> {
    let models = items(&results["players"]).iter().filter(|player| player["is_model"] == true);
    models.map(|player| player["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_later_model_joins_the_results_even_under_a_baselines_name() {
    let (home, flags) = (Home::new(), "eval --suite survival --games 3");
    let first = one("first", Skill::Reckless).await;
    first.start(&home, flags).finish().await.with_code(0);
    let (before, requests) = (home.results(), first.model("first").requests());

    let second = one("greedy", Skill::Sees(1)).await;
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
    let (home, flags) = (Home::new(), "eval --suite survival --games 5 --jobs 2 --retries 0");
    let run = field.start(&home, flags).finish().await.with_code(1);
    assert_has(&run.stdout, "Incomplete: down has finished 0 of 5 games.");
    assert_eq!(field.model("down").requests(), 2);
    let results = home.results();
    assert_eq!(
        (models(&results), &results["players"][0]["summary"]["games"]),
        (vec!["up"], &json!(5))
    );
}

#[tokio::test]
async fn puzzles_on_which_a_model_is_always_cut_hold_up_no_others() {
    let mut positions = Vec::new();
    let model = Model::start(Api::Openai, move |seen| {
        if !positions.contains(&seen.user[0]) {
            positions.push(seen.user[0].clone());
        }
        match positions.iter().position(|it| *it == seen.user[0]) {
            Some(0 | 2 | 3 | 4) => cut(),
            _ => Skill::Reckless.answer(seen),
        }
    });
    let (home, field) = (Home::new(), Field(vec![("m", model.await)]));
    // Three in a row end the first run, and the second leaves those for last.
    for finished in ["1 of 8", "4 of 8"] {
        let run = field.start(&home, "eval --suite puzzles --games 8 --jobs 1").finish().await;
        assert_has(&run.with_code(1).stdout, finished);
    }
    let run = one("other", Skill::Reckless).await.start(&home, "eval --suite puzzles --games 8");
    assert_has(&run.finish().await.with_code(0).stdout, "compare them by their leads alone");
}

#[tokio::test]
async fn a_key_in_the_extra_body_is_sent_and_not_kept() {
    let (home, field) = (Home::new(), one("m", Skill::Reckless).await);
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
        let (home, field) = (Home::new(), one("m", Skill::Reckless).await);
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

#[tokio::test]
async fn a_budget_is_kept_over_runs_and_a_higher_one_ends_as_an_unbroken_run_does() {
    let flags = "eval --suite survival --games 4";
    let (whole, field) = (Home::new(), one("m", Skill::Sees(1)).await);
    field.start(&whole, flags).finish().await.with_code(0);

    // A request costs 0.0003.
    let (home, field) = (Home::new(), one("m", Skill::Sees(1)).await);
    for (budget, requests) in [("0.0003", 1), ("0.01", 33), ("0.01", 33), ("0.03", 100)] {
        let run =
            field.start(&home, &format!("{flags} --budget {budget}")).finish().await.with_code(1);
        assert_has(&run.stderr, "Stopped at the budget");
        assert_eq!(field.model("m").requests(), requests);
    }
    field.start(&home, &format!("{flags} --budget 1")).finish().await.with_code(0);
    let moves = |home: &Home| {
        Vec::from_iter(
            items(&home.results()["players"][0]["games"]).iter().map(|it| it["moves"].clone()),
        )
    };
    assert_eq!(moves(&home), moves(&whole));
    field.assert_cost("m", &home.results()["players"][0]["summary"]);
}

#[tokio::test]
async fn what_bought_no_move_still_counts_under_other_settings() {
    for command in ["eval --suite puzzles", "tournament --bot greedy"] {
        let field = Field(vec![("m", Model::start(Api::Openai, |_| cut()).await)]);
        let (home, flags) = (Home::new(), format!("{command} --games 2 --budget 0.003"));
        for max_tokens in [10, 20] {
            let run = field.start(&home, &format!("{flags} --max-tokens {max_tokens}"));
            assert_has(&run.finish().await.with_code(1).stdout, "have cost 0.00300");
            one("other", Skill::Reckless).await.start(&home, &flags).finish().await;
        }
        assert_eq!(field.model("m").requests(), 10);
    }
}

#[tokio::test]
async fn a_resumed_budget_allows_for_the_dearest_reply_and_is_used_up() {
    // Each costs 0.2, but the first 1.
    let mut tokens = [500_000].into_iter().chain(std::iter::repeat(100_000));
    let model = Model::start(Api::Openai, move |_| {
        let usage = json!({ "prompt_tokens": tokens.next(), "completion_tokens": 0 });
        let choice = json!({ "delta": { "content": "Up." }, "finish_reason": "stop" });
        Answer::Events(vec![json!({ "choices": [choice], "usage": usage })])
    });
    let (home, field) = (Home::new(), Field(vec![("m", model.await)]));
    field.start(&home, "eval --suite puzzles --games 3").finish().await.with_code(0);
    let run = field.start(&home, "eval --suite puzzles --games 20 --jobs 8 --budget 3.5");
    assert_has(&run.finish().await.with_code(1).stderr, "2.60 of 3.50 spent");
}

#[tokio::test]
async fn a_budget_that_cannot_be_counted_is_not_spent() {
    let function = json!({ "name": "move_step", "arguments": r#"{"direction":"up"}"# });
    let uncounted =
        chunks([json!({ "tool_calls": [{ "index": 0, "function": function }] })], "stop");
    let field = Field(vec![("m", Model::start(Api::Openai, move |_| uncounted.clone()).await)]);
    let (home, flags) = (Home::new(), "eval --suite puzzles --games 9 --budget 5");
    let unpriced = format!("{flags} --model other --base-url {}", field.model("m").url);
    let run = field.start(&home, &unpriced).finish().await.with_code(1);
    assert_has(&run.stderr, "--budget needs a price for other");
    assert_eq!(field.model("m").requests(), 0);

    let run = field.start(&home, &format!("{flags} --jobs 1")).finish().await.with_code(1);
    assert_has(&run.stderr, "counts no tokens");
    assert_eq!(field.model("m").requests(), 1);
    let run = field.start(&home, "eval --suite puzzles --games 9").finish().await.with_code(0);
    assert_has(&run.stdout, "m has no cost: its provider did not count");
}

#[tokio::test]
async fn a_bad_models_file_is_refused_by_entry_before_anything_is_spent() {
    let (home, field) = (Home::new(), one("good", Skill::Reckless).await);
    let good = &field.file()["models"][0];
    let at = |more: Value| {
        let mut entry = json!({ "model": "b", "base_url": "localhost:1" });
        entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!([good, entry]).to_string()
    };
    let cases = [
        (String::new(), "the file is empty"),
        ("{\"models\": [\n{\"model\": }]}".into(), "line 2"),
        (json!({ "model": "a" }).to_string(), "it must be a list"),
        (json!({ "models": [good], "budget": 5 }).to_string(), "\"budget\" is not read"),
        (at(json!({ "price": { "input": 1e308, "output": 1 } })), "entry 2 (b): a price is above"),
        (json!({ "models": [] }).to_string(), "it names no model"),
        (json!([good, "b"]).to_string(), "entry 2: it must be an object"),
        (json!([good, good]).to_string(), "entry 2 (good): an earlier entry has the same name"),
        (at(json!({ "model": " " })), "entry 2: \"model\" is missing"),
        (at(json!({ "prize": 1 })), "entry 2 (b): \"prize\" is not a field"),
        (at(json!({ "price": { "input": 1 } })), "entry 2 (b): \"price\": missing field `output`"),
        (
            at(json!({ "price": { "input": "$1", "output": 1 } })),
            "entry 2 (b): \"price\": invalid type",
        ),
        (at(json!({ "price": { "input": -1, "output": 1 } })), "entry 2 (b): a price is negative"),
        (at(json!({ "api": "gemini" })), "entry 2 (b): \"api\": unknown variant `gemini`"),
        (at(json!({ "max_tokens": 0 })), "entry 2 (b): \"max_tokens\""),
        (at(json!({ "base_url": "ftp://localhost" })), "entry 2 (b): the base URL cannot be used"),
        (
            at(json!({ "key_variable": "UNSET" })),
            "entry 2 (b): localhost needs a key, and UNSET is not set",
        ),
        (at(json!({ "key_variable": KEY })), "entry 2 (b): \"key_variable\" must be the name"),
        (at(json!({ "api_key": KEY })), "entry 2 (b): \"api_key\" is not read"),
    ];
    for ((file, cause), name) in
        cases.iter().zip(["eval", "tournament --bot random"].iter().cycle())
    {
        home.write("models.json", file);
        let mut command = home.contest(&format!("{name} --models models.json"));
        let run = Running::start(command.env("FIELD_KEY", KEY)).finish().await.with_code(1);
        assert_has(&run.stderr, "cannot use the models in models.json");
        assert_has(&run.stderr, cause);
        assert!(!run.stderr.contains(KEY));
    }
    assert!(field.model("good").requests() == 0 && !home.path("out").exists());
}

#[tokio::test]
async fn a_models_file_reads_as_notepad_saves_it() {
    let (home, field) = (Home::new(), one("模型", Skill::Reckless).await);
    let text = format!("\u{feff}// 价格\r\n[\r\n{},\r\n]\r\n", field.file()["models"][0]);
    home.write("models.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    let mut command = home.contest("eval --suite puzzles --games 1 --models models.json");
    Running::start(command.env("FIELD_KEY", KEY)).finish().await.with_code(0);
    assert_eq!(models(&home.results()), ["模型"]);
}

/// Whether `new` has every field of `old`, with the same value.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, old)| extends(&new[name], old)),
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

        one("new", Skill::Reckless).await.start(&home, &flags).finish().await.with_code(0);
        let results = home.results();
        assert_eq!(models(&results), [models(&old), vec!["new"]].concat());
        assert!(extends(&results["players"][0]["games"], &old["players"][0]["games"]));
        assert!(extends(&results["unfinished"], &old["unfinished"]) && results["version"] == 2);
    }
}
