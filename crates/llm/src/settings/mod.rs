//! Which model to use, and where it is.

mod address;
mod api;
pub(super) mod extra_body;
mod keys;

use anyhow::{Context, anyhow, ensure};
use reqwest::Url;
use serde::{Deserialize, Serialize};

pub(super) use self::address::is_in_domain;
use self::{address::BaseUrl, keys::Key};
pub use self::{
    api::Api,
    keys::{KeySource, key_variables},
};
use super::message::JsonObject;

pub const SETUP_HELP: &str = "\
Name a model that can call tools, and put its key in the environment:

  OpenAI     OPENAI_API_KEY     --model NAME
  Anthropic  ANTHROPIC_API_KEY  --model NAME --api anthropic
  DeepSeek   DEEPSEEK_API_KEY   --model NAME --base-url https://api.deepseek.com
  Qwen       DASHSCOPE_API_KEY  --model NAME --base-url https://dashscope.aliyuncs.com/compatible-mode/v1
  Ollama     no key             --model NAME --base-url http://localhost:11434
  Any other  SNAKE_MCP_API_KEY  --model NAME --base-url URL

SNAKE_MCP_MODEL, SNAKE_MCP_BASE_URL and SNAKE_MCP_API stand in for the flags.";

pub const MODEL_VARIABLE: &str = "SNAKE_MCP_MODEL";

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
    /// The most tokens in one reply [default: as many as the provider allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_tokens: Option<u32>,
    /// Fields to add to every request, such as {"temperature":0}; null removes one
    #[arg(long, value_name = "JSON", value_parser = extra_body::parse)]
    pub extra_body: Option<JsonObject>,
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

/// Everything that shapes a model's replies, and no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub api: Api,
    #[serde(rename = "host")]
    pub hostname: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    #[serde(default, skip_serializing_if = "JsonObject::is_empty")]
    pub extra_body: JsonObject,
    pub history_kib: u16,
}

impl Profile {
    /// Rejects settings with which a score would not measure this model.
    pub fn check_for_evaluation(&self) -> anyhow::Result<()> {
        extra_body::check_for_evaluation(&self.extra_body)
    }

    /// Whether requests go without a limit on a reply's tokens, whatever we would set.
    pub fn removes_token_limit(&self) -> bool {
        extra_body::removes_token_limit(&self.extra_body)
    }

    /// Whether the model is at a hosted provider that is known to serve requests in parallel.
    pub fn is_at_known_provider(&self) -> bool {
        keys::is_known_provider(&self.hostname)
    }
}

/// Where requests go, and their key.
pub(super) struct Endpoint {
    /// The same for every way of writing the server's address.
    pub base: Url,
    pub url: Url,
    /// The URL to try if the server has nothing at `url`.
    pub alternative: Option<Url>,
    pub key: Key,
}

impl Endpoint {
    /// A warning, if the key will cross a network unencrypted.
    pub fn warning(&self) -> Option<String> {
        let is_exposed = self.url.scheme() == "http" && !snake_http_client::is_loopback(&self.url);
        (is_exposed && self.key.secret.is_some()).then(|| {
            let address = self.url.origin().ascii_serialization();
            format!("Warning: the key in {} is sent to {address}, unencrypted.", self.key.source)
        })
    }
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl Provider {
    /// Refuses an address for which no model is named.
    pub fn check_without_model(&self) -> anyhow::Result<()> {
        let base = filled(self.base_url.clone());
        ensure!(base.is_none(), "--base-url needs --model as well. {SETUP_HELP}");
        Ok(())
    }

    pub(super) fn resolve(
        &self,
        name: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<(Profile, Endpoint)> {
        let variable = |name: &str| filled(environment(name));
        let extra_body = self.extra_body.clone().unwrap_or_default();
        extra_body::check(&extra_body)?;

        let written = filled(self.base_url.clone());
        let is_anthropic = match &written {
            Some(base) => base.contains("anthropic") || base.ends_with("/messages"),
            None => {
                name.starts_with("claude") && variable(Api::Openai.base_url_variable()).is_none()
            }
        };
        let mut api = self.api.unwrap_or(if is_anthropic { Api::Anthropic } else { Api::Openai });
        let written = written.or_else(|| variable(api.base_url_variable()));
        let base = BaseUrl::parse(written.as_deref().unwrap_or(api.default_base_url()))
            .context("the base URL cannot be used")?;
        if self.api.is_none() && !is_anthropic && suits_responses(&base, &extra_body) {
            api = Api::Responses;
        }

        let key = self.key.find(&base, variable).map_err(|error| match self.key {
            KeySource::Any => anyhow!("{error}. {SETUP_HELP}"),
            _ => error,
        })?;
        let (url, alternative) = base.endpoints(api);
        let profile = Profile {
            name: name.to_owned(),
            api,
            hostname: base.hostname().to_owned(),
            max_tokens: self.max_tokens,
            extra_body,
            history_kib: self.history_kib,
        };
        Ok((profile, Endpoint { base: base.canonical(), url, alternative, key }))
    }
}

fn suits_responses(base: &BaseUrl, extra_body: &JsonObject) -> bool {
    match base.named_api {
        Some(api) => api == Api::Responses,
        None => {
            is_in_domain(base.hostname(), "api.openai.com")
                && !extra_body::needs_chat_completions(extra_body)
        }
    }
}

#[cfg(test)]
mod tests;
