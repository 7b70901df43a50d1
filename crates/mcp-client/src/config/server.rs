//! From one server's fields to its settings.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, bail};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use snake_system::path::expand_home;

use super::{
    env_file,
    fields::Fields,
    settings::{Address, DEFAULT_TIMEOUT, Settings},
};
use snake_system::settings_file::read_text;

/// `None` if the server is switched off.
pub fn settings(fields: &Fields) -> anyhow::Result<Option<Settings>> {
    if fields.flag(&["disabled"])? == Some(true)
        || fields.flag(&["enabled", "isActive"])? == Some(false)
    {
        return Ok(None);
    }
    let kind = fields.text(&["type", "transport", "transportType"])?.unwrap_or_default();
    let kind = kind.to_lowercase();
    let url = fields.text(&["url", "httpUrl", "serverUrl", "baseUrl"])?;
    // OpenCode lists the arguments after the program.
    let words = match fields.get(&["command"]) {
        Some((_, words)) if words.is_array() => fields.list(&["command"])?.unwrap_or_default(),
        _ => fields.text(&["command"])?.into_iter().collect(),
    };
    let command = Some(words).filter(|words| !words.is_empty());
    let (address, secrets) = match (command, url) {
        (Some(command), None) => program(fields, command)?,
        (Some(command), Some(_)) if kind == "stdio" => program(fields, command)?,
        (Some(_), Some(_)) if kind.is_empty() => {
            bail!("it has both a \"command\" and a \"url\", and no \"type\" to choose one")
        }
        (_, Some(url)) => web(fields, &url, &kind)?,
        (None, None) => bail!("it has neither a \"command\" nor a \"url\""),
    };
    let tools =
        fields.filter(&["includeTools", "enabledTools"], &["excludeTools", "disabledTools"])?;
    Ok(Some(Settings { address, timeout: timeout(fields)?, tools, secrets }))
}

/// `words` are the program and any arguments that came with it.
fn program(fields: &Fields, mut words: Vec<String>) -> anyhow::Result<(Address, Vec<String>)> {
    words.extend(fields.words_after(&words, &["args"])?.unwrap_or_default());
    let mut command = words.remove(0);
    let mut args = words;
    for arg in args.iter_mut().filter(|arg| arg.starts_with("~/") || arg.starts_with("~\\")) {
        *arg = expand_home(&arg).display().to_string();
    }
    let mut env = BTreeMap::new();
    if let Some(file) = fields.text(&["envFile"])? {
        let path = fields.variables.workspace.join(expand_home(file));
        let read = read_text(&path).and_then(|text| env_file::parse(&text));
        env = read.with_context(|| format!("its \"envFile\" {} cannot be used", path.display()))?;
    }
    env.extend(fields.table(&["env", "environment"])?);
    let is_secret = |name: &str| {
        let name = name.to_uppercase();
        ["KEY", "TOKEN", "SECRET", "PASS"].iter().any(|word| name.contains(word))
    };
    let secrets = env.iter().filter(|(name, _)| is_secret(name)).map(|(_, v)| v.clone()).collect();
    let mut cwd = fields.text(&["cwd"])?.map(expand_home);
    if fields.variables.is_project {
        let project = &fields.variables.workspace;
        let folder = cwd.map_or(project.clone(), |cwd| project.join(cwd));
        // Platforms disagree on whether a relative program is found before or after the move.
        if expand_home(&command).is_relative() && command.contains(std::path::is_separator) {
            command = folder.join(command).display().to_string();
        }
        cwd = Some(folder);
    }
    Ok((Address::Program { command, args, env, cwd }, secrets))
}

fn web(fields: &Fields, url: &str, kind: &str) -> anyhow::Result<(Address, Vec<String>)> {
    let url = snake_http_client::parse_url(url).context("its \"url\" cannot be used")?;
    let key = fields.text(&["apiKey", "bearerToken"])?.map(|key| {
        let key = key.strip_prefix("Bearer ").unwrap_or(&key);
        (AUTHORIZATION.to_string(), format!("Bearer {key}"))
    });
    let mut secrets: Vec<_> = url.query_pairs().map(|(_, value)| value.into_owned()).collect();
    secrets.extend(url.password().map(str::to_owned));
    let mut headers = HeaderMap::new();
    for (name, value) in key.into_iter().chain(fields.table(&["headers"])?) {
        let fault = || format!("the header \"{name}\" has a character that HTTP cannot carry");
        let mut header = HeaderValue::try_from(value.trim()).with_context(fault)?;
        header.set_sensitive(true);
        headers.insert(HeaderName::try_from(&name).with_context(fault)?, header);
        secrets.extend(value.split_whitespace().next_back().map(str::to_owned));
    }
    let is_sse = kind == "sse" || (kind.is_empty() && url.path().ends_with("/sse"));
    Ok((Address::Web { url, headers, is_sse }, secrets))
}

fn timeout(fields: &Fields) -> anyhow::Result<Duration> {
    let Some(text) = fields.text(&["timeout"])? else { return Ok(DEFAULT_TIMEOUT) };
    let timeout = match text.parse::<f64>() {
        Ok(number) if is_in_seconds(number) => Duration::try_from_secs_f64(number).ok(),
        Ok(number) => Duration::try_from_secs_f64(number / 1000.0).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    timeout.filter(|timeout| !timeout.is_zero()).with_context(|| {
        format!("\"timeout\" must be a time above zero, such as 60 or \"2m\", not {text}")
    })
}

/// Applications count in seconds, up to an hour, or in milliseconds. People write numbers
/// that are round in their unit: 1800 is 30 minutes, and 2000 is 2 seconds.
fn is_in_seconds(number: f64) -> bool {
    number < 1000.0 || (number <= 3600.0 && number % 500.0 != 0.0)
}
