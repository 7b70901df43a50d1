//! What the prover's claims are checked against. It knows nothing but the rules and the autopilot.

use snake_shared::engine::{Direction, EndReason, Position, Seed};
use snake_solver::autopilot::Autopilot;

/// The most steps that the snake can live, up to `limit`, which a win also counts as.
pub fn most_steps(position: &Position, seed: Seed, limit: usize) -> usize {
    let mut most = 0;
    for step in position.safe_moves(0) {
        if most < limit {
            let next = after(position, seed, &[step]);
            let has_won = next.end_reason == Some(EndReason::Won);
            most = most.max(if has_won { limit } else { 1 + most_steps(&next, seed, limit - 1) });
        }
    }
    most
}

/// Whether every sequence of moves dies before it could have crossed the whole board.
pub fn is_lost(position: &Position, seed: Seed) -> bool {
    most_steps(position, seed, position.board.area()) < position.board.area()
}

/// Whether the game is won by these moves, and the autopilot's after them.
///
/// On a board with two odd sides, the autopilot may leave one cell.
pub fn is_escape(position: &Position, seed: Seed, moves: &[Direction]) -> bool {
    let mut position = after(position, seed, moves);
    let mut autopilot = Autopilot::default();
    while !position.is_over() {
        let plan = autopilot.plan(&position).moves;
        if plan.is_empty() {
            return position.board.area() % 2 == 1
                && position.snakes[0].body.len() + 1 == position.board.open_area();
        }
        position = after(&position, seed, &plan);
    }
    position.end_reason == Some(EndReason::Won)
}

pub fn after(position: &Position, seed: Seed, moves: &[Direction]) -> Position {
    let mut position = position.clone();
    for &step in moves {
        _ = seed.play(&mut position, &[step]).unwrap();
    }
    position
}
