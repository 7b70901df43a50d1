use std::{collections::BTreeMap, time::Duration};

use super::*;

fn entries(text: &str) -> anyhow::Result<Vec<ServerEntry>> {
    let environment = |name: &str| (name == "TOKEN").then(|| "t0ps3cret".to_owned());
    parse(text, &Variables::new(Path::new("/project/.vscode/mcp.json"), &environment))
}

fn server(fields: &str) -> anyhow::Result<ServerSettings> {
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
        let entries = entries(&settings_file::read_text(file.path()).unwrap()).unwrap();
        let [ServerEntry { name, settings: Ok(settings), .. }] = &entries[..] else { panic!() };
        let Address::Stdio(StdioServer { args, env, .. }) = &settings.address else { panic!() };
        assert_eq!(name, "蛇");
        assert_eq!(args, &["--port", "0", "x//"]);
        assert_eq!(env["API_KEY"], "t0ps3cret");
    }
}

#[test]
fn a_key_becomes_a_bearer_token() {
    let settings = server(r#"{"url": "localhost:1/sse", "api_key": "${TOKEN}"}"#).unwrap();
    let Address::Http(HttpServer { headers, prefers_sse: true, .. }) = settings.address else {
        panic!()
    };
    assert_eq!(headers["authorization"], "Bearer t0ps3cret");
    assert_eq!(settings.secrets, ["t0ps3cret"]);
}

#[test]
fn a_timeout_is_read_in_either_unit() {
    let cases = [
        ("90", 90),
        (r#""90""#, 90),
        ("90000", 90),
        (r#""1m 30s""#, 90),
        ("1800", 1800),
        ("3600", 3600),
        ("3000", 3),
    ];
    for (timeout, seconds) in cases {
        let settings = server(&format!(r#"{{"command": "c", "timeout": {timeout}}}"#));
        assert_eq!(settings.unwrap().timeout, Duration::from_secs(seconds), "{timeout}");
    }
}

#[test]
fn an_invalid_entry_is_reported_with_its_cause() {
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

fn command_line_and_env(settings: ServerSettings) -> (Vec<String>, BTreeMap<String, String>) {
    let Address::Stdio(StdioServer { command, args, env, .. }) = settings.address else { panic!() };
    ([vec![command], args].concat(), env)
}

#[test]
fn whatever_config_prints_as_json_is_read() {
    use snake_shared::connect::{Application, Endpoint};

    for application in
        Application::ALL.iter().filter(|&&application| application != Application::Codex)
    {
        let read =
            |endpoint: Endpoint| Some(entries(&application.settings(endpoint)?).unwrap().remove(0));
        let stdio = read(Endpoint::Stdio { command: "snake mcp", args: &["stdio".into()] });
        assert_eq!(
            command_line_and_env(stdio.unwrap().settings.unwrap()).0,
            ["snake mcp", "stdio"]
        );
        if let Some(http) = read(Endpoint::Http { url: "http://h/mcp", token: Some("t") }) {
            assert_eq!(http.settings.unwrap().secrets, ["t"]);
        }
    }
}

#[test]
fn a_nested_transport_is_read() {
    let nested = r#"{"transport": {"type": "stdio", "command": "c", "args": ["a"]}, "timeout": 5}"#;
    assert_eq!(command_line_and_env(server(nested).unwrap()).0, ["c", "a"]);
    let nested = server(r#"{"transport": {"type": "sse", "url": "http://h/x"}}"#).unwrap();
    assert!(matches!(nested.address, Address::Http(HttpServer { prefers_sse: true, .. })));
}

#[test]
fn variables_are_expanded_however_they_are_spelled() {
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
        assert_eq!(command_line_and_env(settings.unwrap()).0[1], meant);
    }
    let script = server(r#"{"command": "sh", "args": ["-c", "echo $TOKEN ${TOKEN}"]}"#);
    assert_eq!(command_line_and_env(script.unwrap()).0[2], "echo $TOKEN t0ps3cret");
    let docker =
        server(r#"{"command": "docker", "args": ["-e", "A=$TOKEN", "/bin/bash", "$TOKEN"]}"#);
    assert_eq!(
        command_line_and_env(docker.unwrap()).0[2..],
        ["A=t0ps3cret", "/bin/bash", "$TOKEN"]
    );
    let unset = entries(r#"{"servers": {"a": {"command": "c", "env": {"KEY": "$UNSET"}}}}"#);
    assert!(unset.unwrap()[0].warnings[0].starts_with("\"KEY\" has a $NAME that is not set"));
}

#[test]
fn an_env_file_is_read_as_people_save_it_and_env_overrides_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let fields =
        serde_json::json!({ "command": "c", "envFile": file.path(), "env": { "D": "own" } });
    let text = "\u{feff}# keys\r\nexport A = C:\\two words # why\r\n\r\n\
                B=\"p$a #s\"\r\nC=密=\rD=x\nE='a\r\nb'";
    std::fs::write(&file, text).unwrap();
    let env = command_line_and_env(server(&fields.to_string()).unwrap()).1;
    assert_eq!(env.values().collect::<Vec<_>>(), [r"C:\two words", "p$a #s", "密=", "own", "a\nb"]);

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
    let names: Vec<_> = entries(file).unwrap().into_iter().map(|entry| entry.name).collect();
    assert_eq!(names, ["b"]);
}

#[test]
fn a_projects_servers_start_in_the_project() {
    // The columns are the file, the server, and its resulting program and working directory.
    let cases = [
        (".vscode/mcp.json", r#"{"command": "sh"}"#, "sh", Some("/project")),
        (".cursor/mcp.json", r#"{"command": "./start"}"#, "/project/start", Some("/project")),
        (".mcp.json", r#"{"command": "sh", "cwd": "tools"}"#, "sh", Some("/project/tools")),
        ("plain.json", r#"{"command": "./start"}"#, "./start", None),
        ("plain.json", r#"{"command": "${workspaceRoot}/start"}"#, "/project/start", None),
    ];
    for (file, fields, command, cwd) in cases {
        let variables = Variables::new(&Path::new("/project").join(file), &|_| None);
        let mut entries =
            parse(&format!(r#"{{"servers": {{"a": {fields}}}}}"#), &variables).unwrap();
        let Address::Stdio(server) = entries.remove(0).settings.unwrap().address else { panic!() };
        assert_eq!(Path::new(&server.command), Path::new(command), "{file} {fields}");
        assert_eq!(server.cwd.as_deref(), cwd.map(Path::new), "{file} {fields}");
    }
}

#[test]
fn the_type_chooses_between_a_command_and_a_url() {
    for (transport, is_stdio) in [("stdio", true), ("STDIO", true), ("http", false)] {
        let fields = format!(r#"{{"command": "c", "url": "http://h", "type": "{transport}"}}"#);
        let address = server(&fields).unwrap().address;
        assert_eq!(matches!(address, Address::Stdio(_)), is_stdio, "{transport}");
    }
}
