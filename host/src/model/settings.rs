//! Which model to use, and where it is.

use anyhow::{Context, bail, ensure};
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::message::Object;
use crate::http;

pub const HOW_TO_SET: &str = "\
Name a model that can call tools, and put its key in the environment:

  OpenAI     OPENAI_API_KEY     --model NAME
  Anthropic  ANTHROPIC_API_KEY  --model NAME --api anthropic
  DeepSeek   DEEPSEEK_API_KEY   --model NAME --base-url https://api.deepseek.com
  Qwen       DASHSCOPE_API_KEY  --model NAME --base-url https://dashscope.aliyuncs.com/compatible-mode/v1
  Ollama     no key             --model NAME --base-url http://localhost:11434
  Any other  SNAKE_MCP_API_KEY  --model NAME --base-url URL

SNAKE_MCP_MODEL, SNAKE_MCP_BASE_URL and SNAKE_MCP_API stand in for the flags.";

const OWN_KEY: &str = "SNAKE_MCP_API_KEY";
const KEYS_BY_DOMAIN: [(&str, &str); 4] = [
    ("deepseek.com", "DEEPSEEK_API_KEY"),
    ("aliyuncs.com", "DASHSCOPE_API_KEY"),
    ("openrouter.ai", "OPENROUTER_API_KEY"),
    ("googleapis.com", "GEMINI_API_KEY"),
];

/// Fields of Chat Completions that Responses refuses. An `--extra-body` with one means that API.
const CHAT_COMPLETIONS_FIELDS: [&str; 11] = [
    "reasoning_effort",
    "max_tokens",
    "max_completion_tokens",
    "response_format",
    "verbosity",
    "seed",
    "stop",
    "n",
    "frequency_penalty",
    "presence_penalty",
    "logit_bias",
];

/// Every variable that a key is read from.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    [OWN_KEY, Api::Openai.key_variable(), Api::Anthropic.key_variable()]
        .into_iter()
        .chain(KEYS_BY_DOMAIN.map(|(_, variable)| variable))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// Chat Completions, which most providers and local servers speak
    Openai,
    /// OpenAI's Responses, which its current models need for tools
    Responses,
    /// Anthropic's Messages
    Anthropic,
}

impl Api {
    fn key_variable(self) -> &'static str {
        match self {
            Self::Openai | Self::Responses => "OPENAI_API_KEY",
            Self::Anthropic => "ANTHROPIC_API_KEY",
        }
    }

    /// The variable that names a base URL, and the URL without it.
    fn base(self) -> (&'static str, &'static str) {
        match self {
            Self::Openai | Self::Responses => ("OPENAI_BASE_URL", "https://api.openai.com"),
            Self::Anthropic => ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
        }
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// The model's name at its provider
    #[arg(long, env = "SNAKE_MCP_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// The provider's address [default: OpenAI's or Anthropic's]
    #[arg(long, env = "SNAKE_MCP_BASE_URL", hide_env_values = true, value_name = "URL")]
    base_url: Option<String>,
    /// The API that the provider speaks [default: responses at OpenAI, anthropic at Anthropic, otherwise openai]
    #[arg(long, env = "SNAKE_MCP_API", ignore_case = true)]
    api: Option<Api>,
    /// The most tokens in one reply [default: the provider's; 8192 for anthropic]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// Fields to add to every request, such as {"temperature":0}; null removes one
    #[arg(long, value_name = "JSON", value_parser = parse_object)]
    extra_body: Option<Object>,
    /// How much of the conversation is sent, in KiB; older steps are dropped
    #[arg(long, value_name = "KIB", default_value_t = 32)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    history_kib: u16,
    /// How often a failed request is tried again
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub(super) retries: u8,
    /// How long the provider may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) timeout: u32,
    #[command(flatten)]
    _end: EndOfHeading,
}

/// Keeps the flags that a command adds after these from falling under their heading.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = None)]
struct EndOfHeading {}

fn parse_object(text: &str) -> Result<Object, String> {
    serde_json::from_str(text).map_err(|error| format!("it must be a JSON object: {error}"))
}

/// Everything that shapes a model's replies, and no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub api: Api,
    #[serde(rename = "host")]
    pub hostname: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra_body: Object,
    pub history_kib: u16,
}

/// Where requests go, and their key. It is not `Debug`, so that the key cannot reach a log.
pub(super) struct Endpoint {
    pub url: Url,
    pub key: Option<String>,
    /// The variable that the key came from, or should come from.
    pub key_variable: &'static str,
    pub warning: Option<String>,
}

impl ModelOptions {
    /// Chooses the API, unless the user has.
    pub fn default_to(&mut self, api: Api) {
        self.api.get_or_insert(api);
    }

    /// `None` if no model is named.
    pub(super) fn resolve(
        &self,
        environment: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<Option<(Profile, Endpoint)>> {
        let filled = |text: Option<String>| {
            text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
        };
        let variable = |name: &str| filled(environment(name));
        let base = filled(self.base_url.clone());
        let Some(name) = filled(self.model.clone()) else {
            ensure!(base.is_none(), "--base-url needs --model as well. {HOW_TO_SET}");
            return Ok(None);
        };
        let is_anthropic = match &base {
            Some(base) => base.contains("anthropic") || base.ends_with("/messages"),
            None => name.starts_with("claude") && variable(Api::Openai.base().0).is_none(),
        };
        let api = self.api.unwrap_or(if is_anthropic { Api::Anthropic } else { Api::Openai });
        let base = base.or_else(|| variable(api.base().0));
        let url = http::parse_url(base.as_deref().unwrap_or(api.base().1))
            .context("the base URL cannot be used")?;
        let is_responses = self.api.is_none() && !is_anthropic && self.suits_responses(&url);
        let api = if is_responses { Api::Responses } else { api };
        let url = endpoint_url(url, api);
        let hostname = url.host_str().unwrap_or_default().to_owned();

        // A provider with a variable of its own is never sent another provider's key unasked.
        let by_domain = KEYS_BY_DOMAIN.iter().find(|(domain, _)| is_in_domain(&hostname, domain));
        let usual = by_domain.map_or(api.key_variable(), |(_, variable)| variable);
        let paired = (variable(api.base().0) == base).then_some(api.key_variable());
        let found = [Some(OWN_KEY), Some(usual), paired]
            .into_iter()
            .flatten()
            .find_map(|name| Some((name, variable(name)?)));
        let (key_variable, key) = found.map_or((usual, None), |(name, key)| (name, Some(key)));
        match &key {
            None if base.is_none() || by_domain.is_some() => {
                bail!("{hostname} needs a key, and {usual} is not set. {HOW_TO_SET}")
            }
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                bail!("{key_variable} holds a space or a character that no key has")
            }
            _ => {}
        }
        let is_borrowed = key_variable == api.key_variable()
            && paired.is_none()
            && !api.base().1.ends_with(&format!("//{hostname}"));
        let warning = key.as_ref().and_then(|_| key_warning(key_variable, &url, is_borrowed));
        let profile = Profile {
            name,
            api,
            hostname,
            max_tokens: self.max_tokens,
            extra_body: self.extra_body.clone().unwrap_or_default(),
            history_kib: self.history_kib,
        };
        Ok(Some((profile, Endpoint { url, key, key_variable, warning })))
    }

    fn suits_responses(&self, base: &Url) -> bool {
        let path = base.path().trim_end_matches('/');
        let mut extra = self.extra_body.iter().flatten().filter(|(_, value)| !value.is_null());
        path.ends_with("/responses")
            || (is_in_domain(base.host_str().unwrap_or_default(), "api.openai.com")
                && !path.ends_with("/chat/completions")
                && !extra.any(|(field, _)| CHAT_COMPLETIONS_FIELDS.contains(&field.as_str())))
    }
}

/// `is_borrowed` if the key is that of a provider other than the one at `url`.
fn key_warning(variable: &str, url: &Url, is_borrowed: bool) -> Option<String> {
    let is_plain = url.scheme() == "http";
    ((is_borrowed || is_plain) && !http::is_loopback(url)).then(|| {
        let address = url.origin().ascii_serialization();
        let how = if is_plain { ", unencrypted" } else { "" };
        let advice = match is_borrowed {
            true => format!(" If it is not meant for that address, unset it or set {OWN_KEY}."),
            false => String::new(),
        };
        format!("Warning: the key in {variable} is sent to {address}{how}.{advice}")
    })
}

pub(super) fn is_in_domain(hostname: &str, domain: &str) -> bool {
    hostname.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Providers give their address with `/v1`, without it, or as the whole endpoint.
fn endpoint_url(mut url: Url, api: Api) -> Url {
    let path = url.path().trim_end_matches('/');
    let rest = match api {
        Api::Openai if path.ends_with("/chat/completions") => "",
        Api::Openai if path.is_empty() => "/v1/chat/completions",
        Api::Openai => "/chat/completions",
        Api::Responses if path.ends_with("/responses") => "",
        Api::Responses if path.is_empty() => "/v1/responses",
        Api::Responses => "/responses",
        Api::Anthropic if path.ends_with("/messages") => "",
        Api::Anthropic if path.ends_with("/v1") => "/messages",
        Api::Anthropic => "/v1/messages",
    };
    url.set_path(&format!("{path}{rest}"));
    url
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    fn resolve(flags: &str, variables: &[(&str, &str)]) -> anyhow::Result<Endpoint> {
        let command = ModelOptions::augment_args(Command::new("").no_binary_name(true))
            .mut_args(|argument| argument.env(None));
        let options = ModelOptions::from_arg_matches(&command.get_matches_from(flags.split(' ')))?;
        let environment =
            |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned());
        Ok(options.resolve(environment)?.expect("a model is named").1)
    }

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let cases = [
            ("localhost:11434", Api::Openai, "http://localhost:11434/v1/chat/completions"),
            ("a.example/v1/", Api::Openai, "https://a.example/v1/chat/completions"),
            ("https://a.example/v4?v=1", Api::Openai, "https://a.example/v4/chat/completions?v=1"),
            ("http://a.example/chat/completions", Api::Openai, "http://a.example/chat/completions"),
            ("https://a.example/v1", Api::Anthropic, "https://a.example/v1/messages"),
            ("https://a.example/x", Api::Anthropic, "https://a.example/x/v1/messages"),
        ];
        for (typed, api, url) in cases {
            assert_eq!(endpoint_url(http::parse_url(typed).unwrap(), api).as_str(), url);
        }
        assert!(http::parse_url("ftp://a.example").is_err());
    }

    #[test]
    fn openai_itself_is_asked_by_responses_unless_the_flags_mean_the_older_api() {
        let cases = [
            ("", "/v1/responses"),
            (" --base-url https://api.openai.com/v1", "/v1/responses"),
            (r#" --extra-body {"reasoning":{"effort":"low"}}"#, "/v1/responses"),
            (" --base-url a.example/v2/responses", "/v2/responses"),
            (" --base-url a.example --api responses", "/v1/responses"),
            (" --base-url a.example", "/v1/chat/completions"),
            (" --api openai", "/v1/chat/completions"),
            (" --base-url api.openai.com/v1/chat/completions", "/v1/chat/completions"),
            (r#" --extra-body {"reasoning_effort":"low"}"#, "/v1/chat/completions"),
        ];
        for (flags, path) in cases {
            let endpoint = resolve(&format!("--model m{flags}"), &[("OPENAI_API_KEY", "o")]);
            assert_eq!(endpoint.unwrap().url.path(), path, "{flags}");
        }
    }

    #[test]
    fn a_key_that_goes_to_a_stranger_or_in_the_clear_is_announced() {
        let cases = [
            ("OPENAI_API_KEY", "http://a.example:81", Some("http://a.example:81, unencrypted. If")),
            ("OPENAI_API_KEY", "https://a.example", Some("https://a.example. If")),
            ("SNAKE_MCP_API_KEY", "http://a.example", Some("http://a.example, unencrypted.")),
            ("SNAKE_MCP_API_KEY", "https://a.example", None),
            ("OPENAI_API_KEY", "https://api.openai.com/v1", None),
            ("OPENAI_API_KEY", "localhost:11434", None),
        ];
        for (variable, address, expected) in cases {
            let endpoint = resolve(&format!("--model m --base-url {address}"), &[(variable, "k")]);
            let warning = endpoint.unwrap().warning;
            assert_eq!(warning.is_some(), expected.is_some(), "{variable} {address}");
            assert!(warning.unwrap_or_default().contains(expected.unwrap_or_default()));
        }
    }

    #[test]
    fn each_provider_gets_its_own_key() {
        let all =
            [("OPENAI_API_KEY", "o"), ("ANTHROPIC_API_KEY", "a"), ("DEEPSEEK_API_KEY", "d\n")];
        let key = |flags| resolve(flags, &all).unwrap().key.unwrap();
        assert_eq!(key("--model gpt"), "o");
        assert_eq!(key("--model claude-x"), "a");
        assert_eq!(key("--model m --base-url api.deepseek.com"), "d");

        let deepseek = "--model m --base-url api.deepseek.com";
        let error = resolve(deepseek, &all[..1]).err().unwrap().to_string();
        assert!(error.contains("DEEPSEEK_API_KEY is not set"), "{error}");
        let paired = [all[0], ("OPENAI_BASE_URL", "https://api.deepseek.com")];
        assert_eq!(resolve("--model m", &paired).unwrap().key.unwrap(), "o");
    }

    #[test]
    fn only_a_hosted_provider_needs_a_key() {
        assert!(resolve("--model gpt", &[]).is_err());
        assert!(resolve("--model m --base-url localhost:1", &[]).unwrap().key.is_none());
    }
}
