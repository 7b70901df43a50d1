//! The prover against brute force, on crowded boards.

#[path = "../../tests/suite/match_brute_force.rs"]
mod brute_force;

use proptest::prelude::*;
use snake_shared::engine::{GameKind, Rng};

use super::*;
use crate::testing::{position, seeded};

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn each_answer_is_that_of_brute_force(
        rules in prop::sample::select(Vec::from_iter(GameKind::Match.rulesets())),
        seats in 1..=6usize,
        luck: u64,
    ) {
        let mut rng = Rng::new(luck);
        let position = position(rules, 7, 7, seats, &mut rng);
        let living = Vec::from_iter(position.living().map(|(seat, _)| seat));
        let seat = rng.pick(&living).unwrap();
        let horizon = [9, 6, 4, 3, 2, 1][living.len() - 1];
        let table = &mut ProofTable::default();
        let work = &mut WorkBudget::new(usize::MAX);
        let mut prover = SurvivalProver { position: &position, seat, table, work };

        for first in Direction::ALL {
            let is_safe = |turns| brute_force::is_safe(&position, seat, first, turns);
            let kill = (1..=horizon).find(|&turns| !is_safe(turns));
            assert_eq!(prover.killable_in(first, horizon).unwrap(), kill, "{first}");
        }
        let shortest = (1..=horizon).find(|&turns| brute_force::is_forced(&position, seat, turns));
        let line = prover.forced_kill(horizon).unwrap();
        assert_eq!(line.as_ref().map(|line| line.len() as u32), shortest);
        let mut position = position.clone();
        for (moves, turns_left) in line.iter().flatten().zip((1..=shortest.unwrap_or(0)).rev()) {
            assert!(brute_force::is_forced(&position, seat, turns_left));
            position.step(moves).unwrap();
        }
        assert_eq!(position.snakes[seat].is_alive(), line.is_none());
    }
}
