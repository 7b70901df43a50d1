//! Reading the MCP servers in a settings file, as any of the common AI applications writes one.

mod env_file;
mod fields;
mod read_server;
mod server_settings;
#[cfg(test)]
mod tests;
mod variables;

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;
use snake_system::settings_file;

pub use self::server_settings::{
    Address, DEFAULT_TIMEOUT, HttpServer, ServerSettings, StdioServer,
};
use self::{fields::Fields, server_settings::NameFilter, variables::Variables};

/// Where applications keep their servers, as JSON pointers.
const SERVER_LISTS: [&str; 4] = ["/mcpServers", "/servers", "/mcp/servers", "/mcp_servers"];
/// OpenCode keeps its servers here, and Gemini CLI its lists of allowed and excluded servers.
const MCP_SECTION: &str = "/mcp";

/// An enabled server in a settings file.
pub struct ServerEntry {
    pub name: String,
    /// The server's settings. An error in them leaves the other servers working.
    pub settings: anyhow::Result<ServerSettings>,
    /// Warnings about values that may have been read otherwise than they were meant.
    pub warnings: Vec<String>,
}

/// Reads the enabled servers. It fails if the file as a whole is unusable, or enables none.
pub fn read(path: &Path) -> anyhow::Result<Vec<ServerEntry>> {
    let read = || {
        let environment = |name: &str| std::env::var(name).ok();
        let variables = Variables::new(&std::path::absolute(path)?, &environment);
        parse(&settings_file::read_text(path)?, &variables)
    };
    read().with_context(|| format!("cannot use the settings in {}", path.display()))
}

fn parse(text: &str, variables: &Variables) -> anyhow::Result<Vec<ServerEntry>> {
    let root = settings_file::parse(text)?;
    let mut lists: Vec<_> = SERVER_LISTS.iter().filter_map(|list| root.pointer(list)).collect();
    let mut filter = NameFilter::default();
    match root.pointer(MCP_SECTION) {
        Some(list) if lists.is_empty() => lists.push(list),
        Some(Value::Object(section)) => {
            filter = Fields::new(section, variables).name_filter(&["allowed"], &["excluded"])?;
        }
        _ => {}
    }
    ensure!(!lists.is_empty(), "it has no \"mcpServers\" or \"servers\" at its top level");
    let mut entries = Vec::new();
    for list in lists {
        let list = list.as_object().context("the servers must be an object, keyed by name")?;
        let admitted = list.iter().filter(|(name, _)| filter.admits(name));
        entries.extend(admitted.filter_map(|(name, fields)| read_entry(name, fields, variables)));
    }
    ensure!(!entries.is_empty(), "it names no server that is enabled");
    Ok(entries)
}

/// Reads one server, or returns `None` if it is disabled.
fn read_entry(name: &str, fields: &Value, variables: &Variables) -> Option<ServerEntry> {
    let settings = match fields.as_object() {
        Some(fields) => read_server::read(&Fields::new(fields, variables)).transpose(),
        None => Some(Err(anyhow!("its settings must be an object"))),
    };
    let warnings = variables.take_warnings();
    Some(ServerEntry { name: name.to_owned(), settings: settings?, warnings })
}
