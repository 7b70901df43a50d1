//! Which key an address is sent.
//!
//! A provider's key goes to that provider, or to the address in the provider's own `…_BASE_URL`
//! variable, and nowhere else. Any other server gets only a key that the user named for it.

use anyhow::{bail, ensure};

use super::address::{BaseUrl, is_in_domain};

/// The key for any address.
pub const OWN_KEY: &str = "SNAKE_MCP_API_KEY";

/// A hosted provider whose key has a variable of its own.
struct KnownProvider {
    key_variable: &'static str,
    base_url_variable: &'static str,
    serves: fn(&str) -> bool,
}

const KNOWN_PROVIDERS: [KnownProvider; 6] = [
    KnownProvider {
        key_variable: "OPENAI_API_KEY",
        base_url_variable: "OPENAI_BASE_URL",
        serves: |hostname| is_in_domain(hostname, "api.openai.com"),
    },
    KnownProvider {
        key_variable: "ANTHROPIC_API_KEY",
        base_url_variable: "ANTHROPIC_BASE_URL",
        serves: |hostname| is_in_domain(hostname, "api.anthropic.com"),
    },
    KnownProvider {
        key_variable: "DEEPSEEK_API_KEY",
        base_url_variable: "DEEPSEEK_BASE_URL",
        serves: |hostname| is_in_domain(hostname, "api.deepseek.com"),
    },
    KnownProvider {
        key_variable: "DASHSCOPE_API_KEY",
        base_url_variable: "DASHSCOPE_BASE_URL",
        serves: is_dashscope,
    },
    KnownProvider {
        key_variable: "OPENROUTER_API_KEY",
        base_url_variable: "OPENROUTER_BASE_URL",
        serves: |hostname| is_in_domain(hostname, "openrouter.ai"),
    },
    KnownProvider {
        key_variable: "GEMINI_API_KEY",
        base_url_variable: "GEMINI_BASE_URL",
        serves: |hostname| hostname == "generativelanguage.googleapis.com",
    },
];

/// Anyone can rent a name under `aliyuncs.com`, so only the model service's own names count.
fn is_dashscope(hostname: &str) -> bool {
    let service = hostname.strip_suffix(".aliyuncs.com").and_then(|rest| rest.rsplit('.').next());
    service.is_some_and(|it| it == "dashscope" || it == "maas" || it.starts_with("dashscope-"))
}

/// Every variable that a key is read from.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    KNOWN_PROVIDERS.iter().map(|provider| provider.key_variable).chain([OWN_KEY])
}

pub fn is_known_provider(hostname: &str) -> bool {
    KNOWN_PROVIDERS.iter().any(|provider| (provider.serves)(hostname))
}

/// Which variable a model's key is read from.
#[derive(Clone, Debug, Default)]
pub enum KeySource {
    /// `SNAKE_MCP_API_KEY`, or else the key that belongs to the address.
    #[default]
    Any,
    /// Only the key that belongs to the address. Among several providers, `SNAKE_MCP_API_KEY` would
    /// be meant for one of them at most.
    ProviderOnly,
    Variable(String),
}

/// A model's key. It is not `Debug`, so that it cannot reach a log.
pub struct Key {
    pub secret: Option<String>,
    /// The variable that it came from, or where the user should put one.
    pub source: String,
}

impl KeySource {
    /// Finds the key for `base`. `variable` reads the environment.
    ///
    /// # Errors
    ///
    /// If a known provider or a named variable has no key, or the key could not be a header.
    pub(super) fn find(
        &self,
        base: &BaseUrl,
        variable: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<Key> {
        let hostname = base.hostname();
        let owner = KNOWN_PROVIDERS.iter().find(|provider| (provider.serves)(hostname));
        let is_directed_here = |provider: &&KnownProvider| {
            let directed = variable(provider.base_url_variable).map(|it| BaseUrl::parse(&it));
            matches!(directed, Some(Ok(directed)) if directed.canonical() == base.canonical())
        };
        let providers = owner.into_iter().chain(KNOWN_PROVIDERS.iter().filter(is_directed_here));
        let belonging = Vec::from_iter(providers.map(|provider| provider.key_variable));
        let (candidates, last_resort) = match self {
            Self::Any => ([&[OWN_KEY], &belonging[..]].concat(), OWN_KEY),
            Self::ProviderOnly => (belonging, "\"key_variable\" in the models file"),
            Self::Variable(name) => (vec![name.as_str()], name.as_str()),
        };
        if let Some((name, secret)) = candidates.iter().find_map(|it| Some((*it, variable(it)?))) {
            ensure!(
                secret.bytes().all(|byte| byte.is_ascii_graphic()),
                "{name} holds a space or a character that no key has"
            );
            return Ok(Key { secret: Some(secret), source: name.to_owned() });
        }
        let missing = match (self, owner) {
            (Self::Variable(name), _) => name,
            (_, Some(owner)) => owner.key_variable,
            (_, None) => return Ok(Key { secret: None, source: last_resort.to_owned() }),
        };
        bail!("{hostname} needs a key, and {missing} is not set")
    }
}
