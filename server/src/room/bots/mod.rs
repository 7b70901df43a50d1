//! The bots that a match can seat: the built-in ones, and the operator's webhooks.

mod battlesnake;

use std::{str::FromStr, sync::Arc};

use snake_shared::{bots::Bot, text::player_name};
use url::Url;

pub use self::battlesnake::{WEBHOOK_TIMEOUT_MS, Webhook};
use crate::refusal::{Refusal, excerpt};

/// One `--bot NAME=URL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    pub name: String,
    url: Url,
}

impl FromStr for Registration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = "write it as NAME=URL, such as mine=http://localhost:8000";
        let (name, url) = text.split_once('=').ok_or(malformed)?;
        let name = player_name(name).ok_or(malformed)?;
        if is_built_in(&name.to_lowercase()) {
            return Err(format!("{name} is a built-in bot: choose another name"));
        }
        let url =
            Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self { name, url: url.ok_or("the URL must begin with http:// or https://")? })
    }
}

#[derive(Default)]
pub struct Roster {
    webhooks: Vec<(String, Arc<Webhook>)>,
}

impl Roster {
    pub fn new(registrations: &[Registration]) -> anyhow::Result<Self> {
        let mut roster = Self::default();
        for Registration { name, url } in registrations {
            anyhow::ensure!(roster.find(name).is_err(), "two bots are named {name}");
            roster.webhooks.push((name.clone(), Arc::new(Webhook::new(url.clone())?)));
        }
        Ok(roster)
    }

    pub fn names(&self) -> Vec<String> {
        let webhooks = self.webhooks.iter().map(|(name, _)| name.clone());
        Bot::ALL.iter().map(|bot| bot.name().to_owned()).chain(webhooks).collect()
    }

    /// The name as it is registered.
    pub fn find(&self, name: &str) -> Result<String, Refusal> {
        let (names, wanted) = (self.names(), name.trim().to_lowercase());
        let found = names.iter().find(|known| known.to_lowercase() == wanted).cloned();
        found.ok_or_else(|| Refusal::UnknownBot { name: excerpt(name), known: names.join(", ") })
    }

    pub fn webhook(&self, name: &str) -> Option<Arc<Webhook>> {
        self.webhooks.iter().find(|(known, _)| known == name).map(|(_, hook)| Arc::clone(hook))
    }
}

pub fn is_built_in(name: &str) -> bool {
    Bot::from_name(name).is_some()
}
