//! The settings file: `mcpServers` as AI applications write it.

mod env_file;
mod fields;
mod server;
mod settings;
#[cfg(test)]
mod tests;
mod variables;

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;

pub use self::settings::{Address, DEFAULT_TIMEOUT, Filter, Settings};
use self::{fields::Fields, variables::Variables};
use snake_system::settings_file::{self, read_text};

const ROOTS: [&str; 4] = ["/mcpServers", "/servers", "/mcp/servers", "/mcp_servers"];
/// OpenCode's, which in other applications' files holds other things.
const LAST_ROOT: &str = "/mcp";

/// An enabled server. A fault in its settings is its own, and leaves the others working.
pub struct Entry {
    pub name: String,
    pub settings: anyhow::Result<Settings>,
    /// What may have been read otherwise than it was meant.
    pub doubts: Vec<String>,
}

pub fn read(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let read = || {
        let variables = Variables::new(&std::path::absolute(path)?, &|it| std::env::var(it).ok());
        parse(&read_text(path)?, &variables)
    };
    read().with_context(|| format!("cannot use the settings in {}", path.display()))
}

fn parse(text: &str, variables: &Variables) -> anyhow::Result<Vec<Entry>> {
    let root = settings_file::parse(text)?;
    let mut lists: Vec<_> = ROOTS.iter().filter_map(|place| root.pointer(place)).collect();
    let mut choice = Filter { only: None, except: Vec::new() };
    match root.pointer(LAST_ROOT) {
        Some(list) if lists.is_empty() => lists.push(list),
        // Gemini CLI's.
        Some(Value::Object(fields)) => {
            choice = Fields::new(fields, variables).filter(&["allowed"], &["excluded"])?;
        }
        _ => {}
    }
    ensure!(!lists.is_empty(), "it has no \"mcpServers\" or \"servers\" at its top level");
    let mut entries = Vec::new();
    for list in lists {
        let list = list.as_object().context("the servers must be an object, keyed by name")?;
        let chosen = list.iter().filter(|(name, _)| choice.admits(name));
        entries.extend(chosen.filter_map(|(name, fields)| entry(name, fields, variables)));
    }
    ensure!(!entries.is_empty(), "it names no server that is enabled");
    Ok(entries)
}

/// `None` if the server is switched off.
fn entry(name: &str, fields: &Value, variables: &Variables) -> Option<Entry> {
    let settings = match fields.as_object() {
        Some(fields) => server::settings(&Fields::new(fields, variables)).transpose(),
        None => Some(Err(anyhow!("its settings must be an object"))),
    };
    let doubts = variables.take_doubts();
    Some(Entry { name: name.to_owned(), settings: settings?, doubts })
}
