//! `snake-mcp config`: one client's settings, ready to paste.

use std::process::ExitCode;

use anyhow::Context;
use snake_shared::connect::{Application, Endpoint};
use url::Url;

use super::{client_options::ClientOptions, stdout::say};
use crate::{
    election::{folder::Folder, shared_ports::SharedPorts},
    relay::{DEFAULT_PORT, PortAndFolder, Settings},
};

#[derive(clap::Args)]
pub struct Options {
    /// claude-desktop, claude-code, cline, cursor, vscode, codex, gemini-cli or opencode
    #[arg(value_parser = parse_client)]
    client: Application,

    /// Connect over HTTP to a relay that you run, instead of having the client launch one
    #[arg(long)]
    http: bool,

    /// With --http: the token, if the relay was given one with --token
    #[arg(long, env = "SNAKE_MCP_TOKEN", hide_env_values = true)]
    token: Option<String>,

    #[command(flatten)]
    player: ClientOptions,

    #[command(flatten)]
    location: PortAndFolder,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let client = options.client;
    let room = options.player.room.as_ref();
    let key = options.player.key.as_ref();
    let settings = if options.http {
        let (url, token) = http_endpoint(options)?;
        let mut url = Url::parse(&url)?;
        if let Some(room) = room {
            url.query_pairs_mut().append_pair("room", room.as_str());
        }
        client.settings(Endpoint::Http { url: url.as_str(), token: token.as_deref() })
    } else {
        let binary = std::env::current_exe().context("cannot find this binary's own path")?;
        let mut args = Settings::at(options.location.clone()).stdio_arguments()?;
        if let Some(room) = room {
            args.extend(["--room".to_owned(), room.to_string()]);
        }
        if let Some(key) = key {
            args.extend(["--key".to_owned(), key.as_str().to_owned()]);
        }
        client.settings(Endpoint::Stdio { command: &binary.to_string_lossy(), args: &args })
    };
    let title = client.title();
    say(settings.with_context(|| {
        format!("{title} reaches a local server only by stdio: leave out --http")
    })?);
    // The advice goes to stderr, so that the settings can be piped into a file.
    eprintln!("Add this to {title}'s {}.", client.file());
    Ok(ExitCode::SUCCESS)
}

/// The MCP URL and the token of the folder's running relay. If none is running, or `--port` names
/// another port, they are those that a relay on that port would have. A player's key takes the
/// token's place.
fn http_endpoint(options: &Options) -> anyhow::Result<(String, Option<String>)> {
    let folder = Folder::at(options.location.folder.path()?);
    let port = options.location.port;
    let key = options.player.key.as_ref().map(|key| key.as_str().to_owned());
    let given = key.or_else(|| options.token.clone());
    let recorded_token = |port| SharedPorts::read(&folder)?.token_of(&folder, port);
    let running =
        folder.contact().filter(|relay| port.is_none_or(|port| port == relay.address.port()));
    let Some(relay) = running else {
        let port = port.unwrap_or(DEFAULT_PORT);
        let token = if given.is_some() { given } else { recorded_token(port)? };
        return Ok((format!("http://localhost:{port}/mcp"), token));
    };
    let token = match given {
        Some(token) => Some(token),
        None if relay.flags.iter().any(|flag| flag == "--token") => {
            anyhow::bail!("the running relay was given its token: pass the same --token here")
        }
        None if relay.is_shared => recorded_token(relay.address.port())?.or(folder.saved_token()?),
        None => None,
    };
    Ok((format!("{}mcp", relay.url), token))
}

/// Accepts loose spellings such as "Claude Code", "vs-code" and "gemini" as well as the ids.
fn parse_client(text: &str) -> Result<Application, String> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let wanted = letters(text);
    let is_meant = |client: &Application| {
        let id = letters(client.id());
        id == wanted || id.strip_suffix("cli") == Some(&wanted)
    };
    let clients = || Application::ALL.iter().copied();
    clients().find(is_meant).ok_or_else(|| {
        let ids: Vec<_> = clients().map(Application::id).collect();
        format!("the clients are {}", ids.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_found_by_any_usual_spelling() {
        let cases = [
            ("claude-code", Some("claude-code")),
            ("Claude Code", Some("claude-code")),
            ("VS_Code", Some("vscode")),
            ("gemini", Some("gemini-cli")),
            ("claude", None),
            ("", None),
        ];
        for (text, id) in cases {
            assert_eq!(parse_client(text).ok().map(Application::id), id, "{text}");
        }
    }
}
