//! What the prover's claims are checked against. It knows nothing but the rules and the autopilot.

use snake_shared::engine::{Direction, EndReason, Position, Seed};
use snake_solver::autopilot::Autopilot;

/// The most steps that the snake can live, up to `limit`, which a win also counts as.
pub fn most_steps(game: &Position, seed: Seed, limit: usize) -> usize {
    let mut most = 0;
    for step in game.safe_moves(0) {
        if most < limit {
            let next = after(game, seed, &[step]);
            let has_won = next.end_reason == Some(EndReason::Won);
            most = most.max(if has_won { limit } else { 1 + most_steps(&next, seed, limit - 1) });
        }
    }
    most
}

/// Whether every sequence of moves dies before it could have crossed the whole board.
pub fn is_lost(game: &Position, seed: Seed) -> bool {
    most_steps(game, seed, game.board.area()) < game.board.area()
}

/// Whether the game is won by these moves, and the autopilot's after them.
///
/// On a board with two odd sides, the autopilot may leave one cell.
pub fn is_escape(game: &Position, seed: Seed, moves: &[Direction]) -> bool {
    let (mut game, mut autopilot) = (after(game, seed, moves), Autopilot::default());
    while !game.is_over() {
        let plan = autopilot.plan(&game).moves;
        if plan.is_empty() {
            return game.board.area() % 2 == 1
                && game.snakes[0].body.len() + 1 == game.board.area();
        }
        game = after(&game, seed, &plan);
    }
    game.end_reason == Some(EndReason::Won)
}

pub fn after(game: &Position, seed: Seed, moves: &[Direction]) -> Position {
    let mut game = game.clone();
    moves.iter().for_each(|&step| _ = seed.play(&mut game, &[step]).unwrap());
    game
}
