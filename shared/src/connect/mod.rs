//! The settings that connect each AI application to the relay.

const SERVER_NAME: &str = "snake";

/// An AI application that is an MCP client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Application {
    ClaudeDesktop,
    ClaudeCode,
    Cline,
    Cursor,
    VsCode,
    Codex,
    Gemini,
    OpenCode,
}

/// How an application reaches the relay: by launching the binary, or over HTTP.
#[derive(Clone, Copy, Debug)]
pub enum Endpoint<'a> {
    Stdio { command: &'a str, args: &'a [String] },
    Http { url: &'a str, token: Option<&'a str> },
}

impl Application {
    pub const ALL: &[Self] = &[
        Self::ClaudeDesktop,
        Self::ClaudeCode,
        Self::Cline,
        Self::Cursor,
        Self::VsCode,
        Self::Codex,
        Self::Gemini,
        Self::OpenCode,
    ];

    /// The name on the command line.
    pub fn id(self) -> &'static str {
        self.describe().0
    }

    pub fn title(self) -> &'static str {
        self.describe().1
    }

    /// The file that the settings go in.
    pub fn file(self) -> &'static str {
        self.describe().2
    }

    fn describe(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::ClaudeDesktop => {
                ("claude-desktop", "Claude Desktop", "claude_desktop_config.json")
            }
            Self::ClaudeCode => ("claude-code", "Claude Code", ".mcp.json"),
            Self::Cline => ("cline", "Cline", "cline_mcp_settings.json"),
            Self::Cursor => ("cursor", "Cursor", "~/.cursor/mcp.json"),
            Self::VsCode => ("vscode", "VS Code", ".vscode/mcp.json"),
            Self::Codex => ("codex", "Codex", "~/.codex/config.toml"),
            Self::Gemini => ("gemini-cli", "Gemini CLI", "~/.gemini/settings.json"),
            Self::OpenCode => ("opencode", "OpenCode", "~/.config/opencode/opencode.json"),
        }
    }

    /// The text to paste, or `None` if this application cannot reach a local server that way.
    pub fn settings(self, endpoint: Endpoint<'_>) -> Option<String> {
        let fields = self.fields(endpoint)?;
        if self == Self::Codex {
            let lines: Vec<_> =
                fields.iter().map(|(key, value)| format!("{key} = {value}")).collect();
            return Some(format!("[mcp_servers.{SERVER_NAME}]\n{}", lines.join("\n")));
        }
        let root = match self {
            Self::VsCode => "servers",
            Self::OpenCode => "mcp",
            _ => "mcpServers",
        };
        let lines: Vec<_> =
            fields.iter().map(|(key, value)| format!("      \"{key}\": {value}")).collect();
        let server = lines.join(",\n");
        Some(format!("{{\n  \"{root}\": {{\n    \"{SERVER_NAME}\": {{\n{server}\n    }}\n  }}\n}}"))
    }

    /// The settings' keys, each with its value as source text. JSON's strings and arrays are valid
    /// TOML too.
    fn fields(self, endpoint: Endpoint<'_>) -> Option<Vec<(&'static str, String)>> {
        let quote = |text: &str| serde_json::to_string(text).unwrap_or_default();
        let mut fields = Vec::new();
        match endpoint {
            Endpoint::Stdio { command, args } => {
                let mut words = vec![quote(command)];
                words.extend(args.iter().map(|arg| quote(arg)));
                let list = |words: &[String]| format!("[{}]", words.join(", "));
                match self {
                    Self::VsCode => fields.push(("type", quote("stdio"))),
                    Self::OpenCode => fields.push(("type", quote("local"))),
                    _ => {}
                }
                if self == Self::OpenCode {
                    fields.push(("command", list(&words)));
                } else {
                    fields.push(("command", quote(command)));
                    fields.push(("args", list(&words[1..])));
                }
            }
            Endpoint::Http { url, token } => {
                match self {
                    Self::ClaudeDesktop => return None,
                    Self::ClaudeCode | Self::VsCode => fields.push(("type", quote("http"))),
                    Self::Cline => fields.push(("type", quote("streamableHttp"))),
                    Self::OpenCode => fields.push(("type", quote("remote"))),
                    Self::Cursor | Self::Codex | Self::Gemini => {}
                }
                fields.push((if self == Self::Gemini { "httpUrl" } else { "url" }, quote(url)));
                if let Some(bearer) = token.map(|token| quote(&format!("Bearer {token}"))) {
                    fields.push(match self {
                        Self::Codex => ("http_headers", format!("{{ Authorization = {bearer} }}")),
                        _ => ("headers", format!("{{ \"Authorization\": {bearer} }}")),
                    });
                }
            }
        }
        // Run from a script, these two cannot ask for approval, and would refuse to start a game.
        match self {
            Self::Codex => fields.push(("default_tools_approval_mode", quote("approve"))),
            Self::Gemini => fields.push(("trust", "true".to_owned())),
            _ => {}
        }
        Some(fields)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const HTTP: Endpoint = Endpoint::Http { url: "http://localhost:8080/mcp", token: None };

    fn parsed(client: Application, endpoint: Endpoint) -> Value {
        serde_json::from_str(&client.settings(endpoint).unwrap()).unwrap()
    }

    #[test]
    fn each_client_spells_http_its_own_way() {
        let url = "http://localhost:8080/mcp";
        let cases = [
            (Application::ClaudeCode, "mcpServers", json!({"type": "http", "url": url})),
            (Application::Cline, "mcpServers", json!({"type": "streamableHttp", "url": url})),
            (Application::Cursor, "mcpServers", json!({"url": url})),
            (Application::VsCode, "servers", json!({"type": "http", "url": url})),
            (Application::Gemini, "mcpServers", json!({"httpUrl": url, "trust": true})),
            (Application::OpenCode, "mcp", json!({"type": "remote", "url": url})),
        ];
        for (client, root, server) in cases {
            assert_eq!(parsed(client, HTTP), json!({root: {"snake": server}}));
        }
        assert_eq!(Application::ClaudeDesktop.settings(HTTP), None);
    }

    #[test]
    fn a_windows_path_survives_quoting() {
        let command = r#"C:\Users\李 "x"\snake-mcp.exe"#;
        let settings = parsed(
            Application::ClaudeDesktop,
            Endpoint::Stdio { command, args: &["stdio".into()] },
        );
        assert_eq!(settings["mcpServers"]["snake"], json!({"command": command, "args": ["stdio"]}));
    }

    #[test]
    fn codex_gets_toml_with_the_token_as_a_header() {
        let settings =
            Application::Codex.settings(Endpoint::Http { url: "https://h/mcp", token: Some("t") });
        let expected = "[mcp_servers.snake]\nurl = \"https://h/mcp\"\n\
                        http_headers = { Authorization = \"Bearer t\" }\n\
                        default_tools_approval_mode = \"approve\"";
        assert_eq!(settings.unwrap(), expected);
    }
}
