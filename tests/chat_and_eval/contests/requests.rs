//! What is sent to a provider: concurrency, token limits, cache breakpoints and the extra body.

use std::sync::atomic::Ordering::SeqCst;

use serde_json::Value;

use super::{PUZZLES, REPORT, RESULTS, run_at, step};
use crate::support::{
    Answer, Api, Home, KEY, Lineup, Model, Skill, items, one_connection_at_a_time,
    one_request_at_a_time,
};

#[tokio::test]
async fn a_server_that_takes_one_request_or_connection_at_a_time_needs_no_flags() {
    let model = Model::unvalidated(Api::Openai, |_| step("up")).await;
    let (one_request, rejections) = one_request_at_a_time(&model.url).await;
    let one_connection = one_connection_at_a_time(&model.url).await;
    for url in [one_request, one_connection] {
        for command in ["eval", PUZZLES, "tournament"] {
            let flags = format!("{command} --model a --model b --games 4");
            let run = run_at(&Home::new(), &flags, &url).await.with_code(0);
            assert!(!run.stderr.contains("trying again"), "{}", run.stderr);
        }
    }
    assert_eq!(rejections.load(SeqCst), 0);
}

#[tokio::test]
async fn a_key_in_the_extra_body_is_sent_and_not_stored() {
    let home = Home::new();
    let lineup = Lineup::of_one("m", Skill::Reckless).await;
    // The second run resumes, so it compares its extra body with the redacted one.
    for games in [1, 2] {
        let flags = format!(r#"{PUZZLES} --games {games} --extra-body {{"user":"{KEY}"}}"#);
        lineup.run(&home, &flags).await.with_code(0);
    }
    assert_eq!(lineup.model("m").seen()[1].body["user"], KEY);
    for file in [RESULTS, REPORT] {
        assert!(!home.read(file).contains(KEY), "{file}");
    }
}

#[tokio::test]
async fn claude_gets_the_highest_token_limit_that_its_provider_accepts() {
    let rejections =
        [("max_tokens: 128000 > 64000, which is the maximum", 64_000), ("Invalid request", 8192)];
    for (message, maximum) in rejections {
        let model = Model::start(Api::Anthropic, move |seen| {
            if seen.body["max_tokens"].as_u64() > Some(maximum) {
                return Answer::Reject(400, message.into(), None);
            }
            step("up")
        });
        let lineup = Lineup::single(model.await);
        lineup.run(&Home::new(), &format!("{PUZZLES} --games 3")).await.with_code(0);

        // A rejected limit must not make the client give up caching as well.
        let seen = lineup.model("m").seen();
        let accepted = seen.iter().filter(|request| request.body["max_tokens"] == maximum);
        let cached = accepted.filter(|request| request.body.to_string().contains("cache_control"));
        assert_eq!(cached.count(), 3);
    }
}

#[tokio::test]
async fn anthropic_accepts_a_refused_move_in_the_image_view() {
    let reversal = step("left");
    let lineup = Lineup::single(Model::with_answers(Api::Anthropic, [reversal, step("up")]).await);
    let home = Home::new();
    let flags = "eval --suite classic --view image --games 1 --max-steps 1";
    lineup.run(&home, flags).await.with_code(0);
    assert_eq!(home.results()["players"][0]["games"][0]["effort"]["refused"], 1);
}

/// The texts of a request's content blocks, in the order of its prompt.
struct Prompt {
    texts: Vec<String>,
    /// How many of them lie before the last cache breakpoint.
    cached: usize,
}

impl Prompt {
    fn of(body: &Value) -> Self {
        let contents = items(&body["messages"]).iter().map(|message| &message["content"]);
        let mut prompt = Self { texts: Vec::new(), cached: 0 };
        for content in body.get("system").into_iter().chain(contents) {
            let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
            for block in blocks {
                let text = block.as_str().or(block["text"].as_str()).or(block["content"].as_str());
                prompt.texts.push(text.unwrap_or_default().to_owned());
                if block.get("cache_control").is_some() {
                    prompt.cached = prompt.texts.len();
                }
            }
        }
        prompt
    }
}

#[tokio::test]
async fn claude_is_asked_to_cache_only_what_the_next_request_repeats() {
    for api in [Api::Anthropic, Api::Openai] {
        let mut circle = ["down", "left", "up", "right"].into_iter().cycle();
        let model = Model::unvalidated(api, move |_| step(circle.next())).await;
        let flags = format!(
            "eval --suite classic --games 1 --max-steps 16 --model anthropic/claude-x --api {}",
            api.name()
        );
        run_at(&Home::new(), &flags, &model.url).await.with_code(0);

        let prompts: Vec<_> = model.seen().iter().map(|seen| Prompt::of(&seen.body)).collect();
        for (index, (prompt, next)) in prompts.iter().zip(&prompts[1..]).enumerate() {
            let (cached, uncached) = prompt.texts.split_at(prompt.cached);
            assert!(!cached.is_empty() && next.texts.starts_with(cached), "{api:?} {index}");
            // Old boards are dropped four at a time, and those that are about to go are not cached.
            if index >= 5 {
                let uncached_boards = uncached.iter().filter(|text| text.contains("```")).count();
                assert_eq!(uncached_boards, if index % 4 == 0 { 4 } else { 0 }, "{api:?} {index}");
            }
        }
    }
}

#[tokio::test]
async fn a_position_that_is_sent_only_once_is_not_cached() {
    let lineup = Lineup::single(Skill::Reckless.model(Api::Anthropic).await);
    lineup.run(&Home::new(), "eval --games 1 --view image --max-steps 1").await.with_code(0);
    assert!(!lineup.model("m").seen()[0].body["messages"].to_string().contains("cache_control"));
}
