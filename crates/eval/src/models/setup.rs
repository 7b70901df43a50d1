//! A model's settings, as `results.json` stores them.

use serde::{Deserialize, Serialize};
use serde_json::json;
use snake_llm::Profile;
use snake_models::{AccountHolder, Price};

/// How a model is shown a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// The coordinates, and the board as text
    #[default]
    Full,
    /// The coordinates alone
    Brief,
    /// The coordinates, and the board as a picture
    Image,
}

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
    #[serde(default)]
    pub view: View,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
}

impl ModelSetup {
    /// A model that plays under its own name, in the full view, with no price.
    pub fn plain(profile: Profile) -> Self {
        Self {
            player: profile.name.clone(),
            profile,
            server: None,
            served_as: None,
            view: View::Full,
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

    /// Whether the model plays under its own name and in the full view.
    pub fn is_plain(&self) -> bool {
        self.player == self.profile.name && self.view == View::Full
    }

    /// The rest of a sentence that begins "The model is".
    pub fn describe(&self) -> String {
        let Profile { name, hostname, max_tokens, extra_body, .. } = &self.profile;
        let mut text = format!("{name}, served by {hostname}");
        if let Some(served) = self.served_as.as_ref().filter(|&served| served != name) {
            text += &format!(" as {served}");
        }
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
