//! Pictures of the board, for models that accept images and for those that do not.

use serde_json::{Value, json};

use crate::support::{APIS, Answer, Api, Home, Lineup, Model, assert_has, call, say};

/// The PNG signature, in base64.
const PNG_PREFIX: &str = "iVBORw0KGgo";

fn picture_count(body: &Value) -> usize {
    body.to_string().matches(PNG_PREFIX).count()
}

/// A model that rejects any picture as DeepSeek does, and otherwise cycles through `answers`.
async fn text_only_model(answers: Vec<Answer>) -> Model {
    let mut answers = answers.into_iter().cycle();
    let script = move |body: &Value| match picture_count(body) {
        0 => answers.next().unwrap(),
        _ => Answer::Reject(400, "unknown variant `image_url`, expected `text`".into(), None),
    };
    Model::unvalidated(Api::Openai, script).await
}

fn ask_for_picture() -> Answer {
    call("get_state", json!({ "view": "image" }))
}

/// Runs one chat in the room "den", and returns everything that it printed.
async fn chat_output(model: &Model) -> String {
    let run = Home::new().chat(model, &["--room", "den", "look"]).await.with_code(0);
    run.stdout + &run.stderr
}

#[tokio::test]
async fn chat_forwards_pictures_and_keeps_at_most_four() {
    for api in APIS {
        let answers = [vec![ask_for_picture(); 7], vec![say("I see.")]].concat();
        let model = Model::with_answers(api, answers).await;
        assert_has(&chat_output(&model).await, "/?room=den\n");
        let mut counts: Vec<_> =
            model.seen().iter().map(|seen| picture_count(&seen.body)).collect();
        counts.dedup();
        assert_eq!(counts, [0, 1, 2, 3, 4, 1, 2, 3], "{api:?}");
        assert_has(&model.seen()[1].body.to_string(), "Room den");
    }
}

#[tokio::test]
async fn chat_continues_without_pictures_if_the_provider_rejects_them() {
    let model = text_only_model(vec![ask_for_picture(), say("Read.")]).await;
    assert_has(&chat_output(&model).await, "took it without pictures");
}

#[tokio::test]
async fn a_model_whose_provider_rejects_pictures_is_not_scored_in_the_image_view() {
    let model = text_only_model(vec![call("move_step", json!({ "direction": "up" }))]).await;
    let flags = "eval --suite puzzles --games 1 --view image";
    let run = Lineup::single(model).run(&Home::new(), flags).await.with_code(1);
    assert_has(&run.stderr, "is not scored: its provider takes no pictures");
}

#[tokio::test]
async fn the_image_view_replaces_the_text_board_in_every_contest() {
    let contests = [
        "eval --suite classic --max-steps 2",
        "eval --suite survival --max-steps 2",
        "eval --suite puzzles",
        "tournament --bot careful",
    ];
    for contest in contests {
        for api in APIS {
            let model = Model::start(api, |_| call("move_step", json!({ "direction": "up" })));
            let lineup = Lineup::single(model.await);
            let flags = format!("{contest} --games 1 --view image");
            assert_has(&lineup.run(&Home::new(), &flags).await.with_code(0).stdout, "m (image)");
            for seen in lineup.model("m").seen() {
                assert!(picture_count(&seen.body) > 0, "{contest}, {api:?}");
                assert!(!seen.body.to_string().contains("```"), "{contest}, {api:?}");
            }
        }
    }
}
