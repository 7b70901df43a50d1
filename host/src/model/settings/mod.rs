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

pub const MODEL_VARIABLE: &str = "SNAKE_MCP_MODEL";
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

/// Which variable a model's key is read from.
#[derive(Clone, Debug, Default)]
pub enum KeySource {
    /// `SNAKE_MCP_API_KEY`, or else the usual one for its address or its API.
    #[default]
    Any,
    /// The usual one of a known provider, and otherwise none. Among several providers, any other
    /// key would be meant for one of the rest.
    ProviderOnly,
    Variable(String),
}

/// Where a model is, and how it is asked.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Model", about = None, long_about = None)]
pub struct Provider {
    /// The provider's address [default: OpenAI's or Anthropic's]
    #[arg(long, env = "SNAKE_MCP_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// The API that the provider speaks [default: responses at OpenAI, anthropic at Anthropic, otherwise openai]
    #[arg(long, env = "SNAKE_MCP_API", ignore_case = true)]
    pub api: Option<Api>,
    /// The most tokens in one reply [default: the provider's; 8192 for anthropic]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_tokens: Option<u32>,
    /// Fields to add to every request, such as {"temperature":0}; null removes one
    #[arg(long, value_name = "JSON", value_parser = parse_object)]
    pub extra_body: Option<Object>,
    /// How much of the conversation is sent, in KiB; older steps are dropped
    #[arg(long, value_name = "KIB", default_value_t = 32)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    pub history_kib: u16,
    /// How often a failed request is tried again
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub(super) retries: u8,
    /// How long the provider may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) timeout: u32,
    #[arg(skip)]
    pub key: KeySource,
    #[command(flatten)]
    _end: EndOfHeading,
}

/// Keeps the flags that a command adds after these from falling under their heading.
#[derive(Clone, Debug, clap::Args)]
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
    pub key_variable: String,
    pub warning: Option<String>,
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl Provider {
    /// Refuses an address for which no model is named.
    pub fn check_without_model(&self) -> anyhow::Result<()> {
        let base = filled(self.base_url.clone());
        ensure!(base.is_none(), "--base-url needs --model as well. {HOW_TO_SET}");
        Ok(())
    }

    pub(super) fn resolve(
        &self,
        name: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<(Profile, Endpoint)> {
        let variable = |name: &str| filled(environment(name));
        let base = filled(self.base_url.clone());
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
        let endpoint = self.endpoint(endpoint_url(url, api), api, base, variable)?;
        let profile = Profile {
            name: name.to_owned(),
            api,
            hostname: endpoint.url.host_str().unwrap_or_default().to_owned(),
            max_tokens: self.max_tokens,
            extra_body: self.extra_body.clone().unwrap_or_default(),
            history_kib: self.history_kib,
        };
        Ok((profile, endpoint))
    }

    /// Finds the key for `url`. `base` is the address as the user gave it, if they did.
    fn endpoint(
        &self,
        url: Url,
        api: Api,
        base: Option<String>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<Endpoint> {
        let hostname = url.host_str().unwrap_or_default();
        // A provider with a variable of its own is never sent another provider's key unasked.
        let by_domain = KEYS_BY_DOMAIN.iter().find(|(domain, _)| is_in_domain(hostname, domain));
        let usual = by_domain.map_or(api.key_variable(), |(_, variable)| variable);
        let paired = (variable(api.base().0) == base).then_some(api.key_variable());
        let is_maker = api.base().1.ends_with(&format!("//{hostname}"));
        let is_hosted = base.is_none() || by_domain.is_some();
        let (sources, wanted, is_needed) = match &self.key {
            KeySource::Any => ([Some(OWN_KEY), Some(usual), paired], usual, is_hosted),
            KeySource::ProviderOnly if is_hosted || is_maker || paired.is_some() => {
                ([Some(usual), paired, None], usual, is_hosted || is_maker)
            }
            KeySource::ProviderOnly => ([None; 3], "\"key_variable\" in the models file", false),
            KeySource::Variable(name) => ([Some(&**name), None, None], &**name, true),
        };
        let found = sources.into_iter().flatten().find_map(|name| Some((name, variable(name)?)));
        let (key_variable, key) = found.map_or((wanted, None), |(name, key)| (name, Some(key)));
        match (&key, &self.key) {
            (None, KeySource::Any) if is_needed => {
                bail!("{hostname} needs a key, and {wanted} is not set. {HOW_TO_SET}")
            }
            (None, _) if is_needed => bail!("{hostname} needs a key, and {wanted} is not set"),
            (Some(key), _) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                bail!("{key_variable} holds a space or a character that no key has")
            }
            _ => {}
        }
        let is_borrowed = matches!(self.key, KeySource::Any)
            && key_variable == api.key_variable()
            && paired.is_none()
            && !is_maker;
        let warning = key.as_ref().and_then(|_| key_warning(key_variable, &url, is_borrowed));
        Ok(Endpoint { key_variable: key_variable.to_owned(), url, key, warning })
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
mod tests;
