//! A player of this run: a model, a built-in bot or a Battlesnake webhook.

use std::sync::Arc;

use snake_solver::bots::BuiltInBot;

use super::timed_webhook::TimedWebhook;
use crate::{models::TestedModel, runner::Participant};

pub enum Competitor<'a> {
    Model(&'a TestedModel),
    BuiltIn { name: String, bot: BuiltInBot },
    Webhook { name: String, webhook: Arc<TimedWebhook> },
}

impl Competitor<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Model(model) => model.name(),
            Self::BuiltIn { name, .. } | Self::Webhook { name, .. } => name,
        }
    }

    /// What the results store of this competitor.
    pub fn participant(&self) -> Participant {
        match self {
            Self::Model(model) => Participant::model(model.setup.clone()),
            Self::BuiltIn { name, .. } => Participant::built_in(name),
            Self::Webhook { name, webhook } => Participant::webhook(name, webhook.fingerprint()),
        }
    }
}
