//! A model's settings, as `results.json` stores them.

use serde::{Deserialize, Serialize};
use serde_json::json;
use snake_llm::Profile;
use snake_models::{AccountHolder, AnswerForm, Price};

use super::Variant;
use crate::report::display_name;

/// Everything that identifies a model as a player. It holds no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelSetup {
    /// The model's name in the results, which is unique among their models.
    pub player: String,
    #[serde(flatten)]
    pub profile: Profile,
    /// A fingerprint of the server's address. Older results have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// The name that the server gave the model in its latest reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_as: Option<String>,
    /// Any other names that its replies gave before that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_served_as: Vec<String>,
    #[serde(flatten)]
    pub variant: Variant,
    /// See [`TaskOutline::prompt_hash`](super::TaskOutline::prompt_hash). It is absent if any of
    /// the model's moves was made before results recorded it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
}

impl ModelSetup {
    /// A model that plays under its own name, in the default variant, with no price.
    pub fn plain(profile: Profile) -> Self {
        Self {
            player: profile.name.clone(),
            profile,
            server: None,
            served_as: None,
            earlier_served_as: Vec::new(),
            variant: Variant::default(),
            prompt_hash: None,
            price: None,
        }
    }

    /// The holder of this player's account in the spending log.
    pub fn holder(&self) -> AccountHolder {
        AccountHolder {
            player: self.player.clone(),
            model: self.profile.name.clone(),
            host: self.profile.hostname.clone(),
            server: self.server.clone(),
            price: self.price,
        }
    }

    /// Whether the model plays under its own name and in the default variant.
    pub fn is_plain(&self) -> bool {
        self.player == self.profile.name && self.variant == Variant::default()
    }

    /// Every name that the server gave the model, oldest first. It is `None` if it gave none.
    pub fn served_names(&self) -> Option<String> {
        let latest = self.served_as.clone()?;
        Some([&self.earlier_served_as[..], &[latest]].concat().join(", "))
    }

    /// What identifies the model and its prompt, as labels and values for the report.
    pub fn facts(&self) -> Vec<(String, String)> {
        let facts = [("Served as", self.served_names()), ("Prompt", self.prompt_hash.clone())];
        facts.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?))).collect()
    }

    /// The warning for a model that made no valid move at all. Some servers ignore tools and say
    /// nothing, so that their model only seems unable to play.
    pub fn no_move_warning(&self) -> String {
        let advice = match self.variant.answers {
            AnswerForm::Tools => "If it cannot call tools, add --answers text.",
            AnswerForm::Text => "Its replies are in conversations.jsonl.",
        };
        format!("{} made no valid move. {advice}", display_name(&self.player))
    }

    /// The rest of a sentence that begins "The model is".
    pub fn describe(&self) -> String {
        let Profile { name, hostname, max_tokens, extra_body, .. } = &self.profile;
        let mut text = format!("{name}, served by {hostname}");
        if let Some(tokens) = max_tokens {
            text += &format!(", with replies of up to {tokens} tokens");
        }
        if !extra_body.is_empty() {
            text += &format!(", and sent {}", json!(extra_body));
        }
        text + "."
    }
}

#[cfg(test)]
impl ModelSetup {
    /// The model `name` on this machine, with default settings.
    pub fn example(name: &str) -> Self {
        let profile =
            json!({ "name": name, "api": "openai", "host": "127.0.0.1", "history_kib": 32 });
        Self::plain(serde_json::from_value(profile).unwrap())
    }
}
