use std::{collections::BTreeMap, time::Duration};

use super::*;

fn entries(text: &str) -> anyhow::Result<Vec<Entry>> {
    let environment = |name: &str| (name == "TOKEN").then(|| "t0ps3cret".to_owned());
    parse(text, &Variables::new(Path::new("/project/.vscode/mcp.json"), &environment))
}

fn server(fields: &str) -> anyhow::Result<Settings> {
    entries(&format!(r#"{{"mcpServers": {{"a": {fields}}}}}"#))?.remove(0).settings
}

#[test]
fn a_file_is_read_as_editors_save_it() {
    let text = "\u{feff}```json\n// mine\r\n{\"servers\": {\r\n\
            \"off\": {\"command\": \"${UNSET}\", \"disabled\": \"True\"}, /* a, b */\r\n\
            \"蛇\": {\"command\": \"c\", \"args\": [\"--port\", 0, \"${UNSET:-x}//\",],\r\n\
            \"env\": {\"API_KEY\": \"${env:TOKEN}\"}, \"url\": \"\",},},}\n```";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let entries = entries(&read_text(file.path()).unwrap()).unwrap();
        let [Entry { name, settings: Ok(settings), .. }] = &entries[..] else { panic!() };
        let Address::Program { args, env, .. } = &settings.address else { panic!() };
        assert_eq!(
            (&**name, &*args.join(" "), &*env["API_KEY"]),
            ("蛇", "--port 0 x//", "t0ps3cret")
        );
    }
}

#[test]
fn a_key_becomes_a_bearer_token() {
    let settings = server(r#"{"url": "localhost:1/sse", "api_key": "${TOKEN}"}"#).unwrap();
    let Address::Web { headers, is_sse: true, .. } = settings.address else { panic!() };
    assert_eq!(headers["authorization"], "Bearer t0ps3cret");
    assert_eq!(settings.secrets, ["t0ps3cret"]);
}

#[test]
fn time_outs_come_in_either_unit() {
    let usual = ["90", "\"90\"", "90000", "\"1m 30s\""].map(|timeout| (timeout, 90));
    for (timeout, seconds) in usual.into_iter().chain([("1800", 1800), ("3600", 3600), ("3000", 3)])
    {
        let settings = server(&format!(r#"{{"command": "c", "timeout": {timeout}}}"#));
        assert_eq!(settings.unwrap().timeout, Duration::from_secs(seconds), "{timeout}");
    }
}

#[test]
fn faults_are_named() {
    let cases = [
        (r#"{"comand": "c"}"#, "neither a \"command\""),
        (r#"{"command": "c", "url": "u"}"#, "both"),
        (r#"{"command": "c", "args": "a b"}"#, "\"args\" must be a list"),
        (r#"{"command": "c", "timeout": -1}"#, "above zero"),
        (r#"{"command": "c", "disabled": "maybe"}"#, "true or false"),
        (r#"{"command": "${NOPE}"}"#, "needs the variable NOPE"),
        (r#"{"url": "u", "headers": {"A": "${input:k}"}}"#, "only VS Code"),
        (r#"{"url": "u", "headers": {"A": "a\nb"}}"#, "the header \"A\""),
        ("\n\n{\"command\": }", "line 3"),
    ];
    for (fields, cause) in cases {
        let error = format!("{:#}", server(fields).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
    for text in ["", "[]", r#"{"servers": {}}"#, &"[".repeat(100_000)] {
        assert!(entries(text).is_err());
    }
}

fn program(settings: Settings) -> (Vec<String>, BTreeMap<String, String>) {
    let Address::Program { command, args, env, .. } = settings.address else { panic!() };
    ([vec![command], args].concat(), env)
}

#[test]
fn whatever_config_prints_as_json_is_read() {
    use snake_shared::connect::{Application, Endpoint};

    for application in Application::ALL.iter().filter(|&&it| it != Application::Codex) {
        let read =
            |endpoint: Endpoint| Some(entries(&application.settings(endpoint)?).unwrap().remove(0));
        let stdio = read(Endpoint::Stdio { command: "snake mcp", args: &["stdio".into()] });
        assert_eq!(program(stdio.unwrap().settings.unwrap()).0, ["snake mcp", "stdio"]);
        if let Some(http) = read(Endpoint::Http { url: "http://h/mcp", token: Some("t") }) {
            assert_eq!(http.settings.unwrap().secrets, ["t"]);
        }
    }
}

#[test]
fn a_nested_transport_is_read() {
    let nested = r#"{"transport": {"type": "stdio", "command": "c", "args": ["a"]}, "timeout": 5}"#;
    assert_eq!(program(server(nested).unwrap()).0, ["c", "a"]);
    let nested = server(r#"{"transport": {"type": "sse", "url": "http://h/x"}}"#).unwrap();
    assert!(matches!(nested.address, Address::Web { is_sse: true, .. }));
}

#[test]
fn variables_are_filled_in_however_they_are_spelled() {
    let separated = format!("project{}x", std::path::MAIN_SEPARATOR);
    let home = dirs::home_dir().unwrap().join("games").display().to_string();
    let cases = [
        ("$TOKEN", "t0ps3cret"),
        ("Bearer $TOKEN/{env:TOKEN}", "Bearer t0ps3cret/t0ps3cret"),
        ("pa$$word$", "pa$$word$"),
        ("${workspaceFolderBasename}${/}x", &separated),
        ("~/games", &home),
    ];
    for (written, meant) in cases {
        let settings = server(&format!(r#"{{"command": "c", "args": ["{written}"]}}"#));
        assert_eq!(program(settings.unwrap()).0[1], meant);
    }
    let script = server(r#"{"command": "sh", "args": ["-c", "echo $TOKEN ${TOKEN}"]}"#);
    assert_eq!(program(script.unwrap()).0[2], "echo $TOKEN t0ps3cret");
    let docker =
        server(r#"{"command": "docker", "args": ["-e", "A=$TOKEN", "/bin/bash", "$TOKEN"]}"#);
    assert_eq!(program(docker.unwrap()).0[2..], ["A=t0ps3cret", "/bin/bash", "$TOKEN"]);
    let unset = entries(r#"{"servers": {"a": {"command": "c", "env": {"KEY": "$UNSET"}}}}"#);
    assert!(unset.unwrap()[0].doubts[0].starts_with("\"KEY\" has a $NAME that is not set"));
}

#[test]
fn an_env_file_is_read_as_people_save_it_and_env_comes_before_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let fields =
        serde_json::json!({ "command": "c", "envFile": file.path(), "env": { "D": "own" } });
    let text = "\u{feff}# keys\r\nexport A = C:\\two words # why\r\n\r\nB=\"p$a #s\"\r\nC=密=\rD=x\nE='a\r\nb'";
    std::fs::write(&file, text).unwrap();
    let env = program(server(&fields.to_string()).unwrap()).1;
    assert_eq!(Vec::from_iter(env.values()), [r"C:\two words", "p$a #s", "密=", "own", "a\nb"]);

    std::fs::write(&file, "A=1\nt0ps3cret").unwrap();
    let error = format!("{:#}", server(&fields.to_string()).err().unwrap());
    assert!(error.ends_with("cannot be used: line 2 is not NAME=value"), "{error}");
}

#[test]
fn tools_and_servers_can_be_left_out() {
    let tools = server(r#"{"command": "c", "includeTools": ["a", "b"], "excludeTools": ["b"]}"#);
    let tools = tools.unwrap().tools;
    assert_eq!(["a", "b", "c"].map(|name| tools.admits(name)), [true, false, false]);
    let file = r#"{"mcp": {"excluded": ["a"]}, "mcpServers": {"a": {}, "b": {}}}"#;
    assert_eq!(Vec::from_iter(entries(file).unwrap().into_iter().map(|it| it.name)), ["b"]);
}
