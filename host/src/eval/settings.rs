//! What an evaluation measures. Results are comparable only if these agree.

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Seed, Size};

use crate::model::Profile;

/// What must be the same for a run to be resumed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Profile>,
    #[serde(flatten)]
    pub size: Size,
    /// Game `i` has seed `seed + i`.
    pub seed: Seed,
    pub games: u16,
    pub max_steps: u32,
    /// Whether the model is told which moves do not die at once.
    pub safe_moves: bool,
}

impl Settings {
    pub fn seeds(&self) -> impl Iterator<Item = Seed> {
        (0..self.games).map(|game| Seed::from_bits(self.seed.get() + u64::from(game)))
    }

    /// Why a run with these settings cannot go on from an `earlier` one. It may add games.
    pub fn conflict_with(&self, earlier: &Self) -> Option<String> {
        let flat = |settings: &Self| {
            let mut fields = serde_json::json!(Self { model: None, ..settings.clone() });
            let model = serde_json::json!(settings.model);
            for (name, value) in model.as_object().into_iter().flatten() {
                fields[format!("model.{name}")] = value.clone();
            }
            fields
        };
        let now = flat(self);
        let then = flat(&Self { games: earlier.games.max(self.games), ..earlier.clone() });
        let mut names = [&now, &then].into_iter().filter_map(|all| all.as_object()).flatten();
        let (name, _) = names.find(|(name, _)| now[name] != then[name])?;
        Some(format!("{name} was {} and is now {}", then[name], now[name]))
    }
}

impl std::fmt::Display for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.seeds().last().filter(|&last| last != self.seed) {
            Some(last) => write!(f, "Seeds {} to {last}", self.seed)?,
            None => write!(f, "Seed {}", self.seed)?,
        }
        write!(f, " on {}, at most {} steps a game", self.size, self.max_steps)?;
        match (&self.model, self.safe_moves) {
            (None, _) => Ok(()),
            (Some(_), true) => f.write_str(", safe moves shown"),
            (Some(_), false) => f.write_str(", safe moves hidden"),
        }
    }
}
