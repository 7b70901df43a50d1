//! Turning one server's fields into its settings.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, bail};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use snake_system::{path::expand_home, settings_file};

use super::{
    Address, DEFAULT_TIMEOUT, HttpServer, ServerSettings, StdioServer, env_file, fields::Fields,
};

/// An environment variable whose name contains one of these is treated as a secret.
const SECRET_NAME_PARTS: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASS"];

/// Reads a server's settings, or returns `None` if the server is disabled.
pub fn read(fields: &Fields) -> anyhow::Result<Option<ServerSettings>> {
    if fields.flag(&["disabled"])? == Some(true)
        || fields.flag(&["enabled", "isActive"])? == Some(false)
    {
        return Ok(None);
    }
    let transport = fields.text(&["type", "transport", "transportType"])?.unwrap_or_default();
    let transport = transport.to_lowercase();
    let url = fields.text(&["url", "httpUrl", "serverUrl", "baseUrl"])?;
    // OpenCode's `command` is a list of the program and its arguments.
    let command = match fields.get(&["command"]) {
        Some((_, value)) if value.is_array() => fields.list(&["command"])?.unwrap_or_default(),
        _ => fields.text(&["command"])?.into_iter().collect(),
    };
    let has_command = !command.is_empty();
    let mut secrets = Vec::new();
    let address = match url {
        None if !has_command => bail!("it has neither a \"command\" nor a \"url\""),
        Some(_) if has_command && transport.is_empty() => {
            bail!("it has both a \"command\" and a \"url\", and no \"type\" to choose one")
        }
        Some(url) if !has_command || transport != "stdio" => {
            Address::Http(read_http(fields, &url, &transport, &mut secrets)?)
        }
        _ => Address::Stdio(read_stdio(fields, command, &mut secrets)?),
    };
    let tools = fields
        .name_filter(&["includeTools", "enabledTools"], &["excludeTools", "disabledTools"])?;
    Ok(Some(ServerSettings { address, timeout: read_timeout(fields)?, tools, secrets }))
}

/// `words` holds the program, and any arguments that were listed with it.
fn read_stdio(
    fields: &Fields,
    mut words: Vec<String>,
    secrets: &mut Vec<String>,
) -> anyhow::Result<StdioServer> {
    words.extend(fields.arguments_after(&words, &["args"])?.unwrap_or_default());
    let mut command = words.remove(0);
    let mut args = words;
    for arg in args.iter_mut().filter(|arg| arg.starts_with("~/") || arg.starts_with("~\\")) {
        *arg = expand_home(&arg).display().to_string();
    }

    let env = read_env(fields)?;
    for (name, value) in &env {
        if SECRET_NAME_PARTS.iter().any(|part| name.to_uppercase().contains(part)) {
            secrets.push(value.clone());
        }
    }

    let mut cwd = fields.text(&["cwd"])?.map(expand_home);
    if fields.variables.is_project_file {
        let project = &fields.variables.workspace;
        let folder = cwd.map_or(project.clone(), |cwd| project.join(cwd));
        // Platforms disagree on whether a relative program is resolved before or after the change
        // of directory, so its path is made absolute.
        if expand_home(&command).is_relative() && command.contains(std::path::is_separator) {
            command = folder.join(command).display().to_string();
        }
        cwd = Some(folder);
    }
    Ok(StdioServer { command, args, env, cwd })
}

/// The variables of `envFile`, overridden by those of `env`.
fn read_env(fields: &Fields) -> anyhow::Result<BTreeMap<String, String>> {
    let mut env = BTreeMap::new();
    if let Some(file) = fields.text(&["envFile"])? {
        let path = fields.variables.workspace.join(expand_home(file));
        env = settings_file::read_text(&path)
            .and_then(|text| env_file::parse(&text))
            .with_context(|| format!("its \"envFile\" {} cannot be used", path.display()))?;
    }
    env.extend(fields.table(&["env", "environment"])?);
    Ok(env)
}

fn read_http(
    fields: &Fields,
    url: &str,
    transport: &str,
    secrets: &mut Vec<String>,
) -> anyhow::Result<HttpServer> {
    let url = snake_http_client::parse_url(url).context("its \"url\" cannot be used")?;
    secrets.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
    secrets.extend(url.password().map(str::to_owned));

    let authorization = fields.text(&["apiKey", "bearerToken"])?.map(|key| {
        let key = key.strip_prefix("Bearer ").unwrap_or(&key);
        (AUTHORIZATION.to_string(), format!("Bearer {key}"))
    });
    let mut headers = HeaderMap::new();
    for (name, value) in authorization.into_iter().chain(fields.table(&["headers"])?) {
        let invalid = || format!("the header \"{name}\" has a character that HTTP cannot carry");
        let mut header = HeaderValue::try_from(value.trim()).with_context(invalid)?;
        header.set_sensitive(true);
        headers.insert(HeaderName::try_from(&name).with_context(invalid)?, header);
        // The last word is the credential, after any scheme such as `Bearer`.
        secrets.extend(value.split_whitespace().next_back().map(str::to_owned));
    }
    let prefers_sse = transport == "sse" || (transport.is_empty() && url.path().ends_with("/sse"));
    Ok(HttpServer { url, headers, prefers_sse })
}

fn read_timeout(fields: &Fields) -> anyhow::Result<Duration> {
    let Some(text) = fields.text(&["timeout"])? else { return Ok(DEFAULT_TIMEOUT) };
    let timeout = match text.parse::<f64>() {
        Ok(number) if is_in_seconds(number) => Duration::try_from_secs_f64(number).ok(),
        Ok(milliseconds) => Duration::try_from_secs_f64(milliseconds / 1000.0).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    timeout.filter(|timeout| !timeout.is_zero()).with_context(|| {
        format!("\"timeout\" must be a time above zero, such as 60 or \"2m\", not {text}")
    })
}

/// Some applications count in seconds, up to an hour, and others in milliseconds. People write
/// numbers that are round in their unit, so 1800 is 30 minutes and 2000 is 2 seconds.
fn is_in_seconds(number: f64) -> bool {
    number < 1000.0 || (number <= 3600.0 && number % 500.0 != 0.0)
}
