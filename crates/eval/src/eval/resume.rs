//! Going on from an earlier `results.json`, of any version.

use anyhow::ensure;
use serde::Deserialize;
use serde_json::Value;
use snake_llm::Tokens;

use super::{
    results::{AllSettings, ModelLogs},
    settings::SuiteName,
    suite::{Log, Suite},
};
use crate::contest::{Entrant, Fault, Faults, Setup, Spending};

/// The parts of the file that cannot be worked out again. Its suite decides what a log is.
#[derive(Deserialize)]
pub struct Stored {
    settings: AllSettings,
    players: Vec<StoredPlayer>,
    unfinished: Vec<Value>,
    #[serde(default)]
    faults: Vec<Fault>,
}

#[derive(Deserialize)]
struct StoredPlayer {
    name: String,
    is_model: bool,
    games: Vec<Value>,
}

impl Stored {
    /// How many games each model was to play, if there is any model.
    pub fn games_of_models(&self) -> Option<u16> {
        Some(self.settings.common.games).filter(|&games| games > 0 && !self.setups().is_empty())
    }

    pub fn suite(&self) -> SuiteName {
        self.settings.common.suite
    }

    pub fn has_model(&self, player: &str) -> bool {
        self.setups().iter().any(|setup| setup.player == player)
    }

    fn setups(&self) -> Vec<Setup> {
        match (&self.settings.model, &self.settings.models[..]) {
            (Some(profile), []) => vec![Setup::plain(profile.clone())],
            (_, models) => models.to_vec(),
        }
    }

    fn finished(&self, model: &Setup) -> impl Iterator<Item = &Value> {
        let players = self.players.iter().filter(|it| it.is_model && it.name == model.player);
        players.flat_map(|player| &player.games)
    }

    /// Those of version 1 may name no player.
    fn unfinished(&self, model: &Setup) -> impl Iterator<Item = &Value> {
        self.unfinished.iter().filter(|log| log.get("player").is_none_or(|it| *it == model.player))
    }

    /// A model that has not moved may be given other settings, since no game is lost by that.
    fn has_moved(&self, model: &Setup) -> bool {
        let has_moves =
            |log: &Value| log["steps"].as_u64() > Some(0) || log.get("outcome").is_some();
        self.finished(model).next().is_some() || self.unfinished(model).any(has_moves)
    }

    fn tokens(&self, model: &Setup) -> Option<Tokens> {
        let logs = self.finished(model).chain(self.unfinished(model));
        Tokens::total(logs.map(|log| Tokens::deserialize(&log["effort"]["tokens"]).ok()))
    }
}

/// The models of `stored` with their logs, each checked by playing it again, and their faults.
///
/// Any of `entrants` that has played there takes over from itself.
pub fn models<S: Suite>(
    stored: Stored,
    suite: &S,
    entrants: &mut [Entrant],
    spending: &Spending,
) -> anyhow::Result<(Vec<ModelLogs<S::Log>>, Faults)> {
    let settings = suite.settings();
    let setups = stored.setups();
    let conflict = settings.conflict_with(&stored.settings.common);
    if let Some(conflict) = &conflict {
        let is_unplayed = !setups.iter().any(|setup| stored.has_moved(setup));
        ensure!(is_unplayed, "it was made with other settings: {conflict}");
    }
    for player in stored.players.iter().filter(|player| player.is_model) {
        let is_known = setups.iter().any(|setup| setup.player == player.name);
        ensure!(is_known, "its settings have no model named {:?}", player.name);
    }
    let mut models = Vec::new();
    for setup in setups.iter().filter(|_| conflict.is_none()) {
        let entrant = entrants.iter_mut().find(|entrant| entrant.name() == setup.player);
        let is_as_before = entrant.as_ref().is_some_and(|it| it.setup.plays_like(setup));
        if !is_as_before && !stored.has_moved(setup) {
            continue;
        }
        entrant.map_or(Ok(()), |entrant| entrant.take_over(setup))?;
        let check = |saved: &Value| {
            let saved = S::Log::deserialize(saved)?;
            let seed = saved.seed();
            ensure!(settings.seeds().any(|it| it == seed), "seed {seed} is not in the run");
            Ok((seed.get(), suite.check(&saved)?))
        };
        let logs = stored.finished(setup).chain(stored.unfinished(setup)).map(check);
        let logs = logs.collect::<anyhow::Result<_>>()?;
        models.push(ModelLogs { setup: setup.clone(), logs });
    }
    for setup in &setups {
        spending.carry_over(setup, stored.tokens(setup))?;
    }
    let is_kept = |fault: &Fault| models.iter().any(|model| model.setup.player == fault.player);
    let faults = stored.faults.into_iter().filter(is_kept).collect();
    Ok((models, faults))
}
