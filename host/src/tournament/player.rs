//! Who can play: a model, a built-in bot or a Battlesnake webhook.

use std::{str::FromStr, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use snake_shared::bots::BuiltInBot;

use super::duel::MatchLog;
use crate::{
    battlesnake::{Registration, Webhook},
    contest::{Effort, Entrant, Setup},
};

/// A bot that answers within this is slow. One that does not is taken to be down.
pub const WEBHOOK_SILENCE: Duration = Duration::from_secs(10);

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
    pub fn player<'a>(&self) -> anyhow::Result<Player<'a>> {
        Ok(match self {
            Self::BuiltIn(bot) => Player::BuiltIn(*bot),
            Self::Webhook(registration) => Player::Webhook {
                name: registration.name.clone(),
                webhook: Webhook::new(registration, WEBHOOK_SILENCE)?.into(),
            },
        })
    }
}

/// A player of this run.
pub enum Player<'a> {
    Model(&'a Entrant),
    BuiltIn(BuiltInBot),
    Webhook { name: String, webhook: Arc<Webhook> },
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
        let (kind, model) = match self {
            Self::Model(entrant) => (Kind::Model, Some(entrant.setup.clone())),
            Self::BuiltIn(_) => (Kind::BuiltIn, None),
            Self::Webhook { .. } => (Kind::Webhook, None),
        };
        Member { name: self.name().to_owned(), kind, model }
    }
}

/// What the results keep of a player. A webhook's address is left out, since it may hold a secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Setup>,
}

impl Member {
    /// What it has cost in `matches`, if anything.
    pub fn cost_in(&self, matches: &[MatchLog]) -> Option<f64> {
        let effort: Effort = matches.iter().filter_map(|log| log.side_of(&self.name)?.effort).sum();
        effort.cost(self.model.as_ref()?.price).filter(|&cost| cost > 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Model,
    BuiltIn,
    Webhook,
}
