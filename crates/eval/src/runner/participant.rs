//! Who has played in a contest: a model, a built-in bot or a webhook.

use serde::{Deserialize, Serialize};

use crate::models::ModelSetup;

/// A player's identity, in the form in which a tournament's `results.json` stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Participant {
    pub name: String,
    pub kind: ParticipantKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelSetup>,
    /// A fingerprint of a webhook's address, which may itself hold a secret. Older results have
    /// none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParticipantKind {
    Model,
    BuiltIn,
    Webhook,
}

impl Participant {
    pub fn model(setup: ModelSetup) -> Self {
        let name = setup.player.clone();
        Self { name, kind: ParticipantKind::Model, model: Some(setup), server: None }
    }

    pub fn built_in(name: &str) -> Self {
        Self { name: name.into(), kind: ParticipantKind::BuiltIn, model: None, server: None }
    }

    pub fn webhook(name: &str, fingerprint: String) -> Self {
        let server = Some(fingerprint);
        Self { name: name.into(), kind: ParticipantKind::Webhook, model: None, server }
    }
}
