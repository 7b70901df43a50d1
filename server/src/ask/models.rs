//! The models that the page offers: those of the flags, or else one that the operator names there.

use std::sync::Arc;

use anyhow::ensure;
use snake_game::refusal::Refusal;
use snake_llm::{KeySource, Model, Provider};
use snake_models::{ModelEntry, ModelFlags, Price, price_for_budget};
use snake_shared::{text::one_line, wire::ModelSettings};

const MAX_NAME_CHARS: usize = 200;
/// A typed address is more often wrong than briefly down, and its typist is waiting.
const RETRIES_OF_TYPED_MODEL: u8 = 1;

/// The models on offer.
#[derive(Clone)]
pub struct Models {
    offered: Vec<Arc<OfferedModel>>,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Flags,
    /// The provider of the model that was last typed. Before that, it has only the flags' defaults.
    Page(Provider),
}

pub struct OfferedModel {
    pub label: String,
    pub client: Arc<Model>,
    pub price: Option<Price>,
}

impl Default for Models {
    /// No model, until the operator names one in the page.
    fn default() -> Self {
        Self { offered: Vec::new(), source: Source::Page(Provider::default()) }
    }
}

impl Models {
    /// The models that `flags` name, or else the one in the environment.
    ///
    /// # Errors
    /// Fails if the flags name a model that cannot be used, or set a budget that cannot be kept.
    pub fn of(flags: &ModelFlags) -> anyhow::Result<Self> {
        let offered = if flags.names_no_model() {
            // The environment may be meant for `chat`, so it must not stop the relay from starting.
            in_environment(flags.clone()).unwrap_or_else(|error| {
                tracing::warn!("the page offers no model: {error:#}");
                Vec::new()
            })
        } else {
            flags.build(OfferedModel::new)?
        };
        if flags.budget.is_some() {
            ensure!(!offered.is_empty(), "--budget needs a model with a price, in a --models file");
            for model in &offered {
                price_for_budget(&model.label, &model.client.profile, model.price)?;
            }
        }
        let source =
            if offered.is_empty() { Source::Page(flags.provider.clone()) } else { Source::Flags };
        Ok(Self { offered, source })
    }

    pub(super) fn labels(&self) -> Vec<String> {
        self.offered.iter().map(|model| model.label.clone()).collect()
    }

    pub(super) fn can_be_set(&self) -> bool {
        matches!(self.source, Source::Page(_))
    }

    /// The model with this `label`, or the first if none is given.
    pub(super) fn find(&self, label: Option<&str>) -> Result<Arc<OfferedModel>, Refusal> {
        let found = self.offered.iter().find(|it| label.is_none_or(|label| it.label == label));
        found.cloned().ok_or(Refusal::NoModel(match label {
            Some(_) => "This relay offers no model of that name.",
            None => "This relay has no model. Its operator can name one in the Ask panel.",
        }))
    }

    /// These models, with the one of `settings` in place of any that was typed before.
    pub(super) fn with_typed_model(&self, settings: ModelSettings) -> Result<Self, Refusal> {
        let refuse = |message: &str| Refusal::BadArgument(message.to_owned());
        let Source::Page(last) = &self.source else {
            return Err(refuse("This relay's models are set by its flags."));
        };
        let name = one_line(&settings.model, MAX_NAME_CHARS);
        let name = name.ok_or_else(|| refuse("The model needs a name."))?;
        let base_url = Some(settings.base_url.trim().to_owned()).filter(|url| !url.is_empty());

        let mut provider = last.clone();
        provider.base_url = Some(base_url.ok_or_else(|| refuse("The model needs an address."))?);
        provider.api = None;
        provider.retries = RETRIES_OF_TYPED_MODEL;
        provider.key = match settings.key.filter(|key| !key.as_str().trim().is_empty()) {
            Some(key) => KeySource::Given(key),
            // A typed key is kept for its own address, so that a wrong name is quick to correct.
            None if provider.base_url == last.base_url && !self.offered.is_empty() => provider.key,
            None => KeySource::ProviderOnly,
        };
        let entry = ModelEntry::named(&name, &provider);
        let model = OfferedModel::new(entry).map_err(|error| refuse(&format!("{error:#}.")))?;
        Ok(Self { offered: vec![model], source: Source::Page(provider) })
    }
}

impl OfferedModel {
    fn new(
        ModelEntry { label, name, provider, price, .. }: ModelEntry,
    ) -> anyhow::Result<Arc<Self>> {
        let client = Model::new(name, provider)?;
        if let Some(warning) = client.key_warning() {
            tracing::warn!("{warning}");
        }
        Ok(Arc::new(Self { label: label.to_owned(), client: Arc::new(client), price }))
    }
}

fn in_environment(mut flags: ModelFlags) -> anyhow::Result<Vec<Arc<OfferedModel>>> {
    flags.default_to_model_in_environment()?;
    flags.build(OfferedModel::new)
}
