//! Reading one server's fields under any of their names, with their variables expanded.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, bail};
use serde_json::Value;
use snake_llm::JsonObject;

use super::{server_settings::NameFilter, variables::Variables};

/// One server's entry in a settings file. Each accessor takes the alternative `names` of a field,
/// and treats `null` and `""` as absent.
pub struct Fields<'a> {
    fields: Vec<(&'a String, &'a Value)>,
    pub variables: &'a Variables<'a>,
}

impl<'a> Fields<'a> {
    pub fn new(fields: &'a JsonObject, variables: &'a Variables) -> Self {
        // Cline nests the address in `transport`, where other applications put a name.
        let flat = fields.iter().flat_map(|(name, value)| match value {
            Value::Object(nested) if name == "transport" => nested.iter().collect(),
            _ => vec![(name, value)],
        });
        let fields = flat.filter(|(_, value)| !value.is_null() && *value != "").collect();
        Self { fields, variables }
    }

    /// The name and value of the first of `names` that is present, ignoring case, `_` and `-`.
    pub fn get(&self, names: &[&str]) -> Option<(&str, &Value)> {
        let is_named = |field: &str, name| field.replace(['_', '-'], "").eq_ignore_ascii_case(name);
        let find = |&name| self.fields.iter().find(|(field, _)| is_named(field, name));
        names.iter().find_map(find).map(|&(field, value)| (field.as_str(), value))
    }

    pub fn text(&self, names: &[&str]) -> anyhow::Result<Option<String>> {
        let text = self.get(names).map(|(field, value)| self.expand(field, value)).transpose()?;
        Ok(text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    pub fn flag(&self, names: &[&str]) -> anyhow::Result<Option<bool>> {
        match self.text(names)?.map(|text| text.to_lowercase()).as_deref() {
            None => Ok(None),
            Some("true" | "yes" | "1") => Ok(Some(true)),
            Some("false" | "no" | "0") => Ok(Some(false)),
            Some(other) => bail!("\"{}\" must be true or false, not {other}", names[0]),
        }
    }

    pub fn list(&self, names: &[&str]) -> anyhow::Result<Option<Vec<String>>> {
        self.arguments_after(&[], names)
    }

    /// A list that continues the command line `before`. Once a shell has been named, a bare `$NAME`
    /// is left for that shell to expand.
    pub fn arguments_after(
        &self,
        before: &[String],
        names: &[&str],
    ) -> anyhow::Result<Option<Vec<String>>> {
        let Some((field, list)) = self.get(names) else { return Ok(None) };
        let list = list.as_array().with_context(|| format!("\"{field}\" must be a list"))?;
        let mut follows_shell = before.iter().any(|word| is_shell(word));
        let words = list.iter().map(|item| {
            let word = match item {
                Value::String(script) if follows_shell => {
                    self.variables.expand_script(field, script)?
                }
                _ => self.expand(field, item)?,
            };
            follows_shell |= is_shell(&word);
            Ok(word)
        });
        words.collect::<anyhow::Result<_>>().map(Some)
    }

    /// A filter from the lists under the names `allowed` and `denied`.
    pub fn name_filter(&self, allowed: &[&str], denied: &[&str]) -> anyhow::Result<NameFilter> {
        Ok(NameFilter {
            allowed: self.list(allowed)?,
            denied: self.list(denied)?.unwrap_or_default(),
        })
    }

    pub fn table(&self, names: &[&str]) -> anyhow::Result<BTreeMap<String, String>> {
        let Some((name, table)) = self.get(names) else { return Ok(BTreeMap::new()) };
        let table = table.as_object().with_context(|| format!("\"{name}\" must be an object"))?;
        let present = table.iter().filter(|(_, value)| !value.is_null());
        present.map(|(key, value)| Ok((key.clone(), self.expand(key, value)?))).collect()
    }

    fn expand(&self, field: &str, value: &Value) -> anyhow::Result<String> {
        match value {
            Value::String(text) => self.variables.expand(field, text),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => bail!("\"{field}\" must hold text"),
        }
    }
}

fn is_shell(program: &str) -> bool {
    const SHELLS: [&str; 9] =
        ["sh", "bash", "dash", "zsh", "fish", "pwsh", "powershell", "ssh", "wsl"];
    let name = Path::new(program).file_stem().unwrap_or_default();
    SHELLS.iter().any(|shell| name.eq_ignore_ascii_case(shell))
}
