//! The autopilot for classic games. `docs/autopilot.md` explains the method.
//!
//! A snake whose body lies on a Hamiltonian cycle cannot lose, because it can follow that cycle
//! until the board is full. These terms are used throughout:
//!
//! - The **streets** are the board as a directed graph, in which rows and columns are one-way.
//! - The **certificate** is a local test that the body lies on a Hamiltonian cycle of the streets.
//! - A **conflict** is a step that fails that test. It expires once the tail has passed it.
//! - A position is **safe** if it has the certificate, or if `settle` finds a route back to it.
//!
//! A safe plan passes through safe positions only.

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
use snake_shared::engine::{Board, Cell, Direction, EndReason, GameKind, Position, Rng, Seed};

use self::{
    streets::{Node, Streets},
    trail::Trail,
};

/// Moves to be played in order, after which the autopilot is asked again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// The last move normally eats. The list is empty if the autopilot is stuck.
    pub moves: Vec<Direction>,
    /// False while the autopilot is recovering from a position that it cannot prove safe.
    pub safe: bool,
}

/// A planner. A plan depends on the position alone, so a new `Autopilot` can take over at any step.
#[derive(Default)]
pub struct Autopilot {
    /// A cache of the last board's streets, clockwise and anticlockwise.
    streets: Option<[Streets; 2]>,
}

impl Autopilot {
    /// Plans the way to the next food. The plan is empty unless this is a running classic game.
    pub fn plan(&mut self, position: &Position) -> Plan {
        let Some(food) = food_of(position) else { return Plan::default() };
        let snake = &position.snakes[0];
        self.streets.take_if(|[streets, _]| streets.board != position.board);
        let streets = self.streets.get_or_insert_with(|| both_orientations(&position.board));
        if snake.body.len() + 1 == position.board.open_area() {
            // The food is on the only free cell, so the snake either eats it now and wins, or is
            // stuck.
            let moves = Vec::from_iter(position.board.direction_between(snake.head(), food));
            return Plan { safe: !moves.is_empty(), moves };
        }
        let Some((trail, mut route)) = way_to_certificate(streets, position, food) else {
            return Plan { moves: recover::recover(streets, position, food), safe: false };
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
pub fn is_safe(position: &Position) -> bool {
    food_of(position).is_some_and(|food| {
        way_to_certificate(&both_orientations(&position.board), position, food).is_some()
    })
}

/// Searches for moves after which the position [`is_safe`]. Only the last of them may eat.
pub(crate) fn way_to_safety(
    position: &Position,
    rng: &mut Rng,
    work: &mut usize,
) -> Option<Vec<Direction>> {
    recover::reach_certificate(
        &both_orientations(&position.board),
        position,
        food_of(position)?,
        rng,
        work,
    )
}

/// Plays a classic game from `position` to its end, at which it is won or stuck.
pub fn play(mut position: Position, seed: Seed) -> Position {
    let mut autopilot = Autopilot::default();
    while !position.is_over() {
        let moves = autopilot.plan(&position).moves;
        if moves.is_empty() || moves.iter().any(|&step| seed.play(&mut position, &[step]).is_err())
        {
            position.end_reason.get_or_insert(EndReason::Stuck);
        }
    }
    position
}

fn both_orientations(board: &Board) -> [Streets; 2] {
    [true, false].map(|clockwise| Streets::new(board, clockwise))
}

/// The food, or `None` unless this is a running classic game.
fn food_of(position: &Position) -> Option<Cell> {
    match (position.rules.kind(), position.end_reason, &position.snakes[..], &position.food[..]) {
        (GameKind::Classic, None, [_], &[food]) => Some(food),
        _ => None,
    }
}

/// For a safe position, its trail and the route after which it has the certificate.
fn way_to_certificate<'a>(
    streets: &'a [Streets; 2],
    position: &Position,
    food: Cell,
) -> Option<(Trail<'a>, Vec<Node>)> {
    let body = &position.snakes[0].body;
    let streets = streets.iter().find(|streets| streets.carries(body))?;
    let mut trail = Trail::new(streets, body, body.len());
    let route = settle::settle_quickly(&mut trail, streets.node(food))?;
    Some((trail, route))
}
