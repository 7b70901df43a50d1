//! The planning horizon: the depth at which a player falls to half way between perfect and chance.
//!
//! Accuracy is taken never to rise with depth. The best fit of that shape, which is the isotonic
//! regression, crosses a level just where the running sum of the distances above that level peaks.
//! So no curve has to be assumed, and one unlucky depth does not end the count.

use serde::Serialize;
use snake_shared::engine::Rng;

const RESAMPLES: usize = 400;

/// Half a step outside the depths that were asked, it means "there or beyond".
#[derive(Debug, PartialEq, Serialize)]
pub struct Horizon {
    pub depth: f64,
    /// By resampling the answers. There is none if all resamples agree, since it would claim certainty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci95: Option<[f64; 2]>,
}

impl Horizon {
    /// For each depth, shallowest first, how far each answer lies above half way. `None` for none.
    pub fn of(margins: &[(u32, Vec<f64>)]) -> Option<Self> {
        let depths = Vec::from_iter(margins.iter().map(|(depth, _)| f64::from(*depth)));
        let between = depths.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        let (before, after) = (depths.first()? - 0.5, depths.last()? + 0.5);
        let crossings = Vec::from_iter([before].into_iter().chain(between).chain([after]));

        let place = |(place, (_, margins)): (usize, &(u32, Vec<f64>))| {
            Vec::from_iter(margins.iter().map(|&margin| (place, margin)))
        };
        let answers = Vec::from_iter(margins.iter().enumerate().flat_map(place));
        let crossing = |answers: &mut dyn Iterator<Item = (usize, f64)>| {
            let mut sums = vec![0.0; depths.len()];
            answers.for_each(|(place, margin)| sums[place] += margin);
            crossings[peak(&sums)]
        };
        let mut rng = Rng::new(0);
        let mut resampled =
            Vec::from_iter((0..RESAMPLES).map(|_| {
                crossing(&mut (0..answers.len()).map(|_| answers[rng.below(answers.len())]))
            }));
        resampled.sort_by(f64::total_cmp);
        let (depth, tail) = (crossing(&mut answers.iter().copied()), RESAMPLES / 40);
        let ci95 = [resampled[tail].min(depth), resampled[RESAMPLES - 1 - tail].max(depth)];
        Some(Self { depth, ci95: (ci95[0] < ci95[1]).then_some(ci95) })
    }
}

/// How many of `values`, from the first, have the highest sum.
fn peak(values: &[f64]) -> usize {
    let (mut sum, mut highest, mut count) = (0.0, 0.0, 0);
    for (place, value) in values.iter().enumerate() {
        sum += value;
        if sum > highest {
            (highest, count) = (sum, place + 1);
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 20 puzzles with two choices at each depth from 2 on, `right` were solved.
    fn horizon(right: &[usize]) -> Horizon {
        let margins = |right| (0..20).map(|it| if it < right { 0.25 } else { -0.75 }).collect();
        Horizon::of(&Vec::from_iter((2..).zip(right.iter().copied().map(margins)))).unwrap()
    }

    #[test]
    fn it_lies_where_accuracy_passes_three_quarters_for_good() {
        assert_eq!(horizon(&[20, 20, 20, 10, 10]).depth, 4.5);
        assert_eq!(horizon(&[20, 13, 20, 18, 10, 16, 9]).depth, 5.5);
    }

    #[test]
    fn it_lies_outside_the_depths_for_a_player_that_never_or_always_falls() {
        assert_eq!(horizon(&[20, 20, 20]), Horizon { depth: 4.5, ci95: None });
        assert_eq!(horizon(&[9, 10, 11]).depth, 1.5);
        assert_eq!(Horizon::of(&[]), None);
    }

    #[test]
    fn a_slow_fall_has_a_wider_interval_than_a_cliff() {
        let width = |right| horizon(right).ci95.map(|[low, high]| high - low);
        assert_eq!(width(&[20, 20, 20, 0, 0, 0]), None);
        assert!(width(&[18, 17, 16, 14, 13, 12]) >= Some(3.0));
    }
}
