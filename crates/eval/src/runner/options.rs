//! The flags that `eval` and `tournament` both take.

use std::path::PathBuf;

use anyhow::ensure;
use clap::value_parser;
use snake_llm::{MODEL_VARIABLE, Provider};
use snake_shared::engine::Seed;

use crate::models::{self, TestedModel, View};

#[derive(Debug, clap::Args)]
pub struct CommonOptions {
    /// How many games are played at once [default: 4, but one for each model server that is not a
    /// known provider's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=64))]
    pub jobs: Option<u8>,
    /// The folder for the results; any that are there are resumed [default: in snake-eval]
    #[arg(long, value_name = "DIR", value_parser = snake_system::path::parser())]
    pub out: Option<PathBuf>,
    /// Print the results as JSON, not as a table
    #[arg(long)]
    pub json: bool,
    /// A model's name at its provider. May be repeated
    #[arg(long = "model", value_name = "NAME", help_heading = "Model")]
    model_names: Vec<String>,
    /// A JSON file of models, each with its provider and price
    #[arg(long = "models", value_name = "FILE", help_heading = "Model")]
    #[arg(value_parser = snake_system::path::parser())]
    models_file: Option<PathBuf>,
    /// Stop before these models cost more than this in all, in the currency of their prices
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount, help_heading = "Model")]
    pub budget: Option<f64>,
    /// What a model is shown. Repeat it to compare views
    #[arg(long = "view", value_name = "VIEW", default_value = "full", help_heading = "Model")]
    #[arg(value_delimiter = ',', ignore_case = true)]
    views: Vec<View>,
    #[command(flatten)]
    provider: Provider,
}

impl CommonOptions {
    /// Uses the model in `SNAKE_MCP_MODEL` if the flags name none.
    ///
    /// # Errors
    ///
    /// Fails if there is still no model, although the provider's settings call for one.
    pub fn default_to_model_in_environment(&mut self) -> anyhow::Result<()> {
        if self.models_file.is_some() {
            return Ok(());
        }
        if self.model_names.is_empty() {
            self.model_names.extend(std::env::var(MODEL_VARIABLE).ok());
        }
        if self.model_names().next().is_none() {
            self.provider.check_without_model()?;
        }
        Ok(())
    }

    /// Each model in each view. Nothing is contacted.
    ///
    /// # Errors
    ///
    /// Fails if a model's settings are invalid, or two models have the same name.
    pub fn models(&self) -> anyhow::Result<Vec<TestedModel>> {
        let views = self.distinct_views();
        let mut models = match &self.models_file {
            Some(path) => models::file::read(path, &self.provider, &views)?,
            None => Vec::new(),
        };
        for name in self.model_names() {
            for &view in &views {
                let model = TestedModel::new(name, name, &self.provider, view, None)?;
                let is_new = models.iter().all(|earlier| earlier.name() != model.name());
                ensure!(is_new, "two models are named {name}");
                models.push(model);
            }
        }
        Ok(models)
    }

    fn model_names(&self) -> impl Iterator<Item = &str> {
        self.model_names.iter().map(|name| name.trim()).filter(|name| !name.is_empty())
    }

    fn distinct_views(&self) -> Vec<View> {
        let mut views = Vec::new();
        for &view in &self.views {
            if !views.contains(&view) {
                views.push(view);
            }
        }
        views
    }
}

fn parse_amount(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse::<f64>() {
        Ok(amount) if amount.is_finite() && amount > 0.0 => Ok(amount),
        _ => Err("write a number above 0, with no currency sign"),
    }
}

/// The value of `--seed`, as the first of `count` consecutive seeds.
///
/// # Errors
///
/// Fails if the last of them would be above `highest`.
pub fn first_seed(seed: u64, count: u16, highest: u64) -> anyhow::Result<Seed> {
    let last = seed.saturating_add(u64::from(count) - 1);
    ensure!(last <= highest, "the last game's seed would be above {highest}");
    Ok(Seed::from_bits(seed))
}
