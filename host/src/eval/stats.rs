//! From games to figures.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::{engine::FOOD_SCORE, stats::Mean};

use super::attempt::{Effort, Ending, GameLog};

/// A mean, with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// The 95% confidence interval of the mean, by Student's t. One game gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<_> = values.collect();
        let Mean { value: mean, standard_error } = Mean::of(&values)?;
        let ci95 = standard_error.map(|error| {
            let margin = t_975(values.len() - 1) * error;
            [mean - margin, mean + margin]
        });
        Some(Self { mean, ci95 })
    }
}

/// The 97.5th percentile of Student's t, to within 0.001.
fn t_975(freedom: usize) -> f64 {
    const SMALL: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    // Beyond the table, the series in 1/freedom about the normal's percentile is close enough.
    let x = 1.0 / freedom as f64;
    let series = 1.95996 + x * (2.37227 + x * (2.82250 + x * 2.55585));
    SMALL.get(freedom - 1).copied().unwrap_or(series)
}

fn per(total: f64, count: f64) -> Option<f64> {
    (count > 0.0).then(|| total / count)
}

/// One player's figures over all its games.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub games: usize,
    pub score: Estimate,
    /// The model's score less this player's, paired by seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_lead: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps_per_food: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortest_per_food: Option<f64>,
    pub endings: BTreeMap<Ending, usize>,
    #[serde(flatten)]
    pub cost: Option<Cost>,
}

/// What a model's games took in tokens, time and lost replies.
#[derive(Debug, Serialize)]
pub struct Cost {
    pub refused_moves: u64,
    pub cut_replies: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_tokens_per_move: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_tokens_per_move: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds_per_move: Option<f64>,
}

impl Summary {
    /// `None` without games. `model` holds the model's games on the same seeds, if any.
    pub fn of(games: &[GameLog], model: &[GameLog]) -> Option<Self> {
        let total = |part: fn(&GameLog) -> u32| games.iter().map(part).map(f64::from).sum::<f64>();
        let foods = total(|game| game.score / FOOD_SCORE);
        let leads = model.iter().zip(games).map(|(m, g)| f64::from(m.score) - f64::from(g.score));
        let mut endings = BTreeMap::new();
        for ending in games.iter().filter_map(|game| game.ending) {
            *endings.entry(ending).or_default() += 1;
        }
        let mut score = Estimate::of(games.iter().map(|game| game.score.into()))?;
        // No score is negative.
        score.ci95 = score.ci95.map(|[low, high]| [low.max(0.0), high]);
        let efforts: Option<Vec<_>> = games.iter().map(|game| game.effort).collect();
        Some(Self {
            games: games.len(),
            score,
            model_lead: Estimate::of(leads),
            steps_per_food: per(total(|game| game.food_steps), foods),
            shortest_per_food: per(total(|game| game.shortest_steps), foods),
            endings,
            cost: efforts.map(|efforts| Cost::of(&efforts, total(|game| game.steps))),
        })
    }
}

impl Cost {
    fn of(efforts: &[Effort], steps: f64) -> Self {
        let per_move = |part: fn(&Effort) -> Option<u64>| {
            let parts = efforts.iter().map(|effort| part(effort).map(|count| count as f64));
            per(parts.sum::<Option<f64>>()?, steps)
        };
        Self {
            refused_moves: efforts.iter().map(|effort| u64::from(effort.refused)).sum(),
            cut_replies: efforts.iter().map(|effort| u64::from(effort.cut_replies)).sum(),
            input_tokens_per_move: per_move(|effort| Some(effort.tokens?.input)),
            output_tokens_per_move: per_move(|effort| Some(effort.tokens?.output)),
            seconds_per_move: per_move(|effort| Some(effort.milliseconds)).map(|ms| ms / 1000.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_match_the_published_table() {
        for (freedom, t) in [(1, 12.706), (9, 2.262), (10, 2.228), (30, 2.042), (1000, 1.962)] {
            assert!((t_975(freedom) - t).abs() < 0.001, "{freedom}");
        }
    }

    #[test]
    fn an_interval_needs_two_games() {
        let estimate = |values: &[f64]| Estimate::of(values.iter().copied());
        assert_eq!(estimate(&[]), None);
        assert_eq!(estimate(&[30.0]), Some(Estimate { mean: 30.0, ci95: None }));
        // The standard error of these is √50.
        let [low, high] = estimate(&[10.0, 20.0, 30.0, 40.0, 50.0]).unwrap().ci95.unwrap();
        assert_eq!(format!("{low:.2} {high:.2}"), "10.37 49.63");
    }
}
