//! The contents of `results.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use snake_llm::Profile;
use snake_shared::engine::Seed;

use super::{
    settings::{Settings, SuiteName},
    suite::{Log, Suite},
};
use crate::contest::{
    Estimate, Expenses, Fault, Faults, Format, Records, Setup, Spent, TaskId, TaskState, Usage,
};

pub const FORMAT: Format = Format { name: "snake-mcp-eval", version: 2, noun: "evaluation" };

/// A model, with its logs by seed, finished or not.
pub struct ModelLogs<L> {
    pub setup: Setup,
    pub logs: BTreeMap<u64, L>,
}

impl<L: Log> ModelLogs<L> {
    /// The games that count, and the rest.
    fn split(&self, settings: &Settings, faults: &Faults) -> (Vec<L>, Vec<L>) {
        let task = |seed: Seed| {
            let state = match self.logs.get(&seed.get()) {
                Some(log) if log.score().is_some() => TaskState::Finished,
                Some(log) if log.moves() > 0 => TaskState::Begun,
                _ => TaskState::Unbegun,
            };
            (TaskId { seed: seed.get(), players: vec![self.setup.player.clone()] }, state)
        };
        let countable = faults.countable(&Vec::from_iter(settings.seeds().map(task)));
        let first_gap = settings.seed.get() + countable as u64;
        let counts = |log: &L| log.score().is_some() && log.seed().get() < first_gap;
        self.logs.values().cloned().partition(counts)
    }
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Results<S: Suite> {
    format: &'static str,
    version: u64,
    pub settings: AllSettings,
    /// Whether every model has played every seed to its end.
    pub complete: bool,
    /// What limits the figures' worth.
    pub warnings: Vec<String>,
    /// The models that have a game that counts, and then the baselines.
    pub players: Vec<Player<S>>,
    /// The games that do not count yet: they were cut off, or an earlier seed's game was.
    pub unfinished: Vec<Unfinished<S::Log>>,
    /// Why games could not be finished.
    faults: Vec<Fault>,
    /// All that each model has cost.
    pub spending: Vec<Spent>,
}

#[derive(Serialize, Deserialize)]
pub struct AllSettings {
    /// Version 1's only model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Profile>,
    #[serde(default)]
    pub models: Vec<Setup>,
    #[serde(flatten)]
    pub common: Settings,
}

#[derive(Serialize)]
pub struct Unfinished<L> {
    pub player: String,
    #[serde(flatten)]
    pub log: L,
}

/// A model or a baseline, with its games that count.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct Player<S: Suite> {
    pub name: String,
    pub is_model: bool,
    pub summary: Summary<S::Figures>,
    pub games: Vec<S::Log>,
}

/// One player's figures over all its games.
#[derive(Serialize)]
pub struct Summary<F> {
    pub games: usize,
    pub score: Estimate,
    /// A model's, over each other player.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<Lead>,
    /// For a baseline beside a single model, that one's lead.
    #[serde(skip_serializing_if = "Option::is_none")]
    model_lead: Option<Estimate>,
    #[serde(flatten)]
    pub figures: F,
    #[serde(flatten)]
    pub usage: Option<Usage>,
}

/// The mean difference in score from another player, on the seeds that both have finished.
#[derive(Serialize)]
pub struct Lead {
    over: String,
    is_model: bool,
    games: usize,
    #[serde(flatten)]
    pub difference: Estimate,
}

impl<S: Suite> Results<S> {
    pub fn new(
        suite: &S,
        models: &[ModelLogs<S::Log>],
        baselines: &[(&str, Vec<S::Log>)],
        records: &Records,
    ) -> Self {
        let settings = suite.settings();
        let faults = records.faults.lock();
        let spending = records.spending.totals();
        let (mut players, mut unfinished, mut complete) = (Vec::new(), Vec::new(), true);
        for model @ ModelLogs { setup, .. } in models {
            let (games, rest) = model.split(settings, &faults);
            let expenses = Expenses::new(setup, &spending, rest.iter().filter_map(Log::effort));
            complete &= games.len() == usize::from(settings.games);
            players.extend(Player::new(suite, &setup.player, Some(&expenses), games));
            let player = || setup.player.clone();
            unfinished.extend(rest.into_iter().map(|log| Unfinished { player: player(), log }));
        }
        let model_count = players.len();
        for (name, games) in baselines {
            // A part of a run is compared on its own seeds only.
            let models = &players[..model_count];
            let is_played = |game: &&S::Log| models.iter().any(|it| it.game_like(game).is_some());
            let games = games.iter().filter(|game| models.is_empty() || is_played(game));
            players.extend(Player::new(suite, name, None, games.cloned().collect()));
        }
        add_leads(&mut players, model_count);

        // Whatever version 1 can hold is written in it, so that every release reads it.
        let models =
            Vec::from_iter(models.iter().map(|model| records.identities.completed(&model.setup)));
        let is_version_1 = settings.suite == SuiteName::Classic
            && models.len() <= 1
            && models.iter().all(Setup::is_plain);
        let model = models.first().filter(|_| is_version_1).map(|it| it.profile.clone());
        Self {
            format: FORMAT.name,
            version: if is_version_1 { 1 } else { FORMAT.version },
            settings: AllSettings { model, models, common: settings.clone() },
            complete,
            warnings: Vec::new(),
            players,
            unfinished,
            faults: faults.to_vec(),
            spending,
        }
    }
}

fn add_leads<S: Suite>(players: &mut [Player<S>], model_count: usize) {
    for model in 0..model_count {
        for other in (0..players.len()).filter(|&other| other != model) {
            let lead = players[model].lead_over(&players[other]);
            if model_count == 1 {
                players[other].summary.model_lead = lead.as_ref().map(|lead| lead.difference);
            }
            players[model].summary.leads.extend(lead);
        }
    }
}

impl<S: Suite> Player<S> {
    /// `None` without games.
    fn new(suite: &S, name: &str, model: Option<&Expenses>, games: Vec<S::Log>) -> Option<Self> {
        let (score, figures) = suite.summarise(&games)?;
        let efforts = games.iter().map(|game| (game.effort(), game.moves()));
        let usage = model.map(|expenses| Usage::of(efforts, expenses));
        let (leads, model_lead) = Default::default();
        let summary = Summary { games: games.len(), score, leads, model_lead, figures, usage };
        Some(Self { name: name.to_owned(), is_model: model.is_some(), summary, games })
    }

    /// Its game on the same seed as `other`.
    pub fn game_like(&self, other: &S::Log) -> Option<&S::Log> {
        let place = self.games.binary_search_by_key(&other.seed().get(), |it| it.seed().get());
        self.games.get(place.ok()?)
    }

    pub fn lead_over(&self, other: &Self) -> Option<Lead> {
        let difference = |game: &S::Log| Some(game.score()? - other.game_like(game)?.score()?);
        let differences = Vec::from_iter(self.games.iter().filter_map(difference));
        Some(Lead {
            over: other.name.clone(),
            is_model: other.is_model,
            games: differences.len(),
            difference: Estimate::of(differences.into_iter())?,
        })
    }
}
