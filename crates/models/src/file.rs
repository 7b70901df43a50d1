//! `--models FILE`: models of several providers, with their prices.
//!
//! The file is read field by field rather than with serde, so that each error names its entry and
//! field, and never quotes text that may be a key.

use std::{fmt::Display, path::Path};

use anyhow::{Context, anyhow, bail, ensure};
use clap::ValueEnum;
use serde_json::Value;
use snake_llm::{Api, JsonObject, KeySource, Provider};
use snake_shared::text::one_line;
use snake_system::{path::expand_home, settings_file};

use crate::{AnswerForm, ModelEntry, Price};

const FIELDS: [&str; 11] = [
    "model",
    "name",
    "base_url",
    "api",
    "key_variable",
    "max_tokens",
    "extra_body",
    "history_kib",
    "price",
    "answers",
    "system",
];
const PRICE_FIELDS: [&str; 4] = ["input", "output", "cached_input", "cache_write"];
const EXAMPLE: &str = r#"{"models": [{"model": "NAME", "price": {"input": 1.25, "output": 10}}]}"#;

/// The label of each of the file's models, with what `build` makes of it. The `flags` give defaults
/// for how a model is asked, but never for its address, API or key.
///
/// # Errors
///
/// Fails if the file is unreadable, if any of its entries is invalid, or if `build` fails.
pub fn read<T>(
    path: &Path,
    flags: &Provider,
    build: &mut impl FnMut(ModelEntry) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<(String, T)>> {
    let folder = path.parent().unwrap_or(path);
    let mut build = |mut entry: ModelEntry| {
        entry.system_file = entry.system_file.map(|file| folder.join(file));
        build(entry)
    };
    let mut read = || parse(&settings_file::read_text(path)?, flags, &mut build);
    read().with_context(|| format!("cannot use the models in {}", path.display()))
}

fn parse<T>(
    text: &str,
    flags: &Provider,
    build: &mut impl FnMut(ModelEntry) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<(String, T)>> {
    let root = settings_file::parse(text)?;
    let entries = root.get("models").unwrap_or(&root).as_array();
    let entries = entries.with_context(|| format!("it must be a list, such as {EXAMPLE}"))?;
    ensure!(!entries.is_empty(), "it names no model");
    if let Some(unknown) = root.as_object().and_then(|root| Fields(root).unknown(&["models"])) {
        bail!("\"{unknown}\" is not read: the file holds only \"models\"");
    }
    let mut models = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        let name = entry["name"].as_str().or(entry["model"].as_str());
        let location = match name.and_then(|name| one_line(name, 100)) {
            Some(name) => format!("entry {number} ({name})"),
            None => format!("entry {number}"),
        };
        let (label, model) = parse_entry(entry, flags, build).context(location.clone())?;
        ensure!(
            models.iter().all(|(earlier, _)| *earlier != label),
            "{location}: an earlier entry has the same name; give one a \"name\""
        );
        models.push((label, model));
    }
    Ok(models)
}

fn parse_entry<T>(
    entry: &Value,
    flags: &Provider,
    build: &mut impl FnMut(ModelEntry) -> anyhow::Result<T>,
) -> anyhow::Result<(String, T)> {
    let entry = Fields(entry.as_object().context("it must be an object with a \"model\"")?);
    if let Some(unknown) = entry.unknown(&FIELDS) {
        ensure!(
            !unknown.to_lowercase().contains("key"),
            "\"{unknown}\" is not read. Keep a key in a variable, and name that in \"key_variable\""
        );
        bail!("\"{unknown}\" is not a field; those are {}", FIELDS.join(", "));
    }
    let model = entry.text("model")?.context("\"model\" is missing")?;
    let label = entry.text("name")?.unwrap_or(model);
    let price = entry.object("price")?.map(parse_price).transpose().context("\"price\"")?;
    if let Some(price) = &price {
        price.validate()?;
    }

    let mut provider = flags.clone();
    provider.base_url = entry.text("base_url")?.map(str::to_owned);
    provider.api = entry.text("api")?.map(parse_api).transpose()?;
    provider.key = entry.text("key_variable")?.map_or(Ok(KeySource::ProviderOnly), key_variable)?;
    provider.max_tokens = entry.count("max_tokens", u32::MAX)?.or(flags.max_tokens);
    provider.extra_body = entry.object("extra_body")?.cloned().or(provider.extra_body);
    provider.history_kib = entry.count("history_kib", u16::MAX)?.unwrap_or(flags.history_kib);
    let entry = ModelEntry {
        label,
        name: model,
        provider: &provider,
        price,
        answers: entry.text("answers")?.map(parse_answer_form).transpose()?,
        system_file: entry.text("system")?.map(expand_home),
    };
    Ok((label.to_owned(), build(entry)?))
}

/// The error does not quote `name`, which may be a key that was pasted in the wrong place.
fn key_variable(name: &str) -> anyhow::Result<KeySource> {
    let is_name = name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    ensure!(
        is_name || std::env::var_os(name).is_some(),
        "\"key_variable\" must be the name of a variable, such as MY_API_KEY, and not the key"
    );
    Ok(KeySource::Variable(name.to_owned()))
}

fn parse_price(object: &JsonObject) -> anyhow::Result<Price> {
    let fields = Fields(object);
    if let Some(unknown) = fields.unknown(&PRICE_FIELDS) {
        bail!("\"{unknown}\" is not a field; those are {}", PRICE_FIELDS.join(", "));
    }
    let required = |name| fields.number(name)?.with_context(|| format!("\"{name}\" is missing"));
    Ok(Price {
        input: required("input")?,
        output: required("output")?,
        cached_input: fields.number("cached_input")?,
        cache_write: fields.number("cache_write")?,
    })
}

fn parse_api(name: &str) -> anyhow::Result<Api> {
    let choices = "openai, responses or anthropic";
    Api::from_str(name, true).map_err(|_| invalid("api", choices, &name.into()))
}

fn parse_answer_form(name: &str) -> anyhow::Result<AnswerForm> {
    AnswerForm::from_str(name, true).map_err(|_| invalid("answers", "tools or text", &name.into()))
}

/// Typed access to the fields of an object. A field that is `null` counts as absent.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a JsonObject);

impl<'a> Fields<'a> {
    /// The name of the first field that is not among the `known` ones, shortened for a message.
    fn unknown(self, known: &[&str]) -> Option<String> {
        let name = self.0.keys().find(|name| !known.contains(&name.as_str()))?;
        Some(one_line(name, 40).unwrap_or_default())
    }

    fn get(self, name: &str) -> Option<&'a Value> {
        self.0.get(name).filter(|value| !value.is_null())
    }

    /// Blank text counts as absent. The error does not quote the value, which may hold a secret.
    fn text(self, name: &str) -> anyhow::Result<Option<&'a str>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let text = value.as_str().with_context(|| format!("\"{name}\" must be text, in quotes"))?;
        Ok(Some(text.trim()).filter(|text| !text.is_empty()))
    }

    fn object(self, name: &str) -> anyhow::Result<Option<&'a JsonObject>> {
        let message = || format!("\"{name}\" must be an object, in braces, as in {EXAMPLE}");
        self.get(name).map(|value| value.as_object().with_context(message)).transpose()
    }

    /// A finite number, which may be in quotes.
    fn number(self, name: &str) -> anyhow::Result<Option<f64>> {
        let expected = "a plain number such as 1.25, with no currency sign, unit or comma";
        let parse = |value| as_number(value).ok_or_else(|| invalid(name, expected, value));
        self.get(name).map(parse).transpose()
    }

    /// A whole number from 1 to `max`, which is the largest `T`. It may be written as `2000.0`.
    fn count<T: TryFrom<u64> + Display>(self, name: &str, max: T) -> anyhow::Result<Option<T>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        let whole = as_number(value).filter(|number| *number >= 1.0 && number.fract() == 0.0);
        match whole.and_then(|whole| T::try_from(whole as u64).ok()) {
            Some(count) => Ok(Some(count)),
            None => Err(invalid(name, &format!("a whole number from 1 to {max}"), value)),
        }
    }
}

fn as_number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    number.is_finite().then_some(number)
}

fn invalid(name: &str, expected: &str, actual: &Value) -> anyhow::Error {
    let actual = one_line(&actual.to_string(), 40).unwrap_or_default();
    anyhow!("\"{name}\" must be {expected}, and is {actual}")
}
