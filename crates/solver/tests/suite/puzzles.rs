//! Puzzles are what they claim to be, and stay the same.

use std::sync::LazyLock;

use snake_shared::engine::Direction;
use snake_solver::puzzle::{LAST_NUMBER, Puzzle, depth_of};

use crate::{
    brute_force::{self, after},
    recording::record,
    shortcuts,
};

static PUZZLES: LazyLock<Vec<Puzzle>> =
    LazyLock::new(|| (0..199).chain([LAST_NUMBER]).map(Puzzle::numbered).collect());

#[test]
fn one_move_wins_and_the_others_last_no_longer_than_the_depth() {
    for puzzle @ Puzzle { number, position, seed, .. } in PUZZLES.iter() {
        assert!(brute_force::is_escape(position, *seed, &puzzle.escape), "{number}");
        let mut wrong = position.safe_moves(0);
        wrong.retain(|&step| step != puzzle.answer());
        let lasts =
            |&step| 1 + brute_force::most_steps(&after(position, *seed, &[step]), *seed, 99);
        let lengths = Vec::from_iter(wrong.iter().map(lasts));
        assert_eq!(lengths.iter().max(), Some(&(puzzle.depth() as usize)), "{number}");
        assert_eq!(puzzle.depth(), depth_of(*number));

        assert_eq!(Vec::from_iter(puzzle.traps.iter().map(Vec::len)), lengths, "{number}");
        for (trap, step) in puzzle.traps.iter().zip(wrong) {
            assert!(trap[0] == step && !after(position, *seed, trap).is_over(), "{number}");
        }
    }
}

#[test]
fn depths_rise_from_2_to_21() {
    assert!(PUZZLES[..20].iter().map(Puzzle::depth).eq(2..=21));
}

#[test]
fn a_game_from_a_puzzle_verifies() {
    for puzzle in PUZZLES.iter() {
        let game = record(puzzle.position.clone(), puzzle.seed, |game| {
            puzzle.escape.get(game.turn as usize).copied()
        });
        assert_eq!(game.verify().unwrap().turn as usize, puzzle.escape.len());
    }
}

#[test]
fn no_shortcut_does_much_better_than_chance() {
    for (name, merit) in shortcuts::ALL {
        let share = shortcuts::share_solved(&PUZZLES, merit);
        assert!((0.3..0.65).contains(&share), "{name}: {share}");
    }
    for direction in Direction::ALL {
        let count = PUZZLES.iter().filter(|puzzle| puzzle.answer() == direction).count();
        assert!((30..70).contains(&count), "{direction}: {count}");
    }
}

/// Each line has a number, its seed, its answer, and the food and the snake as row and column.
#[test]
fn a_number_gives_the_puzzle_that_it_always_gave() {
    let line = |puzzle: &Puzzle| {
        let cells = puzzle.position.food.iter().chain(&puzzle.position.snakes[0].body);
        let cells = String::from_iter(cells.map(|cell| format!(" {}{}", cell.y, cell.x)));
        format!("{} {} {}{cells}", puzzle.number, puzzle.seed, puzzle.answer())
    };
    let known = Vec::from_iter(include_str!("../fixtures/puzzles.txt").lines());
    assert_eq!(Vec::from_iter(PUZZLES.iter().map(line)), known);
}
