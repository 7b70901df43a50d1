//! Who can play: a model, a built-in bot or a Battlesnake webhook.

use std::{str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};
use snake_battlesnake::{Registration, WebhookFactory};
use snake_solver::bots::BuiltInBot;

use super::timed_webhook::TimedWebhook;
use crate::contest::{Entrant, Setup};

/// One `--bot`.
#[derive(Clone, Debug)]
pub enum Bot {
    BuiltIn(BuiltInBot),
    Webhook(Registration),
}

impl FromStr for Bot {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        if written.contains('=') {
            return written.parse().map(Self::Webhook);
        }
        let names = Vec::from_iter(BuiltInBot::ALL.iter().map(|bot| bot.name())).join(", ");
        let unknown = format!("the built-in bots are {names}; write any other as NAME=URL");
        BuiltInBot::from_name(written).map(Self::BuiltIn).ok_or(unknown)
    }
}

impl Bot {
    pub fn player<'a>(&self, webhooks: &mut WebhookFactory) -> anyhow::Result<Player<'a>> {
        Ok(match self {
            Self::BuiltIn(bot) => Player::BuiltIn(*bot),
            Self::Webhook(registration) => Player::Webhook {
                name: registration.name.clone(),
                webhook: TimedWebhook::new(webhooks.add(registration)?).into(),
            },
        })
    }
}

/// A player of this run.
pub enum Player<'a> {
    Model(&'a Entrant),
    BuiltIn(BuiltInBot),
    Webhook { name: String, webhook: Arc<TimedWebhook> },
}

impl Player<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Model(entrant) => entrant.name(),
            Self::BuiltIn(bot) => bot.name(),
            Self::Webhook { name, .. } => name,
        }
    }

    pub fn member(&self) -> Member {
        let (kind, model, server) = match self {
            Self::Model(entrant) => (Kind::Model, Some(entrant.setup.clone()), None),
            Self::BuiltIn(_) => (Kind::BuiltIn, None, None),
            Self::Webhook { webhook, .. } => (Kind::Webhook, None, Some(webhook.fingerprint())),
        };
        Member { name: self.name().to_owned(), kind, model, server }
    }
}

/// What the results keep of a player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Setup>,
    /// A fingerprint of a webhook's address, which may itself hold a secret. Older results have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
}

impl Member {
    /// Whether `earlier`, which has the same name, is this very player.
    pub fn plays_like(&self, earlier: &Self) -> bool {
        let mut models = self.model.iter().zip(&earlier.model);
        self.kind == earlier.kind
            && models.all(|(own, earlier)| own.plays_like(earlier))
            && (earlier.server.is_none() || earlier.server == self.server)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Model,
    BuiltIn,
    Webhook,
}
