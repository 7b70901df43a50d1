//! Models files and settings files, as people write and save them.

use serde_json::{Value, json};

use crate::support::{Api, Finished, Home, KEY, Lineup, Model, Running, Skill, assert_has, call};

async fn with_models(home: &Home, command: &str, file: impl AsRef<[u8]>) -> Finished {
    home.write("models.json", file);
    let mut command = home.contest(&format!("{command} --models models.json"));
    Running::start(command.env("LINEUP_KEY", KEY)).finish().await
}

#[tokio::test]
async fn a_bad_models_file_is_rejected_by_entry_before_anything_is_spent() {
    let home = Home::new();
    let lineup = Lineup::of_one("good", Skill::Reckless).await;
    let good = &lineup.file()["models"][0];
    // A file with a good entry, and then one that has the fields of `more`.
    let with = |more: Value| {
        let mut entry = json!({ "model": "b", "base_url": good["base_url"] });
        entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!([good, entry]).to_string()
    };
    let priced = |input: Value| with(json!({ "price": { "input": input, "output": 1 } }));
    let cases = [
        (String::new(), "the file is empty"),
        ("{\"models\": [\n{\"model\": }]}".into(), "line 2"),
        ("[0,".repeat(1 << 20), "larger than 2 MiB"),
        (json!({ "model": "a" }).to_string(), "it must be a list"),
        (json!({ "models": [good], "budget": 5 }).to_string(), "\"budget\" is not read"),
        (json!({ "models": [] }).to_string(), "it names no model"),
        (json!([good, "b"]).to_string(), "entry 2: it must be an object"),
        (json!([good, good]).to_string(), "entry 2 (good): an earlier entry has the same name"),
        (with(json!({ "model": " " })), "entry 2: \"model\" is missing"),
        (with(json!({ "prize": 1 })), "entry 2 (b): \"prize\" is not a field"),
        (with(json!({ "price": { "input": 1 } })), "entry 2 (b): \"price\": \"output\" is missing"),
        (priced(json!("$1.25")), "\"input\" must be a plain number such as 1.25, with no currency"),
        (priced(json!("NaN")), "\"input\" must be a plain number"),
        (priced(json!(-1)), "entry 2 (b): a price is negative"),
        (priced(json!(1e308)), "entry 2 (b): a price is above"),
        (priced(json!(1.25e-6)), "If that is the price of one token, write 1.25"),
        (with(json!({ "api": "gemini" })), "\"api\" must be openai, responses or anthropic"),
        (with(json!({ "max_tokens": 0 })), "entry 2 (b): \"max_tokens\" must be a whole number"),
        (
            with(json!({ "history_kib": 1.5 })),
            "\"history_kib\" must be a whole number from 1 to 65535",
        ),
        (
            with(json!({ "extra_body": { "messages": [] } })),
            "entry 2 (b): the extra body cannot set",
        ),
        (
            with(json!({ "base_url": "ftp://localhost" })),
            "entry 2 (b): the base URL cannot be used",
        ),
        (with(json!({ "key_variable": "UNSET" })), "needs a key, and UNSET is not set"),
        (with(json!({ "key_variable": KEY })), "entry 2 (b): \"key_variable\" must be the name"),
        (with(json!({ "api_key": KEY })), "entry 2 (b): \"api_key\" is not read"),
    ];
    let commands = ["eval", "tournament --bot random"].into_iter().cycle();
    for ((file, cause), command) in cases.iter().zip(commands) {
        let run = with_models(&home, command, file).await.with_code(1);
        assert_has(&run.stderr, "cannot use the models in models.json");
        assert_has(&run.stderr, cause);
        assert!(!run.stderr.contains(KEY));
    }
    assert!(lineup.model("good").requests() == 0 && !home.path("out").exists());
}

#[tokio::test]
async fn a_models_file_may_be_utf16_with_comments_and_loosely_typed_values() {
    let home = Home::new();
    let lineup = Lineup::of_one("模型", Skill::Reckless).await;
    let mut entry = lineup.file()["models"][0].take();
    entry["price"] = json!({ "input": "2", "output": " 10.0" });
    entry["max_tokens"] = json!(2000.0);
    entry["api"] = json!("OpenAI");
    let text = format!("\u{feff}// 价格\r\n[\r\n{entry},\r\n]\r\n");
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    with_models(&home, "eval --suite puzzles --games 1", utf16).await.with_code(0);
    lineup.assert_cost("模型", &home.results()["players"][0]["summary"]);
    assert_eq!(home.results()["players"][0]["name"], "模型");
    assert_eq!(lineup.model("模型").seen()[0].body["max_tokens"], 2000);
}

#[tokio::test]
async fn text_in_a_legacy_encoding_is_rejected_and_never_guessed_at() {
    let model = Model::with_answers(Api::Openai, []).await;
    // "模型" in GBK, and "modèle" in Windows-1252.
    for name in [&b"\xC4\xA3\xD0\xCD"[..], b"mod\xE8le"] {
        let home = Home::new();
        let around =
            |before: &str, after: &str| [before.as_bytes(), name, after.as_bytes()].concat();
        home.write("mcp.json", around(r#"{"servers": {"a": {"command": "c", "cwd": ""#, r#""}}}"#));
        home.write("env.json", r#"{"servers": {"a": {"command": "c", "envFile": ".env"}}}"#);
        home.write(".env", around("NAME=", "\n"));
        let mut piped = home.start("chat", &model, &[]);
        piped.send(around("", "\n")).await;
        let runs = [
            piped.finish().await,
            with_models(&home, "eval", around(r#"[{"model": ""#, r#""}]"#)).await,
            home.chat(&model, &["--config", "mcp.json", "hi"]).await,
            home.chat(&model, &["--config", "env.json", "hi"]).await,
        ];
        for run in runs {
            assert_has(&run.with_code(1).stderr, "save it as UTF-8");
        }
    }
    assert_eq!(model.requests(), 0);
}

#[cfg(unix)]
#[tokio::test]
async fn a_projects_servers_start_in_the_project() {
    use std::os::unix::fs::PermissionsExt;

    use crate::support::{BINARY, say};

    let home = Home::new();
    let script = format!("#!/bin/sh\nexec '{BINARY}' stdio --port 0 --data-dir d\n");
    home.write("project/tools/start", script);
    std::fs::set_permissions(home.path("project/tools/start"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let servers = [
        (".vscode/mcp.json", json!({ "command": "sh", "args": ["tools/start"] })),
        (".cursor/mcp.json", json!({ "command": "./tools/start" })),
        (".mcp.json", json!({ "command": "sh", "args": ["start"], "cwd": "tools" })),
        ("plain.json", json!({ "command": "${workspaceRoot}/tools/start" })),
    ];
    for (file, server) in servers {
        let file = format!("project/{file}");
        home.write(&file, json!({ "servers": { "s": server } }).to_string());
        let model =
            Model::with_answers(Api::Openai, [call("s__get_state", json!({})), say("Received.")])
                .await;
        let chat = home.chat(&model, &["--config", &file, "look"]).await.with_code(0);
        assert_has(&chat.stdout, "s__get_state → no game yet");
    }
}

#[tokio::test]
async fn a_name_stays_plain_text_in_the_report_and_in_errors() {
    let name = "<img src=x onerror=alert(1)>{{script}}\u{1b}[31m\u{202e}";
    let model =
        Model::unvalidated(Api::Openai, |_| call("move_step", json!({ "direction": "up" }))).await;
    let home = Home::new();
    let run = async |flags: &str, names: &[&str]| {
        let mut command = home.contest(flags);
        command.args(["--base-url", &model.url]).args(names.iter().flat_map(|it| ["--model", it]));
        let run = Running::start(&mut command).finish().await;
        run.stdout + &run.stderr
    };
    let shown = [
        run("eval --games 1", &[name]).await,
        home.read("out/report.html"),
        run("eval --games 1 --budget 1", &[name]).await,
        run("eval", &[name, name]).await,
    ];
    for text in &shown {
        assert!(text.contains("onerror") && !text.contains(['\u{1b}', '\u{202e}']), "{text}");
    }
    let report = &shown[1];
    assert_has(report, "<h1>&lt;img src=x onerror=alert(1)&gt;{{script}}[31m</h1>");
    assert!(!report.contains("<img"));
    // The SVG namespace is only a name, which no browser fetches.
    assert!(!report.replace("http://www.w3.org/2000/svg", "").contains("://"));
}
