//! The autopilot for classic games. `docs/autopilot.md` explains the method.
//!
//! A position is safe if the body lies on a Hamiltonian cycle (the certificate, in `trail`), or if
//! `settle` finds a way onto one. A safe plan passes through safe positions only.

mod flood;
mod outlook;
mod recover;
mod route;
mod settle;
mod streets;
#[cfg(test)]
mod tests;
mod trail;
mod walk;

pub(crate) use self::recover::MOST_STEPS_PER_CELL;
use snake_shared::engine::{
    Board, Cell, Direction, EndReason, GameKind, Position, Rng, Seed, Size,
};

use self::{
    streets::{Node, Streets},
    trail::Trail,
};

/// Moves to be played in order, after which the autopilot is asked again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// They normally end by eating. With none, the autopilot is stuck.
    pub moves: Vec<Direction>,
    /// False while it is recovering from a position that it cannot prove safe.
    pub safe: bool,
}

/// A planner. A plan depends on the position alone, so a new `Autopilot` can take over at any step.
#[derive(Default)]
pub struct Autopilot {
    /// The last board's streets, in both orientations.
    streets: Option<[Streets; 2]>,
}

impl Autopilot {
    /// Plans for a running classic game; any other gets no moves.
    pub fn plan(&mut self, game: &Position) -> Plan {
        let Some(food) = food_of(game) else { return Plan::default() };
        let snake = &game.snakes[0];
        self.streets.take_if(|[streets, _]| streets.board != game.board);
        let streets = self.streets.get_or_insert_with(|| both_ways(&game.board));
        if snake.body.len() + 1 == game.board.area() {
            // The last food wins if it is in reach, and no other cell is free.
            let moves = Vec::from_iter(game.board.direction_between(snake.head(), food));
            return Plan { safe: !moves.is_empty(), moves };
        }
        let Some((trail, mut route)) = way_to_certificate(streets, game, food) else {
            return Plan { moves: recover::recover(streets, game, food), safe: false };
        };
        let streets = trail.streets;
        if route.is_empty() {
            let held = Trail::new(streets, &snake.body, streets.cycle_length() - 1);
            route = route::to_food(&trail, &held, streets.node(food));
        }
        Plan { moves: streets.moves(snake.head(), &route, food), safe: true }
    }
}

/// Whether the autopilot cannot lose this running classic game, wherever food appears.
pub fn is_safe(game: &Position) -> bool {
    food_of(game)
        .is_some_and(|food| way_to_certificate(&both_ways(&game.board), game, food).is_some())
}

/// Moves after which a running classic game [`is_safe`]. They eat at their last step or not at all.
pub(crate) fn way_to_safety(
    game: &Position,
    rng: &mut Rng,
    work: &mut usize,
) -> Option<Vec<Direction>> {
    recover::reach_certificate(&both_ways(&game.board), game, food_of(game)?, rng, work)
}

/// Plays a whole classic game, which ends as won or stuck.
pub fn play(size: Size, seed: Seed) -> Position {
    let mut game = seed.classic(size);
    let mut autopilot = Autopilot::default();
    while !game.is_over() {
        let moves = autopilot.plan(&game).moves;
        if moves.is_empty() || moves.iter().any(|&step| seed.play(&mut game, &[step]).is_err()) {
            game.end_reason.get_or_insert(EndReason::Stuck);
        }
    }
    game
}

fn both_ways(board: &Board) -> [Streets; 2] {
    [true, false].map(|clockwise| Streets::new(board, clockwise))
}

/// The food of a running classic game.
fn food_of(game: &Position) -> Option<Cell> {
    match (game.rules.kind(), game.end_reason, &game.snakes[..], &game.food[..]) {
        (GameKind::Classic, None, [_], &[food]) => Some(food),
        _ => None,
    }
}

/// The trail of a safe position, and the route after which it has the certificate.
fn way_to_certificate<'a>(
    streets: &'a [Streets; 2],
    game: &Position,
    food: Cell,
) -> Option<(Trail<'a>, Vec<Node>)> {
    let body = &game.snakes[0].body;
    let streets = streets.iter().find(|streets| streets.carries(body))?;
    let mut trail = Trail::new(streets, body, body.len());
    let route = settle::settle_quickly(&mut trail, streets.node(food))?;
    Some((trail, route))
}
