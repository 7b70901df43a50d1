//! The settings that shape a model's replies.

use serde::{Deserialize, Serialize};

use super::{Api, extra_body, keys};
use crate::JsonObject;

/// Everything that shapes a model's replies. Evaluation results store it, so its JSON field names
/// are fixed, and it holds neither the key nor the full address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The model's name at its provider.
    pub name: String,
    pub api: Api,
    #[serde(rename = "host")]
    pub hostname: String,
    /// The user's limit on the tokens of one reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    /// The fields that the user adds to every request.
    #[serde(default, skip_serializing_if = "JsonObject::is_empty")]
    pub extra_body: JsonObject,
    /// How much of a conversation is sent, in KiB.
    pub history_kib: u16,
}

impl Profile {
    /// Checks that a score under these settings would measure this model on the given task.
    ///
    /// # Errors
    ///
    /// Fails if the extra body replaces the model, its instructions or its tools.
    pub fn check_for_evaluation(&self) -> anyhow::Result<()> {
        extra_body::check_for_evaluation(&self.extra_body)
    }

    /// The limit that the user has set on the tokens of one reply, by a flag or in the extra body.
    pub fn token_limit(&self) -> Option<u32> {
        extra_body::token_limit(&self.extra_body).max(self.max_tokens)
    }

    /// Whether the extra body removes the token limit, so that no meter can impose one.
    pub fn removes_token_limit(&self) -> bool {
        extra_body::removes_token_limit(&self.extra_body)
    }

    /// Whether the model is at a hosted provider that is known to serve requests in parallel.
    pub fn is_at_known_provider(&self) -> bool {
        keys::is_known_provider(&self.hostname)
    }

    /// A profile with default settings.
    #[cfg(test)]
    pub(crate) fn example(api: Api) -> Self {
        Self {
            name: "m".into(),
            api,
            hostname: "a.example".into(),
            max_tokens: None,
            extra_body: JsonObject::new(),
            history_kib: 32,
        }
    }
}
