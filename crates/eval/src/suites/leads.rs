//! How far each model is ahead of each other player, and whether that could be chance.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::stats::{Estimate, Significance, paired_p_value};

/// A player, with its mean score on each seed.
pub struct Scores<'a> {
    pub name: &'a str,
    pub is_model: bool,
    pub by_seed: BTreeMap<u64, f64>,
}

/// The mean difference in score from another player, on the seeds that are scored for both.
#[derive(Serialize)]
pub struct Lead {
    pub over: String,
    pub is_model: bool,
    /// The number of those seeds.
    games: usize,
    #[serde(flatten)]
    pub difference: Estimate,
    #[serde(flatten)]
    pub significance: Significance,
}

/// The leads of each of `players`, in which the models come first. A baseline has none.
///
/// Every pair that has a model and a seed in common is one comparison of a single family.
pub fn of_all(players: &[Scores]) -> Vec<Vec<Lead>> {
    let mut pairs = Vec::new();
    for first in (0..players.len()).filter(|&index| players[index].is_model) {
        pairs.extend((first + 1..players.len()).map(|second| [first, second]));
    }
    let differences_of = |[first, second]: [usize; 2]| {
        let difference =
            |(seed, score): (_, &f64)| Some(score - players[second].by_seed.get(seed)?);
        Vec::from_iter(players[first].by_seed.iter().filter_map(difference))
    };
    pairs.retain(|&pair| !differences_of(pair).is_empty());
    let p_values = Vec::from_iter(pairs.iter().map(|&pair| paired_p_value(&differences_of(pair))));

    let mut leads = Vec::from_iter(players.iter().map(|_| Vec::new()));
    for ([first, second], significance) in pairs.into_iter().zip(Significance::of_family(&p_values))
    {
        for pair @ [leader, other] in [[first, second], [second, first]] {
            let differences = differences_of(pair);
            if let Some(difference) = Estimate::of_mean(&differences)
                && players[leader].is_model
            {
                let Scores { name, is_model, .. } = players[other];
                let games = differences.len();
                let lead = Lead { over: name.into(), is_model, games, difference, significance };
                leads[leader].push(lead);
            }
        }
    }
    leads
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVALUATIONS: usize = 2000;
    const SEEDS: u64 = 25;

    /// An evaluation of models whose true mean scores are 100 plus each of `skills`. Every score is
    /// skewed, and is half the luck of its seed and half that of its repeat.
    fn simulate(skills: &[f64], repeats: usize, random: &mut fastrand::Rng) -> Vec<Vec<Lead>> {
        let mut luck = || -50.0 * random.f64().ln();
        let player = |skill: &f64| {
            // A seed suits one model and not another, so pairing does not remove its luck.
            let mut mean_on =
                |_| luck() + (0..repeats).map(|_| skill + luck()).sum::<f64>() / repeats as f64;
            let by_seed = (0..SEEDS).map(|seed| (seed, mean_on(seed))).collect();
            Scores { name: "", is_model: true, by_seed }
        };
        of_all(&Vec::from_iter(skills.iter().map(player)))
    }

    fn share(mut holds: impl FnMut() -> bool) -> f64 {
        (0..EVALUATIONS).filter(|_| holds()).count() as f64 / EVALUATIONS as f64
    }

    #[test]
    fn an_interval_covers_the_true_lead_however_often_the_seeds_are_repeated() {
        let mut random = fastrand::Rng::with_seed(1);
        for repeats in [1, 3, 10] {
            let coverage = share(|| {
                let leads = simulate(&[20.0, 0.0], repeats, &mut random);
                let [low, high] = leads[0][0].difference.ci95.unwrap();
                (low..=high).contains(&20.0)
            });
            println!("coverage of a lead with {repeats} repeats: {coverage:.3}");
            assert!((0.935..0.965).contains(&coverage), "{repeats}: {coverage}");
        }
    }

    #[test]
    fn among_six_equal_models_a_lead_is_seldom_called_significant() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut with_any_lead = |is_called: fn(&Significance) -> bool| {
            let mut leads = || simulate(&[0.0; 6], 3, &mut random).into_iter().flatten();
            share(|| leads().any(|lead| is_called(&lead.significance)))
        };
        let corrected = with_any_lead(|test| test.significant);
        let uncorrected = with_any_lead(|test| test.p_value < 0.05);
        println!("false alarms: {corrected:.3}, and {uncorrected:.3} without the correction");
        assert!(corrected < 0.055, "{corrected}");
        assert!(uncorrected > 0.25, "{uncorrected}");
    }

    #[test]
    fn a_real_lead_is_still_found() {
        let mut random = fastrand::Rng::with_seed(1);
        let skills = [80.0, 0.0, 0.0, 0.0];
        let power = share(|| simulate(&skills, 3, &mut random)[0][0].significance.significant);
        assert!(power > 0.9, "{power}");
    }
}
