//! A move's label holds whatever the seed, by brute force and by play.

use proptest::prelude::*;
use snake_shared::engine::{Direction, Direction::*, GameKind, Position, Rng, Ruleset, Seed, Size};
use snake_solver::{
    bots::BuiltInBot,
    prover::{Judgement, Label, is_trap, judge, label},
    work::WorkBudget,
};

use crate::{
    brute_force::{self, after},
    support::{Cells, cells, seeded, seeds, size, sizes, snake},
};

/// The seeds whose food each label is checked against. None of them made the position.
const OTHER_SEEDS: [u64; 3] = [11, 12, 13];

fn position(body: Cells, food: (u8, u8)) -> Position {
    Position::new(Ruleset::CLASSIC, size(6, 6), vec![snake(body)], cells(&[food]))
}

/// The last positions of a careful game that stays out of traps for as long as it can.
fn late_positions(rules: Ruleset, size: Size, seed: Seed) -> Vec<Position> {
    let mut position = rules.start(seed, size, 1).unwrap();
    let mut rng = Rng::new(seed.get());
    let mut positions = Vec::new();
    while !position.is_over() && position.turn < 400 {
        positions.push(position.clone());
        let mut direction = BuiltInBot::Careful.choose(&position, 0, &mut rng);
        if is_trap(&position, direction) {
            direction = rng.pick(&position.safe_moves(0)).unwrap();
        }
        seed.play(&mut position, &[direction]).unwrap();
    }
    positions.into_iter().rev().step_by(3).take(8).collect()
}

fn check(position: &Position, direction: Direction, seed: Seed) {
    let label = label(position, direction);
    let context = format!("{direction} is {label:?} on seed {seed} in {position:?}");
    assert_eq!(label == Label::Fatal, !position.safe_moves(0).contains(&direction), "{context}");
    assert_eq!(matches!(label, Label::Lost { .. }), is_trap(position, direction), "{context}");
    match label {
        Label::Lost { depth } => {
            let next = after(position, seed, &[direction]);
            assert_eq!(1 + brute_force::most_steps(&next, seed, 99), depth as usize, "{context}");
        }
        Label::Safe { escape } => {
            assert_eq!(escape[0], direction, "{context}");
            let mut without_new_food = position.clone();
            for &step in &escape {
                without_new_food.step(&[step]).unwrap();
            }
            assert!(without_new_food.snakes[0].is_alive(), "{context}");

            let next = after(position, seed, &[direction]);
            assert!(next.is_over() || !brute_force::is_lost(&next, seed), "{context}");
            let meals = (without_new_food.score() - position.score()) / 10;
            let has_eaten_early = meals > 0 && !eats_only_at_the_end(position, &escape);
            if !has_eaten_early {
                assert!(brute_force::is_escape(position, seed, &escape), "{context}");
            } else if !next.is_over() {
                // New food may lie on the escape, so this seed needs one of its own.
                let judgement = judge(&next, seed, &mut WorkBudget::new(20_000_000));
                let Judgement::Safe(own) = judgement else { panic!("{context}: {judgement:?}") };
                assert!(brute_force::is_escape(&next, seed, &own), "{context}");
            }
        }
        Label::Fatal | Label::Unknown => {}
    }
}

fn eats_only_at_the_end(position: &Position, moves: &[Direction]) -> bool {
    let mut position = position.clone();
    moves[..moves.len() - 1].iter().all(|&step| position.step(&[step]).is_ok())
        && !position.food.is_empty()
}

#[test]
fn eating_is_safe_only_if_no_next_food_could_shut_the_snake_in() {
    // The snake eats its way into the top row, which its tail opens just in time.
    let body = [(0, 0), (0, 1), (1, 1), (2, 1), (3, 1), (4, 1), (4, 0), (5, 0), (5, 1)];
    let at_the_mercy_of_the_seed = position(&body[..7], (1, 0));
    assert_eq!(label(&at_the_mercy_of_the_seed, Right), Label::Unknown);
    assert!(matches!(label(&position(&body[..5], (1, 0)), Right), Label::Safe { .. }));
    assert_eq!(label(&position(&body, (1, 0)), Right), Label::Lost { depth: 3 });
}

#[test]
fn a_board_that_can_only_be_filled_by_eating_at_every_step_is_not_lost() {
    let rows = (0..6).flat_map(|y| (0..6).map(move |x| (if y % 2 == 0 { x } else { 5 - x }, y)));
    let with_free_cells =
        |count: u8| position(&Vec::from_iter(rows.clone().skip(count.into())), (count - 1, 0));
    assert_eq!(label(&with_free_cells(1), Left), Label::Safe { escape: vec![Left] });
    assert_eq!(label(&with_free_cells(2), Left), Label::Safe { escape: vec![Left; 2] });
    assert_eq!(label(&with_free_cells(3), Left), Label::Unknown);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_label_holds_for_other_seeds(
        rules in prop::sample::select(Vec::from_iter(GameKind::Classic.rulesets())),
        size in sizes(7),
        seed in seeds(),
    ) {
        for position in late_positions(rules, size, seed) {
            for direction in Direction::ALL {
                for other in OTHER_SEEDS {
                    check(&position, direction, Seed::from_bits(other));
                }
            }
        }
    }
}
