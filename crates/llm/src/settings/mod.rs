//! Resolving flags and environment variables into a model's profile and endpoint.

mod address;
mod api;
mod endpoint;
pub(crate) mod extra_body;
mod keys;
mod profile;

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};

use self::address::BaseUrl;
pub(crate) use self::{address::is_in_domain, endpoint::Endpoint, keys::Key};
pub use self::{
    api::Api,
    keys::{KeySource, key_variables},
    profile::Profile,
};
use crate::JsonObject;

/// The help text for a user who has not set up a model.
pub const SETUP_HELP: &str = "\
Name a model that can call tools, and put its key in the environment:

  OpenAI     OPENAI_API_KEY     --model NAME
  Anthropic  ANTHROPIC_API_KEY  --model NAME --api anthropic
  DeepSeek   DEEPSEEK_API_KEY   --model NAME --base-url https://api.deepseek.com
  Qwen       DASHSCOPE_API_KEY  --model NAME --base-url https://dashscope.aliyuncs.com/compatible-mode/v1
  Ollama     no key             --model NAME --base-url http://localhost:11434
  Any other  SNAKE_MCP_API_KEY  --model NAME --base-url URL

SNAKE_MCP_MODEL, SNAKE_MCP_BASE_URL and SNAKE_MCP_API stand in for the flags.";

/// The environment variable that stands in for `--model`.
pub const MODEL_VARIABLE: &str = "SNAKE_MCP_MODEL";

const DEFAULT_HISTORY_KIB: u16 = 32;
const DEFAULT_RETRIES: u8 = 5;
const DEFAULT_TIMEOUT_S: u32 = 600;

/// The command-line flags that say where a model is and how it is asked.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Model", about = None, long_about = None)]
pub struct Provider {
    /// The provider's address [default: OpenAI's or Anthropic's]
    #[arg(long, env = "SNAKE_MCP_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// The API that the provider speaks [default: responses at OpenAI, anthropic at Anthropic,
    /// otherwise openai]
    #[arg(long, env = "SNAKE_MCP_API", ignore_case = true)]
    pub api: Option<Api>,
    /// The most tokens in one reply [default: as many as the provider allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_tokens: Option<u32>,
    /// Fields to add to every request, such as {"temperature":0}; null removes one
    #[arg(long, value_name = "JSON", value_parser = extra_body::parse)]
    pub extra_body: Option<JsonObject>,
    /// How much of the conversation is sent, in KiB; older steps are dropped
    #[arg(long, value_name = "KIB", default_value_t = DEFAULT_HISTORY_KIB)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    pub history_kib: u16,
    /// How often a failed request is tried again
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RETRIES)]
    pub retries: u8,
    /// How long the provider may stay silent [default: 600]
    #[arg(long, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    #[arg(skip)]
    pub key: KeySource,
    #[command(flatten)]
    _end: EndOfHeading,
}

/// Keeps the flags that a command adds after these from falling under their heading.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = None)]
struct EndOfHeading {}

impl Default for Provider {
    fn default() -> Self {
        Self {
            base_url: None,
            api: None,
            max_tokens: None,
            extra_body: None,
            history_kib: DEFAULT_HISTORY_KIB,
            retries: DEFAULT_RETRIES,
            timeout: None,
            key: KeySource::default(),
            _end: EndOfHeading {},
        }
    }
}

impl Provider {
    /// Whether `--timeout` was given.
    pub fn has_timeout(&self) -> bool {
        self.timeout.is_some()
    }

    pub(crate) fn read_timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.unwrap_or(DEFAULT_TIMEOUT_S).into())
    }

    /// Checks the flags of a run in which no model is named.
    ///
    /// # Errors
    ///
    /// Fails if a base URL is set, since the user then meant to name a model.
    pub fn check_without_model(&self) -> anyhow::Result<()> {
        let base_url = non_blank(self.base_url.clone());
        ensure!(base_url.is_none(), "--base-url needs --model as well. {SETUP_HELP}");
        Ok(())
    }

    /// Chooses the API, the URL and the key for the model `name`.
    pub(crate) fn resolve(
        &self,
        name: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<(Profile, Endpoint)> {
        let variable = |name: &str| non_blank(environment(name));
        let extra_body = self.extra_body.clone().unwrap_or_default();
        extra_body::check(&extra_body)?;

        let base_url = non_blank(self.base_url.clone());
        let is_anthropic = match &base_url {
            Some(url) => url.contains("anthropic") || url.ends_with("/messages"),
            None => {
                name.starts_with("claude") && variable(Api::Openai.base_url_variable()).is_none()
            }
        };
        let mut api = self.api.unwrap_or(if is_anthropic { Api::Anthropic } else { Api::Openai });
        let base_url = base_url.or_else(|| variable(api.base_url_variable()));
        let base = BaseUrl::parse(base_url.as_deref().unwrap_or(api.default_base_url()))
            .context("the base URL cannot be used")?;
        if self.api.is_none() && !is_anthropic && suits_responses(&base, &extra_body) {
            api = Api::Responses;
        }

        let key = self.key.find(&base, variable).map_err(|error| match self.key {
            KeySource::Any => anyhow!("{error}. {SETUP_HELP}"),
            _ => error,
        })?;
        let (url, fallback_url) = base.endpoints(api);
        let profile = Profile {
            name: name.to_owned(),
            api,
            hostname: base.hostname().to_owned(),
            max_tokens: self.max_tokens,
            extra_body,
            history_kib: self.history_kib,
        };
        Ok((profile, Endpoint { base: base.canonical(), url, fallback_url, key }))
    }
}

/// Whether to use Responses instead of Chat Completions when `--api` is not given.
fn suits_responses(base: &BaseUrl, extra_body: &JsonObject) -> bool {
    match base.named_api {
        Some(api) => api == Api::Responses,
        None => {
            is_in_domain(base.hostname(), "api.openai.com")
                && !extra_body::needs_chat_completions(extra_body)
        }
    }
}

/// `text` trimmed, or `None` if it is blank.
fn non_blank(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests;
