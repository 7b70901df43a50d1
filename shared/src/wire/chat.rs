//! A conversation with a model in the page's Ask panel.

use serde::{Deserialize, Serialize};

use crate::ids::ApiKey;

/// The limit on a message to a model.
pub const MAX_QUESTION_CHARS: usize = 2000;

/// The models that a socket may ask.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelOffer {
    /// The first is the default.
    pub models: Vec<String>,
    /// Whether the socket may send `set_model`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub can_set_model: bool,
    /// Whether the relay has models that it would offer to this player if it had a budget.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_budget: bool,
}

/// A model that the operator names in the page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelSettings {
    pub base_url: String,
    pub model: String,
    /// Without one, the relay uses a key that it already has for that address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<ApiKey>,
}

/// A conversation's status, and those of its entries that are new or have changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChatUpdate {
    /// The id of the oldest entry that the conversation still has. Earlier ones are to be dropped.
    pub first: u64,
    pub entries: Vec<ChatEntry>,
    #[serde(flatten)]
    pub status: ChatStatus,
}

/// What a conversation is doing, and what it has used.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChatStatus {
    /// Whether the model is still answering.
    pub is_busy: bool,
    /// The room whose viewers can read the conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown_in: Option<String>,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In the currency of the models' prices. It is absent until a model with a price has replied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// What its owner could still spend after the latest request, if the relay has a budget.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget_left: Option<f64>,
}

/// One line of a conversation. An entry that changes is sent again with the same `id`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatEntry {
    pub id: u64,
    #[serde(flatten)]
    pub content: ChatContent,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ChatContent {
    /// The entries that follow are with this model, which does not see the earlier ones.
    Began {
        model: String,
        room: String,
    },
    User {
        text: String,
    },
    Reasoning {
        text: String,
    },
    Reply {
        text: String,
    },
    /// A tool call, without its secrets. `result` is the text that the model reads.
    Call {
        tool: String,
        arguments: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        result: Option<String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_error: bool,
    },
    /// A remark of the relay, in English.
    Note {
        text: String,
    },
    /// A request has failed, and will be sent again.
    Retrying,
    Stopped,
    /// The answer has ended early. Only the operator gets `detail`, which quotes the provider.
    Failed {
        fault: ModelFault,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
}

impl ChatContent {
    /// The texts that a user, a model or a provider wrote.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::User { text }
            | Self::Reasoning { text }
            | Self::Reply { text }
            | Self::Note { text } => vec![text],
            Self::Call { tool, arguments, result, .. } => {
                [tool, arguments].into_iter().chain(result).collect()
            }
            Self::Failed { detail, .. } => detail.iter_mut().collect(),
            Self::Began { .. } | Self::Retrying | Self::Stopped => Vec::new(),
        }
    }

    /// The total length of [`Self::texts_mut`].
    pub fn text_bytes(&self) -> usize {
        let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        match self {
            Self::User { text }
            | Self::Reasoning { text }
            | Self::Reply { text }
            | Self::Note { text } => text.len(),
            Self::Call { tool, arguments, result, .. } => {
                tool.len() + arguments.len() + length(result)
            }
            Self::Failed { detail, .. } => length(detail),
            Self::Began { .. } | Self::Retrying | Self::Stopped => 0,
        }
    }
}

/// Why a model gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelFault {
    /// The provider refused the key.
    Key,
    /// No model's API answers at the address.
    Address,
    /// The provider has no model of that name.
    Model,
    /// The model cannot call tools.
    NoTools,
    /// The provider's account is out of credit, or over its rate limit.
    Quota,
    /// The conversation does not fit the model's context window.
    TooLong,
    /// The model or a content filter declined.
    Declined,
    /// The relay's budget, or the player's share of it, does not cover another request.
    Budget,
    TooManyCalls,
    Other,
}
