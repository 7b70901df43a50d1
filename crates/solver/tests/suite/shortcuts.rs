//! Ways to answer a puzzle without looking ahead.

use snake_shared::engine::{Direction, Position};
use snake_solver::puzzle::Puzzle;

/// The move with the most is chosen.
type Merit = fn(&Position, Direction) -> i64;

pub const ALL: [(&str, Merit); 8] = [
    ("Any move that does not die at once", |_, _| 0),
    ("Straight on", |position, step| (position.snakes[0].direction == step).into()),
    ("Toward the food", |position, step| -food_distance(position, step)),
    ("Away from the food", food_distance),
    ("Toward the tail", |position, step| -tail_distance(position, step)),
    ("The larger flood fill", |position, step| flood_fill(position, step, position)),
    ("The larger flood fill, after the move", |position, step| {
        flood_fill(position, step, &after(position, step))
    }),
    ("The smaller flood fill", |position, step| -flood_fill(position, step, position)),
];

/// The share of right answers, with ties broken evenly.
pub fn share_solved(puzzles: &[Puzzle], merit: Merit) -> f64 {
    let chance = |puzzle: &Puzzle| {
        let merits =
            puzzle.position.safe_moves(0).into_iter().map(|it| merit(&puzzle.position, it));
        let own = merit(&puzzle.position, puzzle.answer());
        let rivals = Vec::from_iter(merits.filter(|&other| other >= own));
        if rivals.iter().all(|&other| other == own) { 1.0 / rivals.len() as f64 } else { 0.0 }
    };
    puzzles.iter().map(chance).sum::<f64>() / puzzles.len() as f64
}

fn after(position: &Position, step: Direction) -> Position {
    let mut next = position.clone();
    next.step(&[step]).unwrap();
    next
}

fn food_distance(position: &Position, step: Direction) -> i64 {
    position.board.distance(after(position, step).snakes[0].head(), position.food[0]).into()
}

fn tail_distance(position: &Position, step: Direction) -> i64 {
    let tail = *position.snakes[0].body.back().unwrap();
    position.board.distance(after(position, step).snakes[0].head(), tail).into()
}

/// The cells that can be reached by `step`, around the snake of `walls`.
fn flood_fill(position: &Position, step: Direction, walls: &Position) -> i64 {
    let mut reached = vec![after(position, step).snakes[0].head()];
    let mut looked_from = 0;
    while let Some(&cell) = reached.get(looked_from) {
        for next in Direction::ALL.into_iter().filter_map(|it| position.board.step(cell, it)) {
            if !reached.contains(&next) && !walls.snakes[0].body.contains(&next) {
                reached.push(next);
            }
        }
        looked_from += 1;
    }
    reached.len() as i64
}
