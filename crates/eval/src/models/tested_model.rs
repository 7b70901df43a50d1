//! A model that plays in this run.

use serde_json::json;
use snake_llm::{Model, Profile};
use snake_models::ModelEntry;

use super::{ModelSetup, Variant};

/// One model in one variant, with the client through which it is asked.
pub struct TestedModel {
    pub setup: ModelSetup,
    pub client: Model,
}

impl TestedModel {
    /// The model of `entry`, as `variant`. Nothing is contacted.
    ///
    /// # Errors
    ///
    /// Fails if the provider's settings are invalid, or would change the task that is measured.
    pub fn new(entry: &ModelEntry, variant: Variant) -> anyhow::Result<Self> {
        let client = Model::new(entry.name, entry.provider)?;
        client.profile.check_for_evaluation()?;
        let setup = ModelSetup {
            player: variant.player_name(entry.label),
            server: Some(snake_http_client::fingerprint(client.base_url())),
            variant,
            price: entry.price,
            ..ModelSetup::plain(client.profile.clone())
        };
        let mut model = Self { setup, client };
        model.setup.profile = model.redact_profile(&model.client.profile)?;
        Ok(model)
    }

    /// The model's name in the results.
    pub fn name(&self) -> &str {
        &self.setup.player
    }

    /// `profile` with this model's API key hidden. Some gateways want the key in the extra body.
    ///
    /// # Errors
    ///
    /// Fails if hiding the key leaves invalid JSON.
    pub fn redact_profile(&self, profile: &Profile) -> anyhow::Result<Profile> {
        let extra_body = self.client.redact_key(&json!(profile.extra_body).to_string());
        Ok(Profile { extra_body: serde_json::from_str(&extra_body)?, ..profile.clone() })
    }
}
