//! The content of an evaluation's `results.json`.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_models::Spending;
use snake_shared::engine::Seed;
use snake_system::format::Format;

use super::{
    settings::EvalSettings,
    suite::{SeedLog, Suite},
};
use crate::{
    cost::{ModelCosts, UsageSummary},
    models::ModelSetup,
    runner::{Bookkeeping, Fault, Faults, TaskId, TaskState},
    stats::Estimate,
};

pub const FORMAT: Format = Format { name: "snake-mcp-eval", version: 3, noun: "evaluation" };

/// A model with its logs, finished or not.
pub struct ModelLogs<L> {
    pub setup: ModelSetup,
    by_seed: BTreeMap<u64, L>,
}

impl<L: SeedLog> ModelLogs<L> {
    pub fn new(setup: ModelSetup) -> Self {
        Self { setup, by_seed: BTreeMap::new() }
    }

    pub fn get(&self, seed: Seed) -> Option<&L> {
        self.by_seed.get(&seed.get())
    }

    pub fn insert(&mut self, log: L) {
        self.by_seed.insert(log.seed().get(), log);
    }

    pub fn iter(&self) -> impl Iterator<Item = &L> {
        self.by_seed.values()
    }

    /// Splits the logs into those that are scored and those that are not yet.
    fn partition_scored(&self, settings: &EvalSettings, faults: &Faults) -> (Vec<L>, Vec<L>) {
        let task = |seed: Seed| {
            let state = match self.get(seed) {
                Some(log) if log.is_finished() => TaskState::Finished,
                Some(log) if log.move_count() > 0 => TaskState::Started,
                _ => TaskState::NotStarted,
            };
            (TaskId { seed: seed.get(), players: vec![self.setup.player.clone()] }, state)
        };
        let series: Vec<_> = settings.seeds().map(task).collect();
        let first_gap = settings.seed.get() + faults.scorable_prefix(&series) as u64;
        self.iter().cloned().partition(|log| log.is_finished() && log.seed().get() < first_gap)
    }
}

/// A baseline with its log on every seed.
pub struct BaselineLogs<L> {
    pub name: &'static str,
    pub logs: Vec<L>,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct EvalResults<S: Suite> {
    format: &'static str,
    version: u64,
    pub settings: SettingsWithModels,
    /// Whether every model has played every seed to its end.
    complete: bool,
    /// Caveats about the figures.
    pub warnings: Vec<String>,
    /// The models that have a scored game, followed by the baselines.
    pub players: Vec<PlayerResults<S>>,
    /// The games that are not scored yet, because they or an earlier seed's game were cut off.
    pub unfinished: Vec<PlayerLog<S::Log>>,
    faults: Vec<Fault>,
    pub spending: Vec<Spending>,
}

#[derive(Serialize)]
pub struct SettingsWithModels {
    pub models: Vec<ModelSetup>,
    #[serde(flatten)]
    pub common: EvalSettings,
}

/// A log with the name of the model that it belongs to.
#[derive(Serialize)]
pub struct PlayerLog<L> {
    pub player: String,
    #[serde(flatten)]
    pub log: L,
}

/// A model or a baseline, with its scored games in the order of their seeds.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct PlayerResults<S: Suite> {
    pub name: String,
    pub is_model: bool,
    pub summary: Summary<S::Metrics>,
    pub games: Vec<S::Log>,
}

/// One player's figures over all its scored games.
#[derive(Serialize)]
pub struct Summary<Metrics> {
    games: usize,
    pub score: Estimate,
    /// A model's lead over each other player. A baseline has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    leads: Vec<Lead>,
    #[serde(flatten)]
    pub metrics: Metrics,
    #[serde(flatten)]
    pub usage: Option<UsageSummary>,
}

/// The mean difference in score from another player, on the seeds that are scored for both.
#[derive(Serialize)]
pub struct Lead {
    over: String,
    is_model: bool,
    games: usize,
    #[serde(flatten)]
    pub difference: Estimate,
}

impl<S: Suite> EvalResults<S> {
    /// The results, with no warnings yet.
    pub fn new(
        suite: &S,
        models: &[ModelLogs<S::Log>],
        baselines: &[BaselineLogs<S::Log>],
        bookkeeping: &Bookkeeping,
    ) -> Self {
        let settings = suite.settings();
        let faults = bookkeeping.faults.lock();
        let spending = bookkeeping.spending.totals();
        let mut players = Vec::new();
        let mut unfinished = Vec::new();
        let mut complete = true;
        for model @ ModelLogs { setup, .. } in models {
            let (scored, unscored) = model.partition_scored(settings, &faults);
            let unscored_usage = unscored.iter().filter_map(SeedLog::usage).sum();
            let costs = ModelCosts::new(setup, &spending, unscored_usage);
            complete &= scored.len() == usize::from(settings.games);
            players.extend(PlayerResults::new(suite, &setup.player, scored, Some(&costs)));
            let with_player = |log| PlayerLog { player: setup.player.clone(), log };
            unfinished.extend(unscored.into_iter().map(with_player));
        }

        let model_count = players.len();
        for BaselineLogs { name, logs } in baselines {
            // Beside models, a baseline is scored only on the seeds that some model is scored on.
            let models = &players[..model_count];
            let is_compared = |log: &&S::Log| {
                models.is_empty() || models.iter().any(|model| model.game_on(log.seed()).is_some())
            };
            let games = logs.iter().filter(is_compared).cloned().collect();
            players.extend(PlayerResults::new(suite, name, games, None));
        }
        for index in 0..model_count {
            let others = players.iter().enumerate().filter(|&(other, _)| other != index);
            let leads = others.filter_map(|(_, other)| players[index].lead_over(other)).collect();
            players[index].summary.leads = leads;
        }

        let identities = &bookkeeping.identities;
        let setups = models.iter().map(|model| identities.with_served_name(&model.setup));
        Self {
            format: FORMAT.name,
            version: FORMAT.version,
            settings: SettingsWithModels { models: setups.collect(), common: settings.clone() },
            complete,
            warnings: Vec::new(),
            players,
            unfinished,
            faults: faults.to_vec(),
            spending,
        }
    }

    /// The results of the model `setup`, or `None` if it has no scored game.
    pub fn of_model(&self, setup: &ModelSetup) -> Option<&PlayerResults<S>> {
        self.players.iter().find(|player| player.is_model && player.name == setup.player)
    }
}

impl<S: Suite> PlayerResults<S> {
    /// Returns `None` if there are no games. A baseline has no `costs`.
    fn new(suite: &S, name: &str, games: Vec<S::Log>, costs: Option<&ModelCosts>) -> Option<Self> {
        let (score, metrics) = suite.summarise(&games)?;
        let usages = games.iter().map(|game| (game.usage(), game.move_count()));
        let usage = costs.map(|costs| UsageSummary::of(usages, costs));
        let summary = Summary { games: games.len(), score, leads: Vec::new(), metrics, usage };
        Some(Self { name: name.to_owned(), is_model: costs.is_some(), summary, games })
    }

    pub fn game_on(&self, seed: Seed) -> Option<&S::Log> {
        let index = self.games.binary_search_by_key(&seed.get(), |game| game.seed().get());
        self.games.get(index.ok()?)
    }

    /// Returns `None` if the two have no scored seed in common.
    pub fn lead_over(&self, other: &Self) -> Option<Lead> {
        let difference = |game: &S::Log| Some(game.score()? - other.game_on(game.seed())?.score()?);
        let differences: Vec<f64> = self.games.iter().filter_map(difference).collect();
        Some(Lead {
            over: other.name.clone(),
            is_model: other.is_model,
            games: differences.len(),
            difference: Estimate::of_mean(&differences)?,
        })
    }
}
