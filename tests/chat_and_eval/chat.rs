//! `chat` with the relay's tools.

use serde_json::json;

use crate::support::{APIS, Answer, Api, Home, Model, Running, assert_has, call, good_moves, say};

/// "Start a game of snake, and stop when the score is above 100."
const PROMPT: &str = "开一局贪吃蛇吧，当得分大于100分时停止";

fn autopilot(tick_ms: u32) -> Answer {
    call("auto_path_find", json!({ "stop_at_score": 101, "tick_ms": tick_ms }))
}

#[tokio::test]
async fn a_prompt_in_chinese_plays_a_game_to_its_target_score() {
    for api in APIS {
        let model = Model::start(api, |seen| match seen.results.len() {
            0 => call("start_game", json!({})),
            1 => autopilot(1),
            _ if seen.results.len() > 2 && seen.last_result().contains("110") => {
                say("游戏结束，得分110。")
            }
            _ => call("wait_for", json!({})),
        })
        .await;
        let chat = Home::new().chat(&model, &[PROMPT]).await.with_code(0);
        assert_has(&chat.stdout, "Watch at http://");
        assert_has(&chat.stdout, "• auto_path_find stop_at_score=101 tick_ms=1 → ");
        assert_has(&chat.stdout, "• wait_for → game over (target), score 110");
        assert!(chat.stdout.ends_with("\n游戏结束，得分110。\n"), "{}", chat.stdout);
        let first = &model.seen()[0];
        assert_eq!(first.user, [PROMPT]);
        assert!(first.tools.contains(&"move_path".into()));
    }
}

#[tokio::test]
async fn the_chat_waits_for_the_autopilot_if_the_model_does_not() {
    for api in APIS {
        let home = Home::new();
        let model = Model::with_answers(api, [autopilot(5), say("好的")]).await;
        let chat = home.chat(&model, &[PROMPT]).await.with_code(0);
        assert_has(&chat.stdout, "Result: game over (target), score 110");
        let saved = &home.fetch_saved("/api/games").await["games"][0];
        assert_eq!(saved["score"], 110);
        assert_eq!(saved["end_reason"], "target");
    }
}

#[tokio::test]
async fn a_running_relay_is_joined_and_left_playing() {
    let home = Home::new();
    let (_relay, url) = home.serve().await;
    let forever = call("auto_path_find", json!({ "tick_ms": 1000 }));
    let model = Model::with_answers(Api::Openai, [forever, say("On its way.")]).await;
    let chat = home.chat(&model, &["play"]).await.with_code(0);
    assert_has(&chat.stdout, &format!("Watch at {url}"));
    assert_has(&chat.stdout, "The autopilot plays on");
}

#[tokio::test]
async fn requests_stay_small_through_a_thousand_moves() {
    let (moves, end) = good_moves(7, 1000);
    for api in APIS {
        let steps =
            moves.iter().map(|direction| call("move_step", json!({ "direction": direction })));
        let start = call("start_game", json!({ "seed": 7 }));
        let model =
            Model::with_answers(api, [start].into_iter().chain(steps).chain([say("Done.")])).await;
        let arguments = ["--history-kib", "12", "Play by hand."];
        let chat = Home::new().chat(&model, &arguments).await.with_code(0);
        assert_has(&chat.stdout, &format!("score {}, turn 1000\nDone.", end.score()));

        let seen = model.seen();
        let largest = seen.iter().map(|request| request.bytes).max().unwrap();
        assert!(largest < seen[0].bytes + (18 << 10), "{largest} after {}", seen[0].bytes);
        for request in &seen[1..] {
            assert_eq!(request.user, ["Play by hand."]);
            assert_has(request.last_result(), "```");
            assert!(request.results.iter().filter(|result| result.contains("```")).count() <= 4);
        }
    }
}

#[tokio::test]
async fn parallel_calls_run_in_order_and_reasoning_is_sent_back() {
    for api in APIS {
        let step = |way| ("move_step".to_owned(), json!({ "direction": way }).to_string());
        let both = Answer::Reply("Turning.".into(), vec![step("down"), step("left")]);
        let model = Model::with_answers(api, [both, say("Turned.")]).await;
        let chat = Home::new().chat(&model, &["turn", "round"]).await.with_code(0);
        assert_has(&chat.stdout, "Turning.\n• move_step direction=down → ");
        assert_has(&chat.stdout, "turn 2\nTurned.");
        let last = &model.seen()[1];
        assert_eq!(last.user, ["turn round"]);
        assert_eq!(last.results.len(), 2);
        assert_has(&last.body.to_string(), "Thinking it over.");
    }
}

#[tokio::test]
async fn the_conversation_is_remembered_until_it_is_cleared() {
    for api in APIS {
        let model = Model::with_answers(api, [say("Hello, Li."), say("Li."), say("Who?")]).await;
        let home = Home::new();
        let mut chat = home.start("chat", &model, &[]);
        chat.send("I am Li\r\n\nWho am I?\n/tools\n/clear\nAnd now?\n Quit \nnever sent\n").await;
        assert_has(&chat.wait().await.with_code(0).stdout, "\nstart_game ");
        let seen = model.seen();
        assert_eq!(seen[1].user, ["I am Li", "Who am I?"]);
        assert_has(&seen[1].body.to_string(), "Hello, Li.");
        assert_eq!(seen[2].user, ["And now?"]);
        assert_eq!(seen.len(), 3);
    }
}

#[tokio::test]
async fn a_turn_is_stopped_at_the_limit_on_tool_calls() {
    let model = Model::start(Api::Openai, |_| call("get_state", json!({}))).await;
    let chat = Home::new().chat(&model, &["--max-tool-calls", "3", "look"]).await.with_code(1);
    assert_eq!(chat.stdout.matches("• get_state").count(), 3);
    assert_has(&chat.stderr, "Stopped after 3 tool calls");
}

#[tokio::test]
async fn without_a_model_the_chat_prints_help_and_starts_no_relay() {
    let home = Home::new();
    let chat = Running::start(home.relay_command("chat").arg("hi")).finish().await.with_code(1);
    assert_has(&chat.stderr, "--base-url");
    assert!(!home.path("data").exists());
}

#[tokio::test]
async fn terminal_control_characters_from_a_model_are_removed() {
    let answers =
        [call("x\u{1b}[2J\ny", json!({ "a": "\u{9b}1m" })), say("a\u{1b}]0;b\u{7}\r\u{202e}c")];
    let model = Model::with_answers(Api::Openai, answers).await;
    let chat = Home::new().chat(&model, &["hi"]).await.with_code(0);
    assert!(chat.stdout.ends_with("\na]0;bc\n"), "{}", chat.stdout);
    assert!(chat.stdout.chars().all(|c| c == '\n' || !c.is_control()));
    assert_eq!(chat.stdout.lines().count(), 3);
}

#[cfg(unix)]
mod ctrl_c {
    use nix::sys::signal::Signal::SIGINT;

    use super::*;

    #[tokio::test]
    async fn stops_the_turn_and_not_the_chat() {
        for api in APIS {
            let calls =
                ["get_state", "wait_for", "start_game"].map(|name| (name.into(), "{}".into()));
            let slow = Answer::Hang(say("Let me\nthink").into());
            let answers = [slow, Answer::Reply(String::new(), calls.into()), say("Still here.")];
            let model = Model::with_answers(api, answers).await;
            let home = Home::new();
            let mut chat = home.start("chat", &model, &[]);
            // The first line can be read only because the reply is shown as it streams.
            for (message, cue) in [("one\n", "Let me"), ("two\n", "• get_state")] {
                chat.send(message).await;
                chat.read_until(cue).await;
                chat.signal(SIGINT);
                chat.read_until("Stopped.").await;
            }
            chat.send("three\n").await;
            assert_has(&chat.finish().await.with_code(0).stdout, "Still here.");
            let results = &model.seen()[2].results;
            assert_has(&results[1], "may have taken effect");
            assert_has(&results[2], "Not run");
        }
    }

    #[tokio::test]
    async fn ends_a_prompts_game_whether_the_chat_or_the_model_is_waiting() {
        let waits = [
            (say("Go."), "The autopilot is playing"),
            (call("wait_for", json!({})), "• auto_path_find"),
        ];
        for (answer, cue) in waits {
            let model = Model::with_answers(Api::Openai, [autopilot(2000), answer]).await;
            let home = Home::new();
            let mut chat = home.start("chat", &model, &["play"]);
            chat.read_until(cue).await;
            chat.signal(SIGINT);
            assert_has(&chat.wait().await.with_code(130).stdout, "Result: game over (stopped)");
        }
    }
}
