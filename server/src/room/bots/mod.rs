//! The bots that a match can seat: the built-in ones, and the operator's webhooks.

mod battlesnake;

use std::{collections::HashMap, str::FromStr, sync::Arc};

use snake_shared::{
    bots::{Bot, BuiltInBot},
    text::player_name,
};
use url::Url;

pub use self::battlesnake::{NoMove, Webhook};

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
        // Later built-in bots give way instead, so that a flag which once worked still does.
        if Bot::from_name(&name.to_lowercase()).is_some() {
            return Err(format!("{name} is a built-in bot: choose another name"));
        }
        let url =
            Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self { name, url: url.ok_or("the URL must begin with http:// or https://")? })
    }
}

/// Every bot of a relay.
pub struct Roster {
    names: Vec<String>,
    webhooks: HashMap<String, Arc<Webhook>>,
}

impl Roster {
    pub fn new(registrations: &[Registration]) -> anyhow::Result<Self> {
        let mut names = Vec::from_iter(BuiltInBot::ALL.iter().map(|bot| bot.name().to_owned()));
        let mut webhooks = HashMap::new();
        for Registration { name, url } in registrations {
            let is_namesake = |known: &String| known.to_lowercase() == name.to_lowercase();
            anyhow::ensure!(!webhooks.keys().any(is_namesake), "two bots are named {name}");
            names.retain(|known| !is_namesake(known));
            names.push(name.clone());
            webhooks.insert(name.clone(), Arc::new(Webhook::new(url.clone())?));
        }
        Ok(Self { names, webhooks })
    }

    /// The built-in bots, then the webhooks as they were registered.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The built-in bot of this name, unless a webhook has it.
    pub fn built_in(&self, name: &str) -> Option<BuiltInBot> {
        BuiltInBot::from_name(name).filter(|_| !self.webhooks.contains_key(name))
    }

    pub fn webhook(&self, name: &str) -> Option<Arc<Webhook>> {
        self.webhooks.get(name).cloned()
    }
}
