//! Every token that a provider counts is recorded and priced.

use serde_json::json;

use super::{
    PUZZLES, assert_close, cost_of, number, run_classic, step_delta, step_with, total_spent, usage,
};
use crate::support::{Answer, Api, Home, Lineup, Model, assert_has};

#[tokio::test]
async fn a_count_is_charged_wherever_it_appears_and_however_its_request_ends() {
    let counts = usage(100, 10);
    let error = json!({ "error": { "message": "Overloaded, try again in 1ms" } });
    let failed_choice = json!({ "delta": {}, "finish_reason": "error" });
    let unended_choice = json!({ "delta": { "content": "I" }, "usage": counts });
    let final_choice = json!({
        "delta": step_delta("up"),
        "finish_reason": "stop",
        "usage": { "completion_tokens": 10 },
    });
    let attempts = [
        Answer::Events(vec![json!({ "choices": [failed_choice], "usage": counts })]),
        Answer::Events(vec![json!({ "usage": counts }), error.clone()]),
        Answer::Events(vec![error.clone(), json!({ "usage": counts })]),
        Answer::Events(vec![json!({ "choices": [unended_choice] })]),
        Answer::Json(500, json!({ "error": error["error"], "usage": counts })),
        // The attempt that succeeds splits its count over two events.
        Answer::Events(vec![
            json!({ "usage": { "prompt_tokens": 100 } }),
            json!({ "choices": [final_choice] }),
        ]),
    ];
    let lineup = Lineup::single(Model::with_answers(Api::Openai, attempts).await);
    let home = Home::new();
    lineup.run(&home, &format!("{PUZZLES} --games 1")).await.with_code(0);

    let summary = &home.results()["players"][0]["summary"];
    assert_eq!(summary["tokens"], json!({ "input": 600, "output": 60 }));
    assert_close(number(&summary["cost"]), 6.0 * cost_of(100, 10));
}

#[tokio::test]
async fn reasoning_tokens_that_are_counted_apart_are_added_to_the_output() {
    let mut counts = usage(100, 10);
    counts["completion_tokens_details"] = json!({ "reasoning_tokens": 500 });
    let function = json!({ "name": "move_step", "arguments": { "direction": "down" } });
    let message = json!({ "tool_calls": [{ "function": function }] });
    let choice = json!({ "message": message, "finish_reason": "stop" });
    let answer = Answer::Json(200, json!({ "choices": [choice], "usage": counts }));
    let model = Model::with_answers(Api::Openai, [answer]).await;
    let home = Home::new();
    run_classic(&home, &model, "--games 1 --max-steps 1").await.with_code(0);
    assert_eq!(home.results()["players"][0]["summary"]["output_tokens_per_move"], 510.0);
}

#[tokio::test]
async fn a_cache_write_with_no_price_of_its_own_costs_a_quarter_more_than_input() {
    let mut counts = usage(500, 0);
    counts["prompt_tokens_details"] = json!({ "cache_creation_tokens": 400 });
    let answer = step_with("up", json!({ "usage": counts }));
    let lineup = Lineup::single(Model::with_answers(Api::Openai, [answer]).await);
    let home = Home::new();
    lineup.run(&home, &format!("{PUZZLES} --games 1")).await.with_code(0);
    assert_close(total_spent(&home), cost_of(100, 0) + 1.25 * cost_of(400, 0));
}

#[tokio::test]
async fn a_reply_without_a_count_is_reported_and_the_other_counts_are_kept() {
    let counted = step_with("up", json!({ "usage": usage(100, 10) }));
    let answers = [counted.clone(), step_with("up", json!({})), counted];
    let lineup = Lineup::single(Model::with_answers(Api::Openai, answers).await);
    let home = Home::new();
    let run = lineup.run(&home, &format!("{PUZZLES} --games 3 --budget 5")).await.with_code(0);
    assert_has(&run.stdout, "did not count the tokens of 1 of its 3 replies");

    let results = home.results();
    assert_close(number(&results["players"][0]["summary"]["cost"]), 2.0 * cost_of(100, 10));
    assert_eq!(results["spending"][0]["unsettled_requests"], 1);
}

#[cfg(unix)]
#[tokio::test]
async fn spending_survives_every_signal() {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};

    use super::{REPORT, hanging, step};

    let cases = [(SIGINT, Some(130)), (SIGTERM, Some(143)), (SIGHUP, Some(129)), (SIGKILL, None)];
    for (signal, exit_code) in cases {
        let answers = [step("down"), step("down"), hanging()];
        let lineup = Lineup::single(Model::with_answers(Api::Openai, answers).await);
        let home = Home::new();
        let flags = "eval --games 1 --budget 5";
        let run = lineup.start(&home, flags);
        lineup.model("m").until_requests(3).await;
        run.signal(signal);
        assert_eq!(run.wait().await.code, exit_code);
        if signal != SIGKILL {
            assert_eq!(home.results()["unfinished"][0]["moves"], "DD");
            assert_has(&home.read(REPORT), "have cost 0.000600");
        }

        lineup.model("m").set_script(|_| step("down"));
        lineup.run(&home, flags).await.with_code(0);
        let answered = (lineup.model("m").requests() - 1) as f64;
        let results = home.results();
        let cost = number(&results["players"][0]["summary"]["cost"]);
        assert_close(cost, answered * cost_of(100, 10));
        assert_eq!(results["spending"][0]["unsettled_requests"], 1);
    }
}
