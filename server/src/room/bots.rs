//! The bots that a match can seat: the built-in ones, and the operator's webhooks.

use std::{collections::HashMap, sync::Arc, time::Duration};

use snake_battlesnake::{Registration, Webhook, WebhookFactory};
use snake_shared::wire::WEBHOOK_TIMEOUT_MS;
use snake_solver::bots::BuiltInBot;

const WEBHOOK_TIMEOUT: Duration = Duration::from_millis(WEBHOOK_TIMEOUT_MS as u64);

/// Every bot that a relay can seat.
pub struct Roster {
    names: Vec<String>,
    webhooks: HashMap<String, Arc<Webhook>>,
}

impl Roster {
    /// # Errors
    /// Fails if two webhooks have the same name, ignoring case, or if one cannot be set up.
    pub fn new(registrations: &[Registration]) -> anyhow::Result<Self> {
        let mut names: Vec<_> = BuiltInBot::ALL.iter().map(|bot| bot.name().to_owned()).collect();
        let mut webhooks = HashMap::new();
        let mut factory = WebhookFactory::for_occasional_requests(WEBHOOK_TIMEOUT);
        for Registration { name, url } in registrations {
            let is_namesake = |known: &String| known.to_lowercase() == name.to_lowercase();
            anyhow::ensure!(!webhooks.keys().any(is_namesake), "two bots are named {name}");
            names.push(name.clone());
            webhooks.insert(name.clone(), Arc::new(factory.add(url)?));
        }
        Ok(Self { names, webhooks })
    }

    /// The names of the built-in bots, and then of the webhooks in the order of their registration.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn webhook(&self, name: &str) -> Option<Arc<Webhook>> {
        self.webhooks.get(name).cloned()
    }
}
