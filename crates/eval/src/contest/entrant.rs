//! A model as a player.

use anyhow::bail;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_llm::{Api, Model, Profile, Provider};
use snake_shared::text::one_line;

use super::price::Price;

/// How a model is shown a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// The coordinates, and the board as text
    #[default]
    #[value(alias = "text")]
    Full,
    /// The coordinates alone
    #[value(alias = "coordinates")]
    Brief,
    /// The coordinates, and the board as a picture
    #[value(alias = "picture")]
    Image,
}

/// What results keep of a model. It holds no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Its name in the results, which no other model there has.
    pub player: String,
    #[serde(flatten)]
    pub profile: Profile,
    /// A fingerprint of its address. Older results have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// The name that its server gave the model in its latest reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_as: Option<String>,
    #[serde(default)]
    pub view: View,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
}

impl Setup {
    /// A model under its own name, with no price.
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

    /// Whether the profile alone says who it is and what it saw.
    pub fn is_plain(&self) -> bool {
        self.player == self.profile.name && self.view == View::Full
    }

    /// Whether `other` is the same model at the same server, asked in the same way.
    pub fn plays_like(&self, other: &Self) -> bool {
        self.profile == other.profile && !self.is_elsewhere_than(other)
    }

    fn is_elsewhere_than(&self, other: &Self) -> bool {
        self.server.is_some() && other.server.is_some() && self.server != other.server
    }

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

/// A model that is to play in this run.
pub struct Entrant {
    pub setup: Setup,
    pub model: Model,
    provider: Provider,
}

impl Entrant {
    /// The model `name` at `provider`, known in the results by `label` and its view.
    pub fn new(
        label: &str,
        name: &str,
        provider: &Provider,
        view: View,
        price: Option<Price>,
    ) -> anyhow::Result<Self> {
        let model = Model::new(name, provider)?;
        model.profile.check_for_evaluation()?;
        let player = match view {
            View::Full => label.to_owned(),
            View::Brief => format!("{label} (brief)"),
            View::Image => format!("{label} (image)"),
        };
        let profile = without_key(&model.profile, &model)?;
        let server = Some(snake_http_client::fingerprint(model.base_url()));
        let setup = Setup { player, profile, server, served_as: None, view, price };
        Ok(Self { setup, model, provider: provider.clone() })
    }

    pub fn name(&self) -> &str {
        &self.setup.player
    }

    /// Takes the place of the player of its name in earlier results, unless it would play otherwise.
    pub fn take_over(&mut self, earlier: &Setup) -> anyhow::Result<()> {
        // A run that began over Chat Completions goes on over it, even where Responses is the default.
        if (earlier.profile.api, self.model.profile.api) == (Api::Openai, Api::Responses) {
            self.provider.api.get_or_insert(Api::Openai);
            self.model = Model::new(&self.model.profile.name, &self.provider)?;
            self.setup.profile.api = self.model.profile.api;
        }
        self.setup.price = self.setup.price.or(earlier.price);
        self.setup.served_as.clone_from(&earlier.served_as);
        let comparable = Setup {
            profile: without_key(&earlier.profile, &self.model)?,
            price: self.setup.price,
            server: self.setup.server.clone(),
            ..earlier.clone()
        };
        let name = one_line(self.name(), 100).unwrap_or_default();
        if let Some(difference) = first_difference(&comparable, &self.setup) {
            bail!("{name} has played with other settings: model.{difference}");
        }
        if self.setup.is_elsewhere_than(earlier) {
            bail!(
                "{name} has played at another address, which may serve another model. To compare \
                 the two, give this one a \"name\" in a --models file"
            );
        }
        Ok(())
    }
}

/// Some gateways want the key in the body.
fn without_key(profile: &Profile, model: &Model) -> anyhow::Result<Profile> {
    let body = model.redact_key(&json!(profile.extra_body).to_string());
    Ok(Profile { extra_body: serde_json::from_str(&body)?, ..profile.clone() })
}

/// The first field that differs between two sets of settings, in words.
pub fn first_difference<T: Serialize>(earlier: &T, now: &T) -> Option<String> {
    let (earlier, now) = (json!(earlier), json!(now));
    let mut fields = [&now, &earlier].into_iter().filter_map(Value::as_object).flatten();
    let (name, _) = fields.find(|(name, _)| now[name] != earlier[name])?;
    Some(format!("{name} was {} and is now {}", earlier[name], now[name]))
}
