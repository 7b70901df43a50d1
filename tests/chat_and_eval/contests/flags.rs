//! Defaults, and flags that are refused.

use super::{parse, run, run_at, step, text};
use crate::support::{Api, Home, Model, Running, assert_has};

#[tokio::test]
async fn the_default_suite_is_that_of_the_earlier_results_or_else_survival() {
    let model = Model::unvalidated(Api::Openai, |_| step("up")).await;
    let home = Home::new();
    let suite_and_games = async |flags: &str| {
        let mut command = home.relay_command("eval");
        command.args(flags.split(' ')).args(["--json", "--base-url", &model.url]);
        let run = Running::start(&mut command).finish().await.with_code(0);
        let settings = &parse(&run.stdout)["settings"];
        format!("{} {}", text(&settings["suite"]), settings["games"])
    };
    assert_eq!(suite_and_games("--model a --model b --model c").await, "survival 25");
    assert!(home.path("snake-eval/survival/results.json").exists());
    // Each of these has a folder of its own.
    for flags in ["--model d", "--model d --model e", "--model d --out kept"] {
        let first = suite_and_games(&format!("{flags} --games 1 --suite classic")).await;
        assert_eq!(first, "classic 1");
        assert_eq!(suite_and_games(&format!("{flags} --games 2")).await, "classic 2");
    }
}

#[tokio::test]
async fn invalid_flags_are_refused_with_their_cause_and_leave_no_folder() {
    let home = Home::new();
    let cases = [
        ("tournament --bot strong", "needs two players"),
        ("tournament --bot strong --bot Strong", "two players are named strong"),
        ("tournament --bot strong --bot mine", "write any other as NAME=URL"),
        ("tournament --bot strong --bot mine=localhost:1", "must begin with http"),
        ("tournament --bot strong,random --seed 9007199254740990", "seed would be above"),
        ("tournament --bot strong,random --budget $5", "no currency sign"),
        ("tournament --bot strong,random --timeout 1000", "is --move-timeout-ms"),
        ("tournament --bot strong,random --move-timeout-ms soon", "or 0 or off"),
        ("tournament --bot strong,random --mode walls", "standard, wrapped, constrictor"),
        ("tournament --bot strong,random --seats 4", "--seats 4 needs as many players"),
        ("tournament --bot strong,random --seats 1", "only --mode solo"),
        ("tournament --bot strong,random,greedy --sprt", "compares two players"),
        ("eval --mode royale", "classic, wrap or walls"),
        ("eval --suite puzzles --width 8", "leave out --width"),
    ];
    for (flags, cause) in cases {
        let run = run(&home, flags).await;
        assert_has(&run.stderr, cause);
        assert_ne!(run.code, Some(0));
    }
    assert!(!home.path("out").exists());
}

#[tokio::test]
async fn an_extra_body_that_would_replace_the_task_is_refused() {
    let model = Model::unvalidated(Api::Openai, |_| step("up")).await;
    let bodies = [
        r#"{"messages":[]}"#,
        r#"{"input":null}"#,
        r#"{"system":"x"}"#,
        r#"{"tools":[]}"#,
        r#"{"tool_choice":"none"}"#,
        r#"{"model":"other"}"#,
        r#"{"n":2}"#,
    ];
    for body in bodies {
        let flags = format!("eval --model m --extra-body {body}");
        let run = run_at(&Home::new(), &flags, &model.url).await.with_code(1);
        assert_has(&run.stderr, "the extra body cannot set");
    }
    let chat = Home::new().chat(&model, &["--extra-body", bodies[0], "hi"]).await.with_code(1);
    assert_has(&chat.stderr, "would replace the conversation");
    assert_eq!(model.requests(), 0);
}
