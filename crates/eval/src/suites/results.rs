//! The content of an evaluation's `results.json`.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_models::Spending;
use snake_shared::engine::Seed;
use snake_system::{format::Format, spreadsheet::text_cell};

use super::{
    baseline::BaselineLogs,
    leads::{self, Lead, Scores},
    settings::{EvalSettings, Trial},
    suite::{SeedLog, Suite, by_seed, mean_score},
};
use crate::{
    cost::{ModelCosts, UsageSummary},
    models::ModelSetup,
    runner::{Bookkeeping, Fault, Faults, Repeat, Run, TaskState},
    stats::Estimate,
    storage::spreadsheet::{self, Row},
};

pub const FORMAT: Format = Format { name: "snake-mcp-eval", version: 4, noun: "evaluation" };

/// A model with its logs, finished or not.
pub struct ModelLogs<L> {
    pub setup: ModelSetup,
    by_trial: BTreeMap<(u64, Repeat), L>,
}

impl<L: SeedLog> ModelLogs<L> {
    pub fn new(setup: ModelSetup) -> Self {
        Self { setup, by_trial: BTreeMap::new() }
    }

    pub fn get(&self, Trial { seed, repeat }: Trial) -> Option<&L> {
        self.by_trial.get(&(seed.get(), repeat))
    }

    pub fn insert(&mut self, log: L) {
        let Trial { seed, repeat } = log.trial();
        self.by_trial.insert((seed.get(), repeat), log);
    }

    pub fn iter(&self) -> impl Iterator<Item = &L> {
        self.by_trial.values()
    }

    /// Splits the logs into those that are scored and those that are not yet. A gap in one repeat
    /// of the seeds does not affect the others.
    pub fn partition_scored(&self, settings: &EvalSettings, faults: &Faults) -> (Vec<L>, Vec<L>) {
        let task = |trial: Trial| {
            let state = match self.get(trial) {
                Some(log) if log.is_finished() => TaskState::Finished,
                Some(log) if log.move_count() > 0 => TaskState::Started,
                _ => TaskState::NotStarted,
            };
            (trial.task_id(&self.setup.player), state)
        };
        let first_gap = |repeat| {
            let series = Vec::from_iter(settings.seeds().map(|seed| task(Trial { seed, repeat })));
            (repeat, settings.seed.get() + faults.scorable_prefix(&series) as u64)
        };
        let first_gaps = BTreeMap::from_iter(settings.repeats.and_earlier().map(first_gap));
        let is_scored =
            |log: &L| log.is_finished() && log.seed().get() < first_gaps[&log.trial().repeat];
        self.iter().cloned().partition(is_scored)
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct EvalResults<S: Suite> {
    format: &'static str,
    version: u64,
    pub runs: Vec<Run>,
    pub settings: SettingsWithModels,
    /// Whether every model has played every seed to its end, in every repeat.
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
    /// The number of distinct seeds, which is the size of the sample behind the interval.
    pub seeds: usize,
    pub score: Estimate,
    /// A model's lead over each other player. A baseline has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<Lead>,
    #[serde(flatten)]
    pub metrics: Metrics,
    #[serde(flatten)]
    pub usage: Option<UsageSummary>,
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
            complete &= scored.len() == settings.trial_count();
            players.extend(PlayerResults::new(suite, &setup.player, scored, Some(&costs)));
            let with_player = |log| PlayerLog { player: setup.player.clone(), log };
            unfinished.extend(unscored.into_iter().map(with_player));
        }

        let model_count = players.len();
        for BaselineLogs { name, logs } in baselines {
            // Beside models, a baseline is scored only on the seeds that some model is scored on.
            let models = &players[..model_count];
            let is_compared = |log: &&S::Log| {
                models.is_empty()
                    || models.iter().any(|model| !model.games_on(log.seed()).is_empty())
            };
            let games = logs.iter().filter(is_compared).cloned().collect();
            players.extend(PlayerResults::new(suite, name, games, None));
        }
        let leads = leads::of_all(&Vec::from_iter(players.iter().map(PlayerResults::scores)));
        for (player, leads) in players.iter_mut().zip(leads) {
            player.summary.leads = leads;
        }

        let identities = &bookkeeping.identities;
        let setups = models.iter().map(|model| identities.with_served_names(&model.setup));
        Self {
            format: FORMAT.name,
            version: FORMAT.version,
            runs: bookkeeping.runs(),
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

    /// The settings of `player`, unless it is a baseline.
    pub fn setup_of(&self, player: &PlayerResults<S>) -> Option<&ModelSetup> {
        self.settings.models.iter().find(|setup| player.is_model && setup.player == player.name)
    }

    /// The content of `games.csv`.
    pub fn spreadsheet(&self) -> Vec<u8> {
        let row = |player: &PlayerResults<S>, log: &S::Log| {
            let Trial { seed, repeat } = log.trial();
            let mut cells = vec![
                self.settings.common.suite.name().to_owned(),
                text_cell(&player.name),
                player.is_model.to_string(),
                seed.to_string(),
                repeat.to_string(),
            ];
            cells.extend(log.cells());
            Row { cells, model: self.setup_of(player), usage: log.usage() }
        };
        let rows = self.players.iter().flat_map(|it| it.games.iter().map(move |log| row(it, log)));
        let columns =
            [&["suite", "player", "is_model", "seed", "repeat"], S::Log::COLUMNS].concat();
        spreadsheet::write(&columns, rows)
    }
}

impl<S: Suite> PlayerResults<S> {
    /// Returns `None` if there are no games. A baseline has no `costs`.
    fn new(suite: &S, name: &str, games: Vec<S::Log>, costs: Option<&ModelCosts>) -> Option<Self> {
        let (score, metrics) = suite.summarise(&games)?;
        let usages = games.iter().map(|game| (game.usage(), game.move_count()));
        let usage = costs.map(|costs| UsageSummary::of(usages, costs));
        let seeds = by_seed(&games).count();
        let summary =
            Summary { games: games.len(), seeds, score, leads: Vec::new(), metrics, usage };
        Some(Self { name: name.to_owned(), is_model: costs.is_some(), summary, games })
    }

    /// The scored repeats of `seed`.
    pub fn games_on(&self, seed: Seed) -> &[S::Log] {
        let start = self.games.partition_point(|game| game.seed().get() < seed.get());
        let end = self.games.partition_point(|game| game.seed().get() <= seed.get());
        &self.games[start..end]
    }

    pub fn lead_over(&self, other: &Self) -> Option<&Lead> {
        let is_other = |lead: &&Lead| lead.over == other.name && lead.is_model == other.is_model;
        self.summary.leads.iter().find(is_other)
    }

    fn scores(&self) -> Scores<'_> {
        let means = by_seed(&self.games).map(|logs| (logs[0].seed().get(), mean_score(logs)));
        Scores { name: &self.name, is_model: self.is_model, by_seed: means.collect() }
    }
}
