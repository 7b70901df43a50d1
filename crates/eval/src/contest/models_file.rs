//! `--models FILE`: models of several providers, with their prices.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use clap::ValueEnum;
use serde_json::Value;
use snake_llm::{Api, JsonObject, KeySource, Provider};
use snake_shared::text::one_line;
use snake_system::settings_file;

use super::{
    entrant::{Entrant, View},
    price::Price,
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
const PRICE_FIELDS: [&str; 4] = ["input", "output", "cached_input", "cache_write"];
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
    let price = object(entry, "price")?.map(price).transpose().context("\"price\"")?;
    price.iter().try_for_each(Price::check)?;

    let mut provider = flags.clone();
    provider.base_url = text(entry, "base_url")?;
    provider.api = text(entry, "api")?.as_deref().map(api).transpose()?;
    provider.key = text(entry, "key_variable")?.map_or(Ok(KeySource::ProviderOnly), variable)?;
    provider.max_tokens = count(entry, "max_tokens", u32::MAX)?.or(flags.max_tokens);
    provider.extra_body = object(entry, "extra_body")?.cloned().or(provider.extra_body);
    provider.history_kib = count(entry, "history_kib", u16::MAX)?.unwrap_or(flags.history_kib);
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

fn price(fields: &JsonObject) -> anyhow::Result<Price> {
    if let Some(unknown) = fields.keys().find(|name| !PRICE_FIELDS.contains(&name.as_str())) {
        let unknown = one_line(unknown, 40).unwrap_or_default();
        bail!("\"{unknown}\" is not a field; those are {}", PRICE_FIELDS.join(", "));
    }
    let required = |name| number(fields, name)?.with_context(|| format!("\"{name}\" is missing"));
    Ok(Price {
        input: required("input")?,
        output: required("output")?,
        cached_input: number(fields, "cached_input")?,
        cache_write: number(fields, "cache_write")?,
    })
}

fn api(name: &str) -> anyhow::Result<Api> {
    let choices = "openai, responses or anthropic";
    Api::from_str(name, true).map_err(|_| mistake("api", choices, &name.into()))
}

/// A field that is `null` counts as absent.
fn field<'a>(fields: &'a JsonObject, name: &str) -> Option<&'a Value> {
    fields.get(name).filter(|value| !value.is_null())
}

fn text(fields: &JsonObject, name: &str) -> anyhow::Result<Option<String>> {
    let Some(value) = field(fields, name) else { return Ok(None) };
    // It is not quoted, since it may hold a secret.
    let text = value.as_str().with_context(|| format!("\"{name}\" must be text, in quotes"))?;
    Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}

fn object<'a>(fields: &'a JsonObject, name: &str) -> anyhow::Result<Option<&'a JsonObject>> {
    let fault = || format!("\"{name}\" must be an object, in braces, as in {EXAMPLE}");
    field(fields, name).map(|value| value.as_object().with_context(fault)).transpose()
}

/// A number, in quotes or not.
fn number(fields: &JsonObject, name: &str) -> anyhow::Result<Option<f64>> {
    let Some(value) = field(fields, name) else { return Ok(None) };
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let wanted = "a plain number such as 1.25, with no currency sign, unit or comma";
    number.filter(|it| it.is_finite()).map(Some).ok_or_else(|| mistake(name, wanted, value))
}

/// A whole number from 1 to `most`, which may be written as `2000.0`.
fn count<T>(fields: &JsonObject, name: &str, most: T) -> anyhow::Result<Option<T>>
where
    T: TryFrom<u64> + std::fmt::Display,
{
    let Some(value) = field(fields, name) else { return Ok(None) };
    let whole = number(fields, name).ok().flatten().filter(|it| *it >= 1.0 && it.fract() == 0.0);
    let count = whole.and_then(|whole| T::try_from(whole as u64).ok());
    count.map(Some).ok_or_else(|| mistake(name, &format!("a whole number from 1 to {most}"), value))
}

fn mistake(name: &str, wanted: &str, written: &Value) -> anyhow::Error {
    let written = one_line(&written.to_string(), 40).unwrap_or_default();
    anyhow!("\"{name}\" must be {wanted}, and is {written}")
}
