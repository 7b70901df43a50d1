//! What holds on every turn of any game.

use std::collections::HashSet;

use proptest::prelude::*;
use snake_shared::{
    engine::{Cause, Direction, FOOD_SCORE, GameKind, Position, Rng, Ruleset, Seed},
    wire::Step,
};
use snake_solver::bots::BuiltInBot;

use crate::support::{seeded, seeds, size, sizes};

/// Plays up to 300 turns, with a viewer who follows without the seed.
fn play_checked(seed: Seed, mut position: Position) {
    let mut rng = Rng::new(seed.get());
    let mut viewer = position.clone();
    while !position.is_over() && position.turn < 300 {
        check_position(&position);
        check_safe_moves(&position);
        let moves: Vec<_> = (0..position.snakes.len())
            .map(|seat| {
                [BuiltInBot::Random, BuiltInBot::Greedy][rng.below(2)]
                    .choose(&position, seat, &mut rng)
            })
            .collect();
        let mut step = Step { moves, ..Step::default() };
        step.play(seed, &mut position).unwrap();
        assert_eq!(position.turn, viewer.turn + 1);
        step.apply(&mut viewer).unwrap();
        assert_eq!(viewer, position);
    }
}

fn check_position(position: &Position) {
    let mut taken = HashSet::new();
    for (_, snake) in position.living() {
        let growth = if position.rules.tails_move() {
            snake.score / FOOD_SCORE
        } else {
            position.turn.saturating_sub(1)
        };
        assert_eq!(snake.body.len() as u32, 3 + growth);
        assert!((1..=100).contains(&snake.health));
        let mut body = Vec::from(snake.body.clone());
        if position.rules.is_match() {
            body.dedup();
        }
        assert!(
            body.windows(2).all(|pair| position.board.distance(pair[0], pair[1]) == 1),
            "a body is broken"
        );
        assert!(body.into_iter().all(|cell| taken.insert(cell)), "bodies overlap");
    }
    assert!(position.food.iter().all(|&food| taken.insert(food)), "food is on a taken cell");
    assert!(taken.iter().all(|&cell| position.board.contains(cell)));
    assert_eq!(taken.len() + position.free_cells().len(), position.board.open_area());
    match position.rules.kind() {
        GameKind::Classic => assert_eq!(position.food.len(), 1),
        GameKind::Match if !position.rules.tails_move() => assert_eq!(position.food, []),
        GameKind::Match => assert!(!position.food.is_empty() || position.free_cells().is_empty()),
    }
}

/// A safe move dies only head to head; in a classic game every other move dies or is refused.
fn check_safe_moves(position: &Position) {
    for (seat, _) in position.living() {
        for direction in Direction::ALL {
            let mut moves: Vec<_> = position.snakes.iter().map(|snake| snake.direction).collect();
            moves[seat] = direction;
            let mut next = position.clone();
            let is_played = next.step(&moves).is_ok();
            let cause = next.snakes[seat].death.map(|death| death.cause);
            if position.safe_moves(seat).contains(&direction) {
                assert!(is_played && matches!(cause, None | Some(Cause::HeadToHead)), "{cause:?}");
            } else if position.rules.is_classic() {
                assert!(!is_played || cause.is_some());
            }
        }
    }
}

fn modes(kind: GameKind) -> impl Strategy<Value = Ruleset> {
    prop::sample::select(Vec::from_iter(kind.rulesets()))
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn classic_games_stay_sound(
        seed in seeds(), size in sizes(14), rules in modes(GameKind::Classic),
    ) {
        play_checked(seed, rules.start(seed, size, 1).unwrap());
    }

    #[test]
    fn matches_stay_sound(
        seed in seeds(), side in 7..=14u8, seats in 2..=8usize, rules in modes(GameKind::Match),
    ) {
        play_checked(seed, rules.start(seed, size(side, side), seats).unwrap());
    }
}
