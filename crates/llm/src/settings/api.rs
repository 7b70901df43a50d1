//! The APIs that a provider may speak.

use serde::{Deserialize, Serialize};

/// The API in which a provider is asked.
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
    pub(super) const ALL: [Self; 3] = [Self::Openai, Self::Responses, Self::Anthropic];

    /// The path of the API's endpoint, after the version.
    pub(super) fn endpoint(self) -> &'static str {
        match self {
            Self::Openai => "/chat/completions",
            Self::Responses => "/responses",
            Self::Anthropic => "/messages",
        }
    }

    /// The variable that gives a base URL when `--base-url` does not.
    pub(super) fn base_url_variable(self) -> &'static str {
        match self {
            Self::Openai | Self::Responses => "OPENAI_BASE_URL",
            Self::Anthropic => "ANTHROPIC_BASE_URL",
        }
    }

    pub(super) fn default_base_url(self) -> &'static str {
        match self {
            Self::Openai | Self::Responses => "https://api.openai.com",
            Self::Anthropic => "https://api.anthropic.com",
        }
    }
}
