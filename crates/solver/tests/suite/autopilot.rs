//! The autopilot, through its public interface.

use proptest::prelude::*;
use snake_shared::engine::{Cell, EndReason, Position, Rng, Ruleset, Seed, Size};
use snake_solver::{
    autopilot::{self, Autopilot, Plan, is_safe},
    bots::BuiltInBot,
};

use crate::support::{Cells, cells, seeded, seeds, size, sizes, snake};

/// Full, or one cell short of it where both sides are odd.
fn assert_filled(game: &Position) {
    let empty = game.board.area() - game.snakes[0].body.len();
    assert!(game.snakes[0].is_alive() && empty <= game.board.area() % 2, "{empty} left: {game:?}");
}

/// Plays plans until there are no more. Returns whether the last one with moves was safe.
fn take_over(seed: Seed, game: &mut Position) -> bool {
    let (mut autopilot, mut was_safe) = (Autopilot::default(), false);
    loop {
        let (Plan { moves, safe }, score) = (autopilot.plan(game), game.score());
        if moves.is_empty() {
            return was_safe;
        }
        assert!(safe || !was_safe, "safety was lost");
        was_safe = safe;
        for direction in moves {
            assert_eq!(game.score(), score, "a plan goes on after eating");
            seed.play(game, &[direction]).unwrap();
        }
        assert!(game.snakes[0].is_alive());
        assert!(game.score() > score || is_safe(game), "a plan made no progress");
    }
}

fn position(body: Cells, food: (u8, u8)) -> Position {
    Position::new(Ruleset::CLASSIC, size(8, 8), vec![snake(body)], cells(&[food]))
}

#[test]
fn small_boards_are_filled() {
    for size in (6..=9).flat_map(|width| (6..=9).map(move |height| size(width, height))) {
        let game = autopilot::play(size, Seed::from_bits(size.area() as u64));
        assert_filled(&game);
        let is_full = game.snakes[0].body.len() == size.area();
        assert_eq!(game.end_reason, Some(if is_full { EndReason::Won } else { EndReason::Stuck }));
    }
}

#[test]
fn ten_by_ten_is_filled_in_few_steps() {
    let steps: u32 = (0..20).map(|n| autopilot::play(size(10, 10), Seed::from_bits(n)).turn).sum();
    assert!(steps / 20 < 960, "{} steps a game", steps / 20);
}

#[test]
fn an_odd_side_costs_few_more_steps_than_an_even_one() {
    let steps = |width| -> u32 {
        (0..20).map(|n| autopilot::play(size(width, 6), Seed::from_bits(n)).turn).sum()
    };
    let (odd, even) = (steps(7), (steps(6) + steps(8)) / 2);
    assert!(odd < even + even / 50, "{odd} steps, and {even} between its neighbours");
}

#[test]
fn a_plan_depends_only_on_the_position() {
    let mut used = Autopilot::default();
    for size in [size(40, 40), size(39, 6), size(7, 40), Size::STANDARD] {
        let game = Seed::from_bits(3).classic(size);
        let plan = used.plan(&Position { turn: 500, ..game.clone() });
        assert!(plan.safe && !plan.moves.is_empty());
        assert_eq!(plan, Autopilot::default().plan(&game));
    }
}

#[test]
fn only_a_running_classic_game_gets_moves() {
    let seed = Seed::from_bits(1);
    let over = Position { end_reason: Some(EndReason::Stopped), ..seed.classic(Size::STANDARD) };
    for game in [
        over,
        Position::classic(Size::STANDARD),
        Ruleset::ARENA.start(seed, Size::ARENA, 2).unwrap(),
    ] {
        assert_eq!(Autopilot::default().plan(&game), Plan::default());
        assert!(!is_safe(&game));
    }
}

#[test]
fn a_snake_off_the_streets_recovers_and_wins() {
    let staircase: Cells = &[(4, 4), (4, 3), (3, 3), (3, 2), (2, 2), (2, 1)];
    // The only way out of the corner is over the food.
    let corridor: Cells = &[(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3)];
    for mut game in [position(staircase, (7, 7)), position(corridor, (1, 0))] {
        assert!(!is_safe(&game) && !Autopilot::default().plan(&game).safe);
        take_over(Seed::from_bits(1), &mut game);
        assert_eq!(game.end_reason, Some(EndReason::Won));
    }
}

#[test]
fn a_trapped_snake_is_stuck() {
    let game = position(&[(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (3, 0)], (7, 7));
    assert_eq!(Autopilot::default().plan(&game), Plan::default());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_new_autopilot_can_take_over_at_any_step(seed in seeds(), size in sizes(11)) {
        let (mut game, mut rng) = (seed.classic(size), Rng::new(seed.get()));
        while game.snakes[0].body.len() + 1 < size.area() {
            let plan = Autopilot::default().plan(&game);
            assert!(plan.safe && !plan.moves.is_empty());
            for &direction in plan.moves.iter().take(1 + rng.below(2 * plan.moves.len())) {
                seed.play(&mut game, &[direction]).unwrap();
                assert!(is_safe(&game), "{game:?}");
            }
        }
    }

    #[test]
    fn food_placed_by_an_enemy_cannot_beat_it(size in sizes(10), in_its_face: bool) {
        let (mut game, mut autopilot) = (Position::classic(size), Autopilot::default());
        loop {
            let head = game.snakes[0].head();
            let spite = |cell: &Cell| match in_its_face {
                true => u32::MAX - game.board.distance(*cell, head),
                false => game.board.distance(*cell, Cell::new(0, 0)),
            };
            game.food = Vec::from_iter(game.free_cells().into_iter().max_by_key(spite));
            let moves = autopilot.plan(&game).moves;
            if moves.is_empty() {
                break;
            }
            moves.into_iter().for_each(|direction| game.step(&[direction]).unwrap());
            assert!(game.food.is_empty());
        }
        assert_filled(&game);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn taking_over_never_dies_or_circles(seed in seeds(), size in sizes(9), turns in 1..120u32) {
        let (mut game, mut rng) = (seed.classic(size), Rng::new(seed.get()));
        while game.turn < turns && !game.safe_moves(0).is_empty() {
            let direction = BuiltInBot::Greedy.choose(&game, 0, &mut rng);
            seed.play(&mut game, &[direction]).unwrap();
        }
        if take_over(seed, &mut game) {
            assert_filled(&game);
        }
    }
}
