//! Pictures for models that see.

use serde_json::{Value, json};

use crate::support::{APIS, Answer, Api, Field, Home, Model, assert_has, call, say};

/// How every PNG begins, in base64.
const PNG: &str = "iVBORw0KGgo";

fn pictures(body: &Value) -> usize {
    body.to_string().matches(PNG).count()
}

/// Refuses a picture as DeepSeek does, and otherwise gives `answers` in turn.
async fn blind(answers: Vec<Answer>) -> Model {
    let mut answers = answers.into_iter().cycle();
    let script = move |body: &Value| match pictures(body) {
        0 => answers.next().unwrap(),
        _ => Answer::Refuse(400, "unknown variant `image_url`, expected `text`".into(), None),
    };
    Model::unusual(Api::Openai, script).await
}

async fn chat(home: &Home, model: &Model) -> String {
    let run = home.chat(model, &["--room", "den", "look"]).await.with_code(0);
    run.stdout + &run.stderr
}

#[tokio::test]
async fn chat_passes_pictures_on_and_keeps_only_the_latest_few() {
    for api in APIS {
        let looks = vec![call("get_state", json!({ "view": "image" })); 7];
        let model = Model::playing(api, [looks, vec![say("I see.")]].concat()).await;
        assert_has(&chat(&Home::new(), &model).await, "/?room=den\n");
        let mut counts = Vec::from_iter(model.seen().iter().map(|seen| pictures(&seen.body)));
        counts.dedup();
        assert_eq!(counts, [0, 1, 2, 3, 4, 1, 2, 3], "{api:?}");
        assert_has(&model.seen()[1].body.to_string(), "Room den");
    }
}

#[tokio::test]
async fn a_model_that_cannot_see_chats_on_without_them_and_is_not_scored_on_them() {
    let model = blind(vec![call("get_state", json!({ "view": "image" })), say("Read.")]).await;
    assert_has(&chat(&Home::new(), &model).await, "took it without pictures");

    let model = blind(vec![call("move_step", json!({ "direction": "up" }))]).await;
    let (home, field) = (Home::new(), Field(vec![("m", model)]));
    let run = field.start(&home, "eval --suite puzzles --games 1 --view image").finish().await;
    assert_has(&run.with_code(1).stderr, "is not scored: its provider takes no pictures");
}

#[tokio::test]
async fn the_image_view_has_a_picture_in_place_of_the_board_in_every_contest() {
    let contests = [
        "eval --suite classic --max-steps 2",
        "eval --suite survival --max-steps 2",
        "eval --suite puzzles",
        "tournament --bot careful",
    ];
    for (contest, api) in contests.into_iter().flat_map(|it| APIS.map(|api| (it, api))) {
        let model = Model::start(api, |_| call("move_step", json!({ "direction": "up" }))).await;
        let (home, field) = (Home::new(), Field(vec![("m", model)]));
        let run = field.start(&home, &format!("{contest} --games 1 --view image")).finish().await;
        assert_has(&run.with_code(0).stdout, "m (image)");
        for seen in field.model("m").seen() {
            assert!(
                pictures(&seen.body) > 0 && !seen.body.to_string().contains("```"),
                "{contest}"
            );
        }
    }
}
