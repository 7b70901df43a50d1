//! `--models FILE`: models of several providers, with their prices.

use std::{
    num::{NonZeroU16, NonZeroU32},
    path::Path,
};

use anyhow::{Context, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use snake_shared::text::one_line;

use super::{
    entrant::{Entrant, View},
    price::Price,
};
use crate::{
    model::{KeySource, Object, Provider},
    settings_file,
};

const FIELDS: [&str; 9] = [
    "model",
    "name",
    "base_url",
    "api",
    "key_variable",
    "max_tokens",
    "extra_body",
    "history_kib",
    "price",
];
const EXAMPLE: &str = r#"{"models": [{"model": "NAME", "price": {"input": 1.25, "output": 10}}]}"#;

/// An entrant for each model and view. `flags` fill in how a model is asked, but never where.
pub fn read(path: &Path, flags: &Provider, views: &[View]) -> anyhow::Result<Vec<Entrant>> {
    let read = || parse(&settings_file::read_text(path)?, flags, views);
    read().with_context(|| format!("cannot use the models in {}", path.display()))
}

fn parse(text: &str, flags: &Provider, views: &[View]) -> anyhow::Result<Vec<Entrant>> {
    let root = settings_file::parse(text)?;
    let entries = root.get("models").unwrap_or(&root).as_array();
    let entries = entries.with_context(|| format!("it must be a list, such as {EXAMPLE}"))?;
    ensure!(!entries.is_empty(), "it names no model");
    if let Some(other) = root.as_object().and_then(|root| root.keys().find(|it| *it != "models")) {
        bail!(
            "\"{}\" is not read: the file holds only \"models\"",
            one_line(other, 40).unwrap_or_default()
        );
    }
    let mut all: Vec<Entrant> = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        let name = entry["name"].as_str().or(entry["model"].as_str());
        let name = name.and_then(|name| one_line(name, 100)).map(|name| format!(" ({name})"));
        let place = format!("entry {number}{}", name.unwrap_or_default());
        let entrants = entrants(entry, flags, views).context(place.clone())?;
        let is_taken = entrants.iter().any(|new| all.iter().any(|old| old.name() == new.name()));
        ensure!(!is_taken, "{place}: an earlier entry has the same name; give one a \"name\"");
        all.extend(entrants);
    }
    Ok(all)
}

fn entrants(entry: &Value, flags: &Provider, views: &[View]) -> anyhow::Result<Vec<Entrant>> {
    let entry = entry.as_object().context("it must be an object with a \"model\"")?;
    if let Some(unknown) = entry.keys().find(|name| !FIELDS.contains(&name.as_str())) {
        let (unknown, known) = (one_line(unknown, 40).unwrap_or_default(), FIELDS.join(", "));
        ensure!(
            !unknown.to_lowercase().contains("key"),
            "\"{unknown}\" is not read. Keep a key in a variable, and name that in \"key_variable\""
        );
        bail!("\"{unknown}\" is not a field; those are {known}");
    }
    let model = text(entry, "model")?.context("\"model\" is missing")?;
    let label = text(entry, "name")?.unwrap_or_else(|| model.clone());
    let price = field::<Price>(entry, "price")?;
    price.iter().try_for_each(Price::check)?;

    let mut provider = flags.clone();
    provider.base_url = text(entry, "base_url")?;
    provider.api = field(entry, "api")?;
    provider.key = text(entry, "key_variable")?.map_or(Ok(KeySource::ProviderOnly), variable)?;
    provider.max_tokens = field(entry, "max_tokens")?.map(NonZeroU32::get).or(flags.max_tokens);
    provider.extra_body = field(entry, "extra_body")?.or(provider.extra_body);
    provider.history_kib = field(entry, "history_kib")?.map_or(flags.history_kib, NonZeroU16::get);
    views.iter().map(|&view| Entrant::new(&label, &model, &provider, view, price)).collect()
}

/// It is not quoted, since it may be a key that was pasted in the wrong place.
fn variable(name: String) -> anyhow::Result<KeySource> {
    let is_name = name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    ensure!(
        is_name || std::env::var_os(&name).is_some(),
        "\"key_variable\" must be the name of a variable, such as MY_API_KEY, and not the key"
    );
    Ok(KeySource::Variable(name))
}

fn text(entry: &Object, name: &str) -> anyhow::Result<Option<String>> {
    let text = field::<String>(entry, name)?.map(|text| text.trim().to_owned());
    Ok(text.filter(|text| !text.is_empty()))
}

fn field<T: DeserializeOwned>(entry: &Object, name: &str) -> anyhow::Result<Option<T>> {
    let value = entry.get(name).cloned().unwrap_or_default();
    let cause = |error: serde_json::Error| one_line(&error.to_string(), 200).unwrap_or_default();
    serde_json::from_value(value).map_err(|error| anyhow!("\"{name}\": {}", cause(error)))
}
