//! Choosing the API key that an address is sent.
//!
//! A provider's key goes to that provider, or to the address in the provider's own `…_BASE_URL`
//! variable, and nowhere else. Any other server gets only a key that the user named for it.

use anyhow::{bail, ensure};
use snake_shared::ids::ApiKey;

use super::address::{BaseUrl, is_in_domain};

/// The variable whose key is sent to any address.
const GENERIC_KEY_VARIABLE: &str = "SNAKE_MCP_API_KEY";

/// A hosted provider whose key has a variable of its own.
struct KnownProvider {
    key_variable: &'static str,
    base_url_variable: &'static str,
    /// Whether a hostname is one of the provider's own.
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
    service
        .is_some_and(|name| matches!(name, "dashscope" | "maas") || name.starts_with("dashscope-"))
}

/// Every environment variable that an API key is read from by default.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    KNOWN_PROVIDERS.iter().map(|provider| provider.key_variable).chain([GENERIC_KEY_VARIABLE])
}

pub fn is_known_provider(hostname: &str) -> bool {
    KNOWN_PROVIDERS.iter().any(|provider| (provider.serves)(hostname))
}

/// Where a model's key comes from.
#[derive(Clone, Debug, Default)]
pub enum KeySource {
    /// `SNAKE_MCP_API_KEY` if it is set, and otherwise the key that belongs to the address.
    #[default]
    Any,
    /// Only the key that belongs to the address. In a run with several providers,
    /// `SNAKE_MCP_API_KEY` would be meant for one of them at most.
    ProviderOnly,
    /// Only this variable.
    Variable(String),
    /// This key, which the user has typed for the address.
    Given(ApiKey),
    /// No key, for a model that is described and never asked.
    Unneeded,
}

/// A model's API key. It does not implement `Debug`, so that it cannot reach a log.
pub struct Key {
    /// The key, or `None` if the server is sent none.
    pub secret: Option<String>,
    /// The variable that the key came from, or else where the user should put one.
    pub source: String,
}

impl Key {
    fn checked(secret: String, source: &str) -> anyhow::Result<Self> {
        ensure!(
            secret.bytes().all(|byte| byte.is_ascii_graphic()),
            "{source} holds a space or a character that no key has"
        );
        Ok(Self { secret: Some(secret), source: source.to_owned() })
    }
}

impl KeySource {
    /// Finds the key for `base`. `variable` reads the environment.
    ///
    /// It fails if a known provider or a named variable has no key, or if the key could not be
    /// sent in a header.
    pub(super) fn find(
        &self,
        base: &BaseUrl,
        variable: impl Fn(&str) -> Option<String>,
    ) -> anyhow::Result<Key> {
        let hostname = base.hostname();
        let owner = KNOWN_PROVIDERS.iter().find(|provider| (provider.serves)(hostname));
        let is_redirected_here = |provider: &&KnownProvider| {
            let redirected = variable(provider.base_url_variable).map(|url| BaseUrl::parse(&url));
            matches!(redirected, Some(Ok(url)) if url.canonical() == base.canonical())
        };
        let providers = owner.into_iter().chain(KNOWN_PROVIDERS.iter().filter(is_redirected_here));
        let provider_variables = providers.map(|provider| provider.key_variable);
        let candidates: Vec<_> = match self {
            Self::Any => [GENERIC_KEY_VARIABLE].into_iter().chain(provider_variables).collect(),
            Self::ProviderOnly => provider_variables.collect(),
            Self::Variable(name) => vec![name.as_str()],
            Self::Unneeded => return Ok(Key { secret: None, source: String::new() }),
            Self::Given(key) => {
                return Key::checked(key.as_str().trim().to_owned(), "the key field");
            }
        };
        for name in candidates {
            if let Some(secret) = variable(name) {
                return Key::checked(secret, name);
            }
        }
        let no_key = |source: &str| Ok(Key { secret: None, source: source.to_owned() });
        let missing = match (self, owner) {
            (Self::Variable(name), _) => name,
            (_, Some(owner)) => owner.key_variable,
            (Self::Any, None) => return no_key(GENERIC_KEY_VARIABLE),
            (_, None) => return no_key("\"key_variable\" in the models file"),
        };
        bail!("{hostname} needs a key, and {missing} is not set")
    }
}
