//! The flags that `eval` and `tournament` both take.

use std::path::PathBuf;

use anyhow::ensure;
use clap::value_parser;
use snake_llm::{MODEL_VARIABLE, Provider};
use snake_shared::engine::Seed;

use super::{
    entrant::{Entrant, View},
    models_file,
};

#[derive(Debug, clap::Args)]
#[group(id = "contest")]
pub struct Options {
    /// How many games are played at once [default: 4, but one for each model server that is not a known provider's]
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
    names: Vec<String>,
    /// A JSON file of models, each with its provider and price
    #[arg(long, value_name = "FILE", value_parser = snake_system::path::parser(), help_heading = "Model")]
    models: Option<PathBuf>,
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

fn parse_amount(text: &str) -> Result<f64, &'static str> {
    let amount =
        text.trim().parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
    amount.ok_or("write a number above 0, with no currency sign")
}

/// `--seed`, provided that `count` seeds from it on end at `highest` or below.
pub fn first_seed(seed: u64, count: u16, highest: u64) -> anyhow::Result<Seed> {
    let last = seed.saturating_add(u64::from(count) - 1);
    ensure!(last <= highest, "the last game's seed would be above {highest}");
    Ok(Seed::from_bits(seed))
}

impl Options {
    /// Enters the model of the environment, unless the flags name any.
    pub fn default_to_environment(&mut self) -> anyhow::Result<()> {
        if self.models.is_some() {
            return Ok(());
        }
        if self.names.is_empty() {
            self.names.extend(std::env::var(MODEL_VARIABLE).ok());
        }
        if self.names().next().is_none() {
            self.provider.check_without_model()?;
        }
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| name.trim()).filter(|name| !name.is_empty())
    }

    /// Each model in each view. Nothing is contacted.
    pub fn entrants(&self) -> anyhow::Result<Vec<Entrant>> {
        let mut views = Vec::new();
        for view in &self.views {
            views.extend((!views.contains(view)).then_some(*view));
        }
        let mut entrants = match &self.models {
            Some(path) => models_file::read(path, &self.provider, &views)?,
            None => Vec::new(),
        };
        for name in self.names() {
            for &view in &views {
                let entrant = Entrant::new(name, name, &self.provider, view, None)?;
                let is_new = entrants.iter().all(|known| known.name() != entrant.name());
                ensure!(is_new, "two models are named {name}");
                entrants.push(entrant);
            }
        }
        Ok(entrants)
    }
}
