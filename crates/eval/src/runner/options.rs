//! The flags that `eval` and `tournament` both take.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::value_parser;
use serde_json::json;
use snake_llm::{KeySource, Provider};
use snake_models::{AnswerForm, ModelEntry, ModelFlags};
use snake_shared::engine::Seed;
use snake_system::format::Format;

use super::{Repeat, print, tell};
use crate::{
    cost::{Forecast, describe_forecasts},
    models::{SystemFile, TestedModel, Variant, View},
    storage::ResultsFolder,
};

#[derive(Debug, clap::Args)]
pub struct CommonOptions {
    /// How often each seed is played. Intervals count a seed's games as one sample [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    pub repeats: Option<u8>,
    /// Print the range of requests, tokens and cost that the run would take, and send nothing
    #[arg(long)]
    pub estimate: bool,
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
    /// How a model gives its moves. Repeat it to compare both ways
    #[arg(long, value_name = "FORM", default_value = "tools", help_heading = "Model")]
    #[arg(value_delimiter = ',', ignore_case = true)]
    answers: Vec<AnswerForm>,
    /// A text file that replaces the built-in instructions; {rules} in it stands for those.
    /// Repeat it to compare files
    #[arg(long = "system", value_name = "FILE", help_heading = "Model")]
    #[arg(value_parser = snake_system::path::parser())]
    system_files: Vec<PathBuf>,
}

impl CommonOptions {
    pub fn repeats(&self) -> Repeat {
        self.repeats.map(Repeat).unwrap_or_default()
    }

    /// Each model in each variant. Nothing is contacted.
    ///
    /// # Errors
    ///
    /// Fails if a model's settings are invalid, or two models have the same name.
    pub fn models(&self) -> anyhow::Result<Vec<TestedModel>> {
        let in_each_variant = self.model_flags.build(|entry| {
            let variants = self.variants_of(&entry)?.into_iter();
            variants.map(|variant| self.model(&entry, variant)).collect::<Result<Vec<_>, _>>()
        })?;
        let mut models: Vec<TestedModel> = Vec::new();
        for model in in_each_variant.into_iter().flatten() {
            let name = model.name();
            ensure!(models.iter().all(|it| it.name() != name), "two models are named {name}");
            models.push(model);
        }
        Ok(models)
    }

    /// An estimate needs no API key, so that a model can be priced before signing up for it.
    fn model(&self, entry: &ModelEntry, variant: Variant) -> anyhow::Result<TestedModel> {
        match TestedModel::new(entry, variant.clone()) {
            Err(_) if self.estimate => {
                let mut provider = Provider::clone(entry.provider);
                provider.key = KeySource::Unneeded;
                TestedModel::new(&ModelEntry { provider: &provider, ..entry.clone() }, variant)
            }
            model => model,
        }
    }

    /// Every distinct combination of the flags. What `entry` sets itself takes their place.
    fn variants_of(&self, entry: &ModelEntry) -> anyhow::Result<Vec<Variant>> {
        let forms = if entry.answers.is_some() { entry.answers.as_slice() } else { &self.answers };
        let files = match &entry.system_file {
            Some(file) => std::slice::from_ref(file),
            None => &self.system_files,
        };
        let read = |path: &PathBuf| SystemFile::read(path).map(Some);
        let mut systems = files.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
        if systems.is_empty() {
            systems.push(None);
        }
        let mut variants = Vec::new();
        for system in systems {
            for &answers in forms {
                for &view in &self.views {
                    let variant = Variant { view, answers, system: system.clone() };
                    if !variants.contains(&variant) {
                        variants.push(variant);
                    }
                }
            }
        }
        Ok(variants)
    }

    /// Opens the results folder. An estimate leaves it as it is, even if it does not exist.
    ///
    /// # Errors
    ///
    /// Fails as [`ResultsFolder::open`] does.
    pub fn open_folder(
        &self,
        path: &Path,
        format: &'static Format,
    ) -> anyhow::Result<ResultsFolder> {
        if self.estimate {
            Ok(ResultsFolder::read_only(path, format))
        } else {
            ResultsFolder::open(path, format)
        }
    }

    /// Shows the forecasts: as the output of `--estimate`, or else before the run.
    pub fn show_forecasts(&self, forecasts: &[Forecast], task_noun: &str) {
        let has_tasks = forecasts.iter().any(Forecast::has_tasks);
        let text = describe_forecasts(forecasts, task_noun) + "\n";
        match (self.estimate, self.json) {
            (true, true) => print(&format!("{:#}\n", json!({ "models": forecasts }))),
            (true, false) if has_tasks => print(&text),
            (true, false) => print("No model has anything to play, so nothing would be sent.\n"),
            (false, _) if has_tasks => tell(&text),
            (false, _) => {}
        }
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
