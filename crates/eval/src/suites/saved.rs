//! Reading an evaluation's `results.json`, of any version.

use anyhow::ensure;
use serde::Deserialize;
use serde_json::Value;
use snake_llm::Profile;

use super::{
    results::PlayerLog,
    settings::{EvalSettings, SuiteName, Trial},
    suite::SeedLog,
};
use crate::{
    cost::Usage,
    models::ModelSetup,
    runner::{
        Fault, Participant, Repeat, Run,
        resume::{SavedRun, SavedSeat, SavedTask},
    },
};

/// The parts of the file that cannot be computed again. The logs stay as JSON, because their type
/// depends on the suite.
#[derive(Deserialize)]
pub struct SavedResults {
    settings: SavedSettings,
    players: Vec<SavedPlayer>,
    unfinished: Vec<Value>,
    #[serde(default)]
    faults: Vec<Fault>,
    #[serde(default)]
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct SavedSettings {
    /// The only model of version 1, which may have no `models`.
    model: Option<Profile>,
    #[serde(default)]
    models: Vec<ModelSetup>,
    #[serde(flatten)]
    common: EvalSettings,
}

#[derive(Deserialize)]
struct SavedPlayer {
    name: String,
    is_model: bool,
    games: Vec<Value>,
}

impl SavedResults {
    pub fn suite(&self) -> SuiteName {
        self.settings.common.suite
    }

    /// The number of seeds and of repeats that each model was to play, or `None` if there is no
    /// model.
    pub fn games_per_model(&self) -> Option<(u16, Repeat)> {
        let EvalSettings { games, repeats, .. } = self.settings.common;
        (games > 0 && !self.setups().is_empty()).then_some((games, repeats))
    }

    pub fn has_model(&self, player: &str) -> bool {
        self.setups().iter().any(|setup| setup.player == player)
    }

    fn setups(&self) -> Vec<ModelSetup> {
        match (&self.settings.model, &self.settings.models[..]) {
            (Some(profile), []) => vec![ModelSetup::plain(profile.clone())],
            (_, models) => models.to_vec(),
        }
    }

    /// The models and their logs, for a run with the settings `current`. The baselines' logs are
    /// left out, because every run plays them again.
    pub fn into_run(self, current: &EvalSettings) -> SavedRun<PlayerLog<Value>> {
        let setups = self.setups();
        let mut tasks = Vec::new();
        for model in self.players.into_iter().filter(|player| player.is_model) {
            tasks.extend(model.games.into_iter().map(|log| task(&model.name, log, true)));
        }
        for log in self.unfinished {
            // An unfinished game of version 1 may name no player, and belongs to the only model.
            let player = log["player"].as_str().or(setups.first().map(|setup| &*setup.player));
            let Some(player) = player.map(str::to_owned) else { continue };
            let has_moves = log["steps"].as_u64() > Some(0) || log.get("outcome").is_some();
            tasks.push(task(&player, log, has_moves));
        }
        SavedRun {
            settings_change: current.change_from(&self.settings.common),
            participants: setups.into_iter().map(Participant::model).collect(),
            tasks,
            faults: self.faults,
            runs: self.runs,
        }
    }
}

fn task(player: &str, log: Value, has_moves: bool) -> SavedTask<PlayerLog<Value>> {
    let usage = Usage::deserialize(&log["effort"]).ok();
    SavedTask {
        log: PlayerLog { player: player.to_owned(), log },
        has_moves,
        seats: vec![SavedSeat { player: player.to_owned(), usage }],
    }
}

impl PlayerLog<Value> {
    /// Parses the JSON as a log of a run with these `settings`.
    pub fn parse<L: SeedLog>(self, settings: &EvalSettings) -> anyhow::Result<PlayerLog<L>> {
        let log = L::deserialize(self.log)?;
        let Trial { seed, repeat } = log.trial();
        let is_in_run =
            settings.has_seed(seed) && (Repeat::FIRST..=settings.repeats).contains(&repeat);
        ensure!(is_in_run, "seed {seed}{} is not in the run", repeat.suffix());
        Ok(PlayerLog { player: self.player, log })
    }
}
