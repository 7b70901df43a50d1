//! Going on from an earlier `results.json`, of any version.

use anyhow::ensure;
use serde::Deserialize;
use serde_json::Value;

use super::{
    results::{AllSettings, ModelLogs},
    suite::{Log, Suite},
};
use crate::contest::{Entrant, Setup};

/// The parts of the file that cannot be worked out again. Its suite decides what a log is.
#[derive(Deserialize)]
pub struct Stored {
    settings: AllSettings,
    players: Vec<StoredPlayer>,
    unfinished: Vec<Value>,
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

    /// Until it has, other settings lose nothing.
    fn has_moved(&self, model: &Setup) -> bool {
        self.finished(model).next().is_some()
            || self.unfinished(model).any(|log| log["steps"].as_u64() > Some(0))
    }
}

/// The models of `stored` with their logs, each checked by playing it again.
///
/// Any of `entrants` that has played there takes over from itself.
pub fn models<S: Suite>(
    stored: Stored,
    suite: &S,
    entrants: &mut [Entrant],
) -> anyhow::Result<Vec<ModelLogs<S::Log>>> {
    let (settings, setups) = (suite.settings(), stored.setups());
    if let Some(conflict) = settings.conflict_with(&stored.settings.common) {
        let is_unplayed = !setups.iter().any(|setup| stored.has_moved(setup));
        ensure!(is_unplayed, "it was made with other settings: {conflict}");
        return Ok(Vec::new());
    }
    for player in stored.players.iter().filter(|player| player.is_model) {
        let is_known = setups.iter().any(|setup| setup.player == player.name);
        ensure!(is_known, "its settings have no model named {:?}", player.name);
    }
    let mut models = Vec::new();
    for setup in setups {
        let entrant = entrants.iter_mut().find(|entrant| entrant.name() == setup.player);
        let is_as_before = entrant.as_ref().is_some_and(|it| it.setup.profile == setup.profile);
        // What was paid stays in the results, and so in a budget, even if it bought no move.
        let has_paid = setup.price.is_some() && stored.unfinished(&setup).next().is_some();
        if is_as_before || stored.has_moved(&setup) {
            entrant.map_or(Ok(()), |entrant| entrant.take_over(&setup))?;
        } else if !has_paid {
            continue;
        }
        let check = |saved: &Value| {
            let saved = S::Log::deserialize(saved)?;
            let seed = saved.seed();
            ensure!(settings.seeds().any(|it| it == seed), "seed {seed} is not in the run");
            Ok((seed.get(), suite.check(&saved)?))
        };
        let logs = stored.finished(&setup).chain(stored.unfinished(&setup)).map(check);
        let logs = logs.collect::<anyhow::Result<_>>()?;
        models.push(ModelLogs { setup, logs });
    }
    Ok(models)
}
