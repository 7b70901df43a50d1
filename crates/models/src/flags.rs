//! The flags that name models and their budget.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_llm::{MODEL_VARIABLE, Profile, Provider};

use crate::{Price, file};

/// `--model`, `--models`, `--budget`, and the flags of a provider.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ModelFlags {
    /// A model's name at its provider. May be repeated
    #[arg(long = "model", value_name = "NAME", help_heading = "Model")]
    names: Vec<String>,
    /// A JSON file of models, each with its provider and price
    #[arg(long = "models", value_name = "FILE", help_heading = "Model")]
    #[arg(value_parser = snake_system::path::parser())]
    file: Option<PathBuf>,
    /// Stop before these models cost more than this in all, in the currency of their prices
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount, help_heading = "Model")]
    pub budget: Option<f64>,
    #[command(flatten)]
    pub provider: Provider,
}

/// One model, as the flags or the file describe it.
#[derive(Clone)]
pub struct ModelEntry<'a> {
    /// The name under which it is shown, which no other entry has.
    pub label: &'a str,
    /// Its name at its provider.
    pub name: &'a str,
    pub provider: &'a Provider,
    pub price: Option<Price>,
    /// For `eval` and `tournament`: what stands in for `--answers`.
    pub answers: Option<AnswerForm>,
    /// For `eval` and `tournament`: what stands in for `--system`.
    pub system_file: Option<PathBuf>,
}

impl<'a> ModelEntry<'a> {
    /// A model that is shown under its own name, and has no price.
    pub fn named(name: &'a str, provider: &'a Provider) -> Self {
        Self { label: name, name, provider, price: None, answers: None, system_file: None }
    }
}

/// How a model under test gives its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum AnswerForm {
    /// By calling tools
    #[default]
    Tools,
    /// With a last line such as "Move: up". No tools are sent
    Text,
}

impl ModelFlags {
    /// Whether neither `--model` nor `--models` is given.
    pub fn names_no_model(&self) -> bool {
        self.file.is_none() && self.names.is_empty()
    }

    /// Uses the model in `SNAKE_MCP_MODEL` if the flags name none.
    ///
    /// # Errors
    ///
    /// Fails if there is still no model, although the provider's settings call for one.
    pub fn default_to_model_in_environment(&mut self) -> anyhow::Result<()> {
        if self.names_no_model() {
            self.names.extend(std::env::var(MODEL_VARIABLE).ok());
        }
        if self.file.is_none() && self.names().next().is_none() {
            self.provider.check_without_model()?;
        }
        Ok(())
    }

    /// Returns what `build` makes of each model: first those of the file, and then those of
    /// `--model`.
    ///
    /// # Errors
    ///
    /// Fails if the file is invalid, if two models have the same label, or if `build` fails.
    pub fn build<T>(
        &self,
        mut build: impl FnMut(ModelEntry) -> anyhow::Result<T>,
    ) -> anyhow::Result<Vec<T>> {
        let mut models = match &self.file {
            Some(path) => file::read(path, &self.provider, &mut build)?,
            None => Vec::new(),
        };
        for name in self.names() {
            ensure!(models.iter().all(|(label, _)| label != name), "two models are named {name}");
            models.push((name.to_owned(), build(ModelEntry::named(name, &self.provider))?));
        }
        Ok(models.into_iter().map(|(_, model)| model).collect())
    }

    /// The flags that choose the models, without an address, which may hold a secret.
    pub fn without_secrets(&self) -> impl Iterator<Item = String> {
        let names = self.names().map(|name| format!("--model {name}"));
        let file = self.file.iter().map(|path| format!("--models {}", path.display()));
        names.chain(file).chain(self.budget.map(|amount| format!("--budget {amount}")))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| name.trim()).filter(|name| !name.is_empty())
    }
}

/// The price by which a budget bounds the requests of the model `label`.
///
/// # Errors
///
/// Fails if their cost cannot be bounded: the model has no valid price, or its extra body removes
/// the token limit.
pub fn price_for_budget(
    label: &str,
    profile: &Profile,
    price: Option<Price>,
) -> anyhow::Result<Price> {
    let price = price.with_context(|| {
        format!("--budget needs a price for {label}: give it one in a --models file")
    })?;
    price.validate().with_context(|| format!("the price of {label} cannot be used"))?;
    ensure!(
        !profile.removes_token_limit(),
        "--budget needs a limit on tokens, and the extra body of {label} removes it"
    );
    Ok(price)
}

fn parse_amount(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse::<f64>() {
        Ok(amount) if amount.is_finite() && amount > 0.0 => Ok(amount),
        _ => Err("write a number above 0, with no currency sign"),
    }
}
