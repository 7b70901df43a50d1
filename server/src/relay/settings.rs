//! The relay's flags.

use std::{net::IpAddr, path::PathBuf};

use anyhow::Context;
use clap::{Args, builder::BoolishValueParser, value_parser};
use snake_battlesnake::Registration;
use snake_models::ModelFlags;
use snake_shared::names::folded;
use url::Url;

pub const DEFAULT_PORT: u16 = 8080;
const DEFAULT_MAX_ROOMS: u32 = 1000;
const DEFAULT_MAX_PLAYERS: u32 = 1000;
const MAX_JOIN_CODE_CHARS: usize = 64;
const DEFAULT_MAX_SOCKETS: u32 = 20_000;
/// What the hosts of the MCP bundle pass for `--port` when its Port field is left empty.
pub const EMPTY_PORTS: [&str; 5] = ["", "null", "undefined", "NaN", "${user_config.port}"];

/// The flags that select a relay. Each data folder has one relay.
#[derive(Args, Clone, Debug, Default)]
pub struct PortAndFolder {
    /// The port of the page, the socket and MCP over HTTP; 0 picks a free one [default: 8080]
    #[arg(long, env = "SNAKE_MCP_PORT", value_parser = parse_port)]
    #[arg(default_value = "", hide_default_value = true)]
    // The full path hides the `Option` from clap, so that `parse_port` can return `None`.
    pub port: std::option::Option<u16>,

    #[command(flatten)]
    pub folder: DataFolder,
}

/// Where a relay keeps its games.
#[derive(Args, Clone, Debug, Default)]
pub struct DataFolder {
    /// Where games are saved [default: snake-mcp in the platform's data folder]
    #[arg(long, env = "SNAKE_MCP_DATA_DIR", value_name = "FOLDER")]
    #[arg(value_parser = snake_system::path::parser())]
    pub data_dir: Option<PathBuf>,
}

// The flags of `serve` and `stdio`. A doc comment here would replace their help text.
#[derive(Args, Clone, Debug, Default)]
pub struct Settings {
    /// The IP address to listen on. Beyond loopback, the relay is shared [default: loopback]
    #[arg(long = "host", env = "SNAKE_MCP_HOST", value_name = "HOST")]
    #[arg(value_parser = parse_listen_address)]
    pub listen_on: Option<ListenAddress>,

    #[command(flatten)]
    pub location: PortAndFolder,

    /// Open the page in a browser
    #[arg(long, env = "SNAKE_MCP_OPEN", value_parser = BoolishValueParser::new())]
    pub open: bool,

    /// Share the relay: anyone may watch, and this is the operator's token
    #[arg(long, env = "SNAKE_MCP_TOKEN", hide_env_values = true)]
    pub token: Option<String>,

    /// Share the relay, and admit new players with this code [default: one that is generated]
    #[arg(long, env = "SNAKE_MCP_JOIN_CODE", value_name = "CODE", hide_env_values = true)]
    #[arg(value_parser = parse_join_code)]
    pub join_code: Option<String>,

    /// Share the relay at this address, such as a proxy's
    #[arg(long, env = "SNAKE_MCP_PUBLIC_URL", value_name = "URL", value_parser = parse_page_url)]
    pub public_url: Option<Url>,

    // The help is not a doc comment, because rustdoc would want its URL to be a link.
    #[arg(
        help = "Admit pages from this origin, such as https://example.com. May be repeated",
        long = "allow-origin",
        env = "SNAKE_MCP_ALLOW_ORIGIN",
        value_name = "ORIGIN",
        value_delimiter = ',',
        value_parser = parse_origin
    )]
    pub allowed_origins: Vec<String>,

    /// Register an arena bot that speaks the Battlesnake webhook API. May be repeated
    #[arg(
        long = "bot",
        env = "SNAKE_MCP_BOT",
        value_name = "NAME=URL",
        value_delimiter = ',',
        hide_env_values = true
    )]
    pub bots: Vec<Registration>,

    /// The most rooms that may be live at once [default: 1000]
    #[arg(long, env = "SNAKE_MCP_MAX_ROOMS", value_name = "COUNT")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_rooms: Option<u32>,

    /// The most players that may join [default: 1000]
    #[arg(long, env = "SNAKE_MCP_MAX_PLAYERS", value_name = "COUNT")]
    #[arg(value_parser = value_parser!(u32).range(0..=100_000))]
    max_players: Option<u32>,

    /// The most sockets that may be open at once [default: 20000]
    #[arg(long, env = "SNAKE_MCP_MAX_SOCKETS", value_name = "COUNT")]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_sockets: Option<u32>,

    #[command(flatten)]
    pub models: ModelFlags,
}

/// Where the relay listens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ListenAddress {
    /// Both 127.0.0.1 and ::1, since `localhost` may mean either.
    #[default]
    Loopback,
    Ip(IpAddr),
}

impl DataFolder {
    /// The absolute path of the folder, which may not exist yet.
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let folder = match &self.data_dir {
            Some(folder) => folder.clone(),
            None => dirs::data_local_dir()
                .context("this system has no data folder: pass --data-dir")?
                .join("snake-mcp"),
        };
        Ok(std::path::absolute(folder)?)
    }
}

impl Settings {
    /// The settings of an unshared relay at `location`.
    pub fn at(location: PortAndFolder) -> Self {
        Self { location, ..Self::default() }
    }

    pub fn max_rooms(&self) -> usize {
        self.max_rooms.unwrap_or(DEFAULT_MAX_ROOMS) as usize
    }

    pub fn max_players(&self) -> usize {
        self.max_players.unwrap_or(DEFAULT_MAX_PLAYERS) as usize
    }

    pub fn max_sockets(&self) -> usize {
        self.max_sockets.unwrap_or(DEFAULT_MAX_SOCKETS) as usize
    }

    pub fn is_beyond_loopback(&self) -> bool {
        matches!(self.listen_on, Some(ListenAddress::Ip(address)) if !address.is_loopback())
    }

    /// Whether driving needs the token or a player's key.
    pub fn is_shared(&self) -> bool {
        self.is_beyond_loopback()
            || self.public_url.is_some()
            || self.token.is_some()
            || self.join_code.is_some()
    }

    /// The arguments with which an MCP client launches this binary onto the same relay.
    pub fn stdio_arguments(&self) -> anyhow::Result<Vec<String>> {
        let mut arguments = vec!["stdio".to_owned()];
        if let Some(port) = self.location.port.filter(|&port| port != 0) {
            arguments.extend(["--port".to_owned(), port.to_string()]);
        }
        if self.location.folder.data_dir.is_some() {
            arguments.extend([
                "--data-dir".to_owned(),
                self.location.folder.path()?.display().to_string(),
            ]);
        }
        Ok(arguments)
    }

    /// The flags that shape the relay, without their secrets, for comparing two processes.
    pub fn flags_without_secrets(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(ListenAddress::Ip(address)) = self.listen_on {
            flags.push(format!("--host {address}"));
        }
        flags.extend(self.location.port.map(|port| format!("--port {port}")));
        if self.token.is_some() {
            flags.push("--token".to_owned());
        }
        if self.join_code.is_some() {
            flags.push("--join-code".to_owned());
        }
        flags.extend(self.public_url.iter().map(|url| format!("--public-url {url}")));
        flags.extend(self.allowed_origins.iter().map(|origin| format!("--allow-origin {origin}")));
        flags.extend(self.bots.iter().map(|bot| format!("--bot {}", bot.name)));
        flags.extend(self.max_rooms.map(|count| format!("--max-rooms {count}")));
        flags.extend(self.max_players.map(|count| format!("--max-players {count}")));
        flags.extend(self.max_sockets.map(|count| format!("--max-sockets {count}")));
        flags.extend(self.models.without_secrets());
        flags
    }
}

fn parse_join_code(text: &str) -> Result<String, &'static str> {
    let is_usable = !folded(text).is_empty() && text.chars().count() <= MAX_JOIN_CODE_CHARS;
    is_usable.then(|| text.trim().to_owned()).ok_or("a join code has 1 to 64 characters")
}

fn parse_port(text: &str) -> Result<Option<u16>, &'static str> {
    match text.trim() {
        empty if EMPTY_PORTS.contains(&empty) => Ok(None),
        number => number.parse().map(Some).or(Err("a port is a whole number from 0 to 65535")),
    }
}

fn parse_listen_address(text: &str) -> Result<ListenAddress, &'static str> {
    match text.trim().trim_matches(['[', ']']) {
        "localhost" | "loopback" => Ok(ListenAddress::Loopback),
        address => address.parse().map(ListenAddress::Ip).or(Err(
            "write an IP address, such as 0.0.0.0 for every network; a name goes in --public-url",
        )),
    }
}

fn parse_page_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("write it in full, such as https://example.com")?;
    if url.query().is_some() || url.fragment().is_some() || !url.username().is_empty() {
        return Err("write only the scheme, the host and the path");
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}

/// Normalises an origin to the form that a browser sends. Any scheme is accepted, because
/// extensions and desktop apps have their own.
fn parse_origin(text: &str) -> Result<String, &'static str> {
    let malformed = "write one origin in full, such as https://example.com";
    let url = Url::parse(text.trim()).or(Err(malformed))?;
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    Ok(format!("{}://{}{port}", url.scheme(), url.host_str().ok_or(malformed)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_is_a_number_or_empty() {
        let cases = [
            (" 9000 ", Some(Some(9000))),
            ("0", Some(Some(0))),
            ("", Some(None)),
            ("NaN", Some(None)),
            ("65536", None),
            ("http", None),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_port(text).ok(), expected, "{text:?}");
        }
    }

    #[test]
    fn only_a_host_beyond_loopback_shares_the_relay() {
        let cases = [
            ("localhost", Some(false)),
            ("127.0.0.1", Some(false)),
            ("[::1]", Some(false)),
            ("0.0.0.0", Some(true)),
            ("::", Some(true)),
            ("snake.example", None),
        ];
        for (text, expected) in cases {
            let settings = parse_listen_address(text)
                .map(|address| Settings { listen_on: Some(address), ..Settings::default() });
            assert_eq!(settings.ok().as_ref().map(Settings::is_shared), expected, "{text}");
        }
    }

    #[test]
    fn a_public_url_ends_with_one_slash_and_has_nothing_after_its_path() {
        let cases = [
            ("https://example.com", Some("https://example.com/")),
            ("http://example.com:81/games/snake//", Some("http://example.com:81/games/snake/")),
            ("example.com", None),
            ("ftp://example.com", None),
            ("https://example.com/?room=a", None),
            ("https://example.com/#top", None),
            ("https://ada@example.com", None),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_page_url(text).ok().as_ref().map(Url::as_str), expected, "{text}");
        }
    }

    #[test]
    fn an_origin_is_normalised_as_a_browser_sends_it() {
        let cases = [
            ("https://App.example:443/", Some("https://app.example")),
            ("http://localhost:3000/page", Some("http://localhost:3000")),
            ("chrome-extension://abcdef", Some("chrome-extension://abcdef")),
            ("app.example", None),
            ("*", None),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_origin(text).ok().as_deref(), expected, "{text}");
        }
    }
}
