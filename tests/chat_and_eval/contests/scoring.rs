//! A score measures the model that it names. A fault of anything else leaves the game unscored.

use serde_json::{Value, json};

use super::{
    PUZZLES, REPORT, run_at, run_classic, scored_models, scored_seeds, start_classic, step,
    step_with, truncated, usage,
};
use crate::support::{
    APIS, Answer, Api, Home, Lineup, Model, Received, Skill, assert_has, call, say,
};

/// A script that always gives `fault` for the positions with these `numbers`, and otherwise moves.
/// Positions are numbered from 1, in the order in which they are first seen.
fn failing_at(numbers: &'static [usize], fault: Answer) -> impl FnMut(&Received) -> Answer + Send {
    let mut positions = Vec::new();
    move |seen| {
        let position = &seen.user[0];
        if !positions.contains(position) {
            positions.push(position.clone());
        }
        let number = 1 + positions.iter().position(|known| known == position).unwrap();
        if numbers.contains(&number) { fault.clone() } else { Skill::Reckless.answer(seen) }
    }
}

#[tokio::test]
async fn empty_replies_are_not_scored_but_a_model_that_only_talks_stalls() {
    let home = Home::new();
    let mute = Model::start(Api::Openai, |_| say("")).await;
    let run = run_classic(&home, &mute, "--games 1").await.with_code(1);
    assert_has(&run.stderr, "only empty replies");

    let talker = Model::start(Api::Openai, |_| say("I would go up.")).await;
    run_classic(&home, &talker, "--games 1").await.with_code(0);
    assert_eq!(home.results()["players"][0]["games"][0]["ending"], "stalled");
}

#[tokio::test]
async fn truncated_replies_are_counted_and_never_scored_as_a_stall() {
    for api in APIS {
        let home = Home::new();
        let model = Model::with_answers(api, vec![truncated(); 8]).await;
        let run = run_classic(&home, &model, "--games 1 --max-tokens 5").await.with_code(1);
        assert_has(&run.stderr, "Seed 1 is not scored: its replies are cut at the token limit");
        assert_has(&run.stdout, "Replies cut at the token limit in the others: 8.");
        assert_has(model.seen()[1].user.last().unwrap(), "cut off at the token limit");
        let game = &home.results()["unfinished"][0];
        assert_eq!(game["effort"]["cut_replies"], 8);
        assert_eq!(game.get("ending"), None);

        // The model has not moved, so it may start again with other settings.
        let model = Model::with_answers(api, [truncated(), step("down")]).await;
        let flags = "--games 1 --max-tokens 500 --max-steps 1";
        let run = run_classic(&home, &model, flags).await.with_code(0);
        assert_has(&run.stdout, "Replies cut short    1");
        assert_eq!(home.results()["players"][0]["summary"]["cut_replies"], 1);
    }
}

#[tokio::test]
async fn text_that_a_gateway_never_ends_is_not_scored_and_what_it_rejected_is_recorded() {
    let model = Model::unvalidated(Api::Anthropic, |body| {
        if body.to_string().contains("cache_control") {
            return Answer::Reject(400, "Unknown field cache_control".into(), None);
        }
        let block = json!({ "type": "text", "text": "I wi" });
        Answer::Events(vec![
            json!({ "type": "content_block_start", "content_block": block }),
            json!({ "type": "message_stop" }),
        ])
    })
    .await;
    let home = Home::new();
    assert_has(&run_classic(&home, &model, "--games 1").await.with_code(1).stderr, "never ends");
    assert_eq!(home.results()["unfinished"][0]["sent_without"], "`cache_control`");
}

#[tokio::test]
async fn a_position_that_is_always_declined_is_skipped_and_reported() {
    let ending_with = |choice: Value| Answer::Events(vec![json!({ "choices": [choice] })]);
    let refusals = [
        ending_with(json!({ "delta": {}, "finish_reason": "refusal" })),
        ending_with(json!({ "delta": { "refusal": "I cannot." }, "finish_reason": "stop" })),
        Answer::Json(400, json!({ "error": { "message": "Filtered", "code": "content_filter" } })),
    ];
    for refusal in refusals {
        let script = failing_at(&[1, 2, 3, 4, 9], refusal);
        let lineup = Lineup::single(Model::start(Api::Openai, script).await);
        let home = Home::new();
        // The second run asks only the five that were declined.
        for total_requests in [12, 17] {
            let run = lineup.run(&home, &format!("{PUZZLES} --games 12")).await.with_code(0);
            assert_has(&run.stdout, "Skipped for m: puzzles 1, 2, 3, 4, 9. Cause: ");
            assert_eq!(scored_seeds(&home.results(), "m"), [5, 6, 7, 8, 10, 11, 12]);
            assert_eq!(lineup.model("m").requests(), total_requests);
        }
    }
}

#[tokio::test]
async fn positions_that_always_fail_or_are_always_truncated_hold_up_no_others() {
    for fault in [Answer::Reject(500, "crashed".into(), None), truncated()] {
        let script = failing_at(&[1, 2, 3, 9], fault);
        let lineup = Lineup::single(Model::start(Api::Openai, script).await);
        let home = Home::new();
        let flags = format!("{PUZZLES} --games 16 --retries 0");
        // Three failures at the start look like an outage. The second run finds that they are not.
        for finished in ["0 of 16", "12 of 16"] {
            assert_has(&lineup.run(&home, &flags).await.with_code(1).stdout, finished);
        }
        assert_has(&home.read(REPORT), "Skipped for m: puzzles 1, 2, 3, 9.");
    }
}

#[tokio::test]
async fn a_game_whose_prompt_overflows_the_servers_context_is_not_scored() {
    for (context_tokens, is_scored) in [(1024, false), (2048, false), (32_768, true)] {
        let mut circle = ["down", "left", "up", "right"].into_iter().cycle();
        let model = Model::unvalidated(Api::Openai, move |body| {
            let tokens_read = (body.to_string().len() as u64 / 3).min(context_tokens);
            step_with(circle.next().unwrap(), json!({ "usage": usage(tokens_read, 9) }))
        })
        .await;
        let home = Home::new();
        let flags = "eval --suite classic --model m --games 2 --max-steps 40";
        run_at(&home, flags, &model.url).await.with_code(i32::from(!is_scored));
        let results = home.results();
        assert_eq!(results["complete"], is_scored);
        assert_eq!(scored_models(&results).len(), usize::from(is_scored));
        assert_eq!(home.read(REPORT).contains("dropped the rest"), !is_scored);
    }
}

fn served_as(name: &str) -> Answer {
    step_with("up", json!({ "model": name }))
}

#[tokio::test]
async fn replies_that_name_another_model_are_not_scored() {
    let model = Model::unvalidated(Api::Openai, |_| served_as("tiny-1b")).await;
    let home = Home::new();
    let flags = format!("{PUZZLES} --games 3 --model large-70b --model tiny-1b");
    run_at(&home, &flags, &model.url).await.with_code(1);
    let results = home.results();
    assert_eq!(scored_models(&results), ["tiny-1b"]);
    assert_eq!(scored_seeds(&results, "tiny-1b"), [1, 2, 3]);
    assert_has(&home.read(REPORT), "answered as tiny-1b, which is not large-70b");
}

#[tokio::test]
async fn an_alias_is_scored_until_its_server_loads_another_model() {
    let model = Model::unvalidated(Api::Openai, |_| served_as("tiny-1b")).await;
    let home = Home::new();
    run_at(&home, &format!("{PUZZLES} --games 3 --model prod"), &model.url).await.with_code(0);
    assert_has(&home.read(REPORT), "<dt>Served as</dt><dd>tiny-1b</dd>");

    model.set_script(|_| served_as("other.gguf"));
    run_at(&home, &format!("{PUZZLES} --games 4 --model prod"), &model.url).await.with_code(1);
    assert_eq!(scored_seeds(&home.results(), "prod"), [1, 2, 3]);
}

#[tokio::test]
async fn a_game_in_which_someone_else_has_moved_is_not_scored() {
    let home = Home::new();
    let (_relay, _) = home.serve().await;
    // A rate limit holds the evaluation on its first move while another client plays.
    let model = Model::start(Api::Openai, |_| Answer::Reject(429, "wait".into(), Some("1"))).await;
    let run = start_classic(&home, &model, "--games 1 --retries 200");
    model.until_requests(1).await;
    let prompt = &model.seen()[0].user[0];
    let room = &prompt[prompt.find("eval-").unwrap()..][.."eval-0000-1".len()];
    let other_move = call("move_step", json!({ "direction": "up", "room": room }));
    let other_client = Model::with_answers(Api::Openai, [other_move, say("Done.")]).await;
    home.chat(&other_client, &["go"]).await.with_code(0);

    model.set_script(|_| step("down"));
    assert_has(&run.finish().await.with_code(1).stderr, "someone else has played");
}

#[cfg(unix)]
#[tokio::test]
async fn a_move_that_the_relay_cannot_save_is_not_held_against_the_model() {
    use std::fs::rename;

    use super::good_steps;

    let home = Home::new();
    let flags = "--games 1 --max-steps 5";
    let store = home.path("data/games.sqlite");
    let elsewhere = home.path("data/elsewhere");
    let move_store_and_step = {
        let store = store.clone();
        let elsewhere = elsewhere.clone();
        move |_: &_| {
            rename(&store, &elsewhere).unwrap();
            step("down")
        }
    };
    let model = Model::start(Api::Openai, move_store_and_step).await;
    let run = run_classic(&home, &model, flags).await.with_code(1);
    assert_has(&run.stderr, "deleted, moved or replaced");
    assert_eq!(model.requests(), 1);

    rename(elsewhere, store).unwrap();
    model.set_answers(good_steps(1, 5));
    run_classic(&home, &model, flags).await.with_code(0);
    assert_eq!(home.results()["players"][0]["games"][0]["effort"]["refused"], 0);
}

#[tokio::test]
async fn a_snake_that_is_shut_in_dies_even_if_its_model_then_stalls() {
    let gives_up = |seen: &Received| {
        let position = seen.results.last().or(seen.user.first()).unwrap();
        if position.contains("Safe moves: none") || seen.user.len() > 1 {
            say("There is no way out.")
        } else {
            Skill::Lookahead(1).answer(seen)
        }
    };
    for suite in ["survival", "classic --width 6 --height 6"] {
        let home = Home::new();
        let lineup = Lineup::single(Model::start(Api::Openai, gives_up).await);
        lineup.run(&home, &format!("eval --games 1 --suite {suite}")).await.with_code(0);
        assert_eq!(
            home.results()["players"][0]["games"][0]["death"]["verdict"],
            "trapped",
            "{suite}"
        );
    }
}
