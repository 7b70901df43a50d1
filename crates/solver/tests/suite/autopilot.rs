//! The autopilot, through its public interface.

use proptest::prelude::*;
use snake_shared::engine::{Cell, EndReason, Position, Rng, Ruleset, Seed, Size};
use snake_solver::{
    autopilot::{self, Autopilot, Plan, is_safe},
    bots::BuiltInBot,
};

use crate::support::{Cells, cells, seeded, seeds, size, sizes, snake};

fn play(size: Size, seed: u64) -> Position {
    let seed = Seed::from_bits(seed);
    autopilot::play(seed.classic(size), seed)
}

/// Full, or one cell short of it where both sides are odd.
fn assert_filled(position: &Position) {
    let empty = position.board.area() - position.snakes[0].body.len();
    assert!(
        position.snakes[0].is_alive() && empty <= position.board.area() % 2,
        "{empty} left: {position:?}"
    );
}

/// Plays plans until there are no more. Returns whether the last one with moves was safe.
fn take_over(seed: Seed, position: &mut Position) -> bool {
    let mut autopilot = Autopilot::default();
    let mut was_safe = false;
    loop {
        let Plan { moves, safe } = autopilot.plan(position);
        let score = position.score();
        if moves.is_empty() {
            return was_safe;
        }
        assert!(safe || !was_safe, "safety was lost");
        was_safe = safe;
        for direction in moves {
            assert_eq!(position.score(), score, "a plan goes on after eating");
            seed.play(position, &[direction]).unwrap();
        }
        assert!(position.snakes[0].is_alive());
        assert!(position.score() > score || is_safe(position), "a plan made no progress");
    }
}

fn position(body: Cells, food: (u8, u8)) -> Position {
    Position::new(Ruleset::CLASSIC, size(8, 8), vec![snake(body)], cells(&[food]))
}

#[test]
fn small_boards_are_filled() {
    for size in (6..=9).flat_map(|width| (6..=9).map(move |height| size(width, height))) {
        let position = play(size, size.area() as u64);
        assert_filled(&position);
        let is_full = position.snakes[0].body.len() == size.area();
        assert_eq!(
            position.end_reason,
            Some(if is_full { EndReason::Won } else { EndReason::Stuck })
        );
    }
}

#[test]
fn ten_by_ten_is_filled_in_few_steps() {
    let steps: u32 = (0..20).map(|n| play(size(10, 10), n).turn).sum();
    assert!(steps / 20 < 960, "{} steps a game", steps / 20);
}

#[test]
fn an_odd_side_costs_few_more_steps_than_an_even_one() {
    let steps = |width| -> u32 { (0..20).map(|n| play(size(width, 6), n).turn).sum() };
    let odd = steps(7);
    let even = (steps(6) + steps(8)) / 2;
    assert!(odd < even + even / 50, "{odd} steps, and {even} between its neighbours");
}

#[test]
fn a_plan_depends_only_on_the_position() {
    let mut used = Autopilot::default();
    for size in [size(40, 40), size(39, 6), size(7, 40), Size::STANDARD] {
        let position = Seed::from_bits(3).classic(size);
        let plan = used.plan(&Position { turn: 500, ..position.clone() });
        assert!(plan.safe && !plan.moves.is_empty());
        assert_eq!(plan, Autopilot::default().plan(&position));
    }
}

#[test]
fn only_a_running_classic_game_gets_moves() {
    let seed = Seed::from_bits(1);
    let over = Position { end_reason: Some(EndReason::Stopped), ..seed.classic(Size::STANDARD) };
    for position in [
        over,
        Position::classic(Size::STANDARD),
        Ruleset::ARENA.start(seed, Size::ARENA, 2).unwrap(),
    ] {
        assert_eq!(Autopilot::default().plan(&position), Plan::default());
        assert!(!is_safe(&position));
    }
}

#[test]
fn a_snake_off_the_streets_recovers_and_wins() {
    let staircase: Cells = &[(4, 4), (4, 3), (3, 3), (3, 2), (2, 2), (2, 1)];
    // The only way out of the corner is over the food.
    let corridor: Cells = &[(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3)];
    for mut position in [position(staircase, (7, 7)), position(corridor, (1, 0))] {
        assert!(!is_safe(&position) && !Autopilot::default().plan(&position).safe);
        take_over(Seed::from_bits(1), &mut position);
        assert_eq!(position.end_reason, Some(EndReason::Won));
    }
}

#[test]
fn a_trapped_snake_is_stuck() {
    let position = position(&[(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (3, 0)], (7, 7));
    assert_eq!(Autopilot::default().plan(&position), Plan::default());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_new_autopilot_can_take_over_at_any_step(seed in seeds(), size in sizes(11)) {
        let mut position = seed.classic(size);
        let mut rng = Rng::new(seed.get());
        while position.snakes[0].body.len() + 1 < size.area() {
            let plan = Autopilot::default().plan(&position);
            assert!(plan.safe && !plan.moves.is_empty());
            for &direction in plan.moves.iter().take(1 + rng.below(2 * plan.moves.len())) {
                seed.play(&mut position, &[direction]).unwrap();
                assert!(is_safe(&position), "{position:?}");
            }
        }
    }

    #[test]
    fn food_placed_by_an_enemy_cannot_beat_it(size in sizes(10), in_its_face: bool) {
        let mut position = Position::classic(size);
        let mut autopilot = Autopilot::default();
        loop {
            let head = position.snakes[0].head();
            let spite = |cell: &Cell| if in_its_face { u32::MAX - position.board.distance(*cell, head) } else { position.board.distance(*cell, Cell::new(0, 0)) };
            position.food = Vec::from_iter(position.free_cells().into_iter().max_by_key(spite));
            let moves = autopilot.plan(&position).moves;
            if moves.is_empty() {
                break;
            }
            for direction in moves { position.step(&[direction]).unwrap(); }
            assert!(position.food.is_empty());
        }
        assert_filled(&position);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn taking_over_never_dies_or_circles(seed in seeds(), size in sizes(9), turns in 1..120u32) {
        let mut position = seed.classic(size);
        let mut rng = Rng::new(seed.get());
        while position.turn < turns && !position.safe_moves(0).is_empty() {
            let direction = BuiltInBot::Greedy.choose(&position, 0, &mut rng);
            seed.play(&mut position, &[direction]).unwrap();
        }
        if take_over(seed, &mut position) {
            assert_filled(&position);
        }
    }
}
