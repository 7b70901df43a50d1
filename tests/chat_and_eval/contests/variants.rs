//! `--system` and `--answers`: each variant of a model is a player of its own.

use serde_json::{Value, json};

use super::{PUZZLES, csv_column, player, run, run_at, scored_models, step, text};
use crate::support::{
    APIS, Answer, Api, Home, KEY, Lineup, Model, Received, Running, Skill, assert_has, call, items,
    say,
};

/// A model that makes the same moves with tools and without.
async fn bilingual(api: Api) -> Lineup {
    let answer = |seen: &Received| match seen.body.get("tools") {
        Some(_) => Skill::Lookahead(1).answer(seen),
        None => Skill::Lookahead(1).answer_in_text(seen),
    };
    Lineup::single(Model::start(api, answer).await)
}

fn system_prompt(request: &Received) -> &str {
    text(&request.body["messages"][0]["content"])
}

#[tokio::test]
async fn a_model_scores_the_same_in_text_as_with_tools() {
    for api in APIS {
        for suite in ["survival", "puzzles", "classic --max-steps 40 --history-kib 4"] {
            let home = Home::new();
            let lineup = bilingual(api).await;
            let flags = format!("eval --games 2 --answers tools,text --suite {suite}");
            lineup.run(&home, &flags).await.with_code(0);
            assert_eq!(scored_models(&home.results()), ["m", "m (text)"]);
            for column in ["score", "requests"] {
                let [tools, text] = ["m", "m (text)"].map(|name| csv_column(&home, name, column));
                assert_eq!(tools, text, "{api:?}, {suite}: {column}");
            }
            for request in lineup.model("m").seen().iter().filter(|it| it.tools.is_empty()) {
                let body = request.body.to_string();
                assert!(body.contains("Move: up") && !body.contains("tool"), "{body}");
            }
        }
    }
}

#[tokio::test]
async fn only_a_complete_reply_with_a_move_line_moves_a_text_player() {
    let answers = [
        say("I am not sure."),
        Answer::AtLimit(say("Perhaps Move: down").into()),
        call("move_step", json!({ "direction": "down" })),
        say("Move: left"),
        say("Move: up, up, up, up"),
    ];
    let lineup = Lineup::single(Model::with_answers(Api::Openai, answers).await);
    let home = Home::new();
    lineup.run(&home, "eval --games 1 --answers text").await.with_code(0);
    assert_eq!(player(&home.results(), "m (text)")["games"][0]["moves"], "UUUU");
    let told = lineup.model("m").seen().pop().unwrap().user.join("\n");
    for part in ["End your reply with", "cut off at the token limit", "cannot reverse"] {
        assert_has(&told, part);
    }
}

#[tokio::test]
async fn a_model_without_tools_is_told_how_it_can_play() {
    let rejects = |_: &Value| Answer::Reject(400, "gemma does not support tools".into(), None);
    let ignores = |_: &Value| say("Up, I think.");
    let cases = [(rejects as fn(&Value) -> Answer, 1), (ignores, 0)];
    for (script, code) in cases {
        let model = Model::unvalidated(Api::Openai, script).await;
        let flags = format!("{PUZZLES} --games 3 --model gemma");
        let run = run_at(&Home::new(), &flags, &model.url).await.with_code(code);
        assert_has(&run.stdout, "add --answers text");
        let flags = "tournament --games 1 --bot random --model gemma";
        let run = run_at(&Home::new(), flags, &model.url).await.with_code(code);
        assert_has(&run.stdout, "add --answers text");
    }
}

#[tokio::test]
async fn a_file_of_instructions_replaces_the_built_in_ones_and_an_edit_makes_a_new_player() {
    let home = Home::new();
    let lineup = bilingual(Api::Openai).await;
    let play = async |instructions: &[u8]| {
        home.write("mine.txt", instructions);
        lineup.run(&home, &format!("{PUZZLES} --games 1 --system mine.txt")).await.with_code(0);
    };
    lineup.run(&home, &format!("{PUZZLES} --games 1")).await.with_code(0);
    play("先想一想。\nBe brief.".as_bytes()).await;
    // This is the same text, as Notepad saves it.
    play("\u{feff}先想一想。\r\nBe brief.\r\n".as_bytes()).await;
    play(b"{rules}\nThink first.").await;

    let requests = lineup.model("m").seen();
    let [built_in, own, extended] = &Vec::from_iter(requests.iter().map(system_prompt))[..] else {
        panic!("there were {} requests", requests.len())
    };
    assert_eq!(*own, "先想一想。\nBe brief.\nAnswer with one call of move_step.");
    assert_eq!(*extended, built_in.replace("\nAnswer", "\nThink first.\nAnswer"));

    let results = home.results();
    assert_eq!(scored_models(&results), ["m", "m (mine#a3b53a)", "m (mine#0a7a17)"]);
    let setups = items(&results["settings"]["models"]);
    assert_eq!(setups[2]["system"]["text"], "{rules}\nThink first.");
    assert!(setups.windows(2).all(|pair| pair[0]["prompt_hash"] != pair[1]["prompt_hash"]));
}

#[tokio::test]
async fn an_unusable_file_of_instructions_is_refused_before_anything_is_written() {
    let cases: [(&[u8], _); 4] = [
        (b" \r\n", "the file is empty"),
        (b"\xcf\xc8\xcf\xeb", "save it as UTF-8"),
        (b"H\0i\0", "it is not plain text"),
        (&[b'a'; 70_000], "longer than 64 KiB"),
    ];
    for (content, cause) in cases {
        let home = Home::new();
        home.write("mine.txt", content);
        let flags = "eval --model m --base-url http://127.0.0.1:1 --system mine.txt";
        let run = run(&home, flags).await.with_code(1);
        assert_has(&run.stderr, "cannot use the instructions in mine.txt");
        assert_has(&run.stderr, cause);
        assert!(!home.path("out").exists());
    }
}

#[tokio::test]
async fn a_models_file_gives_each_model_of_a_tournament_its_own_variant() {
    let home = Home::new();
    let lineup = bilingual(Api::Openai).await;
    let with_tools = lineup.file()["models"][0].take();
    let mut in_text = with_tools.clone();
    in_text["name"] = json!("a-model-whose-name-is-too-long-for-the-relay");
    in_text["answers"] = json!("Text");
    in_text["system"] = json!("terse.md");
    home.write("lab/terse.md", "Be brief.");
    home.write("lab/models.json", json!([with_tools, in_text]).to_string());
    let mut command = home.contest("tournament --games 2 --size 7 --models lab/models.json");
    Running::start(command.env("LINEUP_KEY", KEY)).finish().await.with_code(0);

    let name = "a-model-whose-name-is-too-long-for-the-relay (text, terse#213c22)";
    assert_eq!(csv_column(&home, name, "rivals"), ["m", "m"]);
    assert_eq!(csv_column(&home, name, "bad_answers"), ["0", "0"]);
    let requests = lineup.model("m").seen();
    let is_terse = |request: &Received| system_prompt(request).starts_with("Be brief.");
    assert!(requests.iter().all(|request| is_terse(request) == request.tools.is_empty()));
}

#[tokio::test]
async fn a_classic_model_is_offered_nothing_but_its_own_moves() {
    let look_back = call("get_state", json!({ "turn": 0 }));
    let answers = [step("up"), look_back, step("up")];
    let lineup = Lineup::single(Model::with_answers(Api::Openai, answers).await);
    let home = Home::new();
    lineup.run(&home, "eval --suite classic --games 1 --max-steps 2").await.with_code(0);
    assert_has(lineup.model("m").seen()[2].last_result(), "Turn 1");
}
