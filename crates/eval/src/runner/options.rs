//! The flags that `eval` and `tournament` both take.

use std::path::PathBuf;

use anyhow::ensure;
use clap::value_parser;
use snake_models::ModelFlags;
use snake_shared::engine::Seed;

use crate::models::{TestedModel, View};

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
    #[command(flatten)]
    pub model_flags: ModelFlags,
    /// What a model is shown. Repeat it to compare views
    #[arg(long = "view", value_name = "VIEW", default_value = "full", help_heading = "Model")]
    #[arg(value_delimiter = ',', ignore_case = true)]
    views: Vec<View>,
}

impl CommonOptions {
    /// Each model in each view. Nothing is contacted.
    ///
    /// # Errors
    ///
    /// Fails if a model's settings are invalid, or two models have the same name.
    pub fn models(&self) -> anyhow::Result<Vec<TestedModel>> {
        let views = self.distinct_views();
        let in_each_view = self.model_flags.build(|entry| {
            views.iter().map(|&view| TestedModel::new(&entry, view)).collect::<Result<Vec<_>, _>>()
        })?;
        let mut models: Vec<TestedModel> = Vec::new();
        for model in in_each_view.into_iter().flatten() {
            let name = model.name();
            ensure!(models.iter().all(|it| it.name() != name), "two models are named {name}");
            models.push(model);
        }
        Ok(models)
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
