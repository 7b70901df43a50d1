//! Extending a way out until it reaches a position that the autopilot cannot lose.

use snake_shared::engine::{Direction, EndReason, Position, Rng, Seed};

use super::search::Search;
use crate::{
    autopilot::{self, Autopilot},
    work::{OutOfWork, WorkBudget},
};

/// Each attempt takes another way out, and gives the autopilot longer.
const ATTEMPTS: usize = 12;
/// The autopilot's work limit in the first attempt, in steps tried for each cell of the board.
const FIRST_STEPS_PER_CELL: usize = 10;
/// The first attempt in which the snake may eat on its way.
const FIRST_HUNGRY_ATTEMPT: usize = 5;
const WORK_PER_AUTOPILOT_STEP: usize = 3;

/// The result of a search for an escape.
pub enum Escape {
    Found(Vec<Direction>),
    /// The snake can get out without eating, but no way on from there was found.
    NotFound,
    /// It cannot get out without eating, if at all.
    NoWayOut,
}

/// Searches for moves that end in a safe position. Without a `seed`, only the last of them may eat.
pub fn find(
    position: &Position,
    seed: Option<Seed>,
    work: &mut WorkBudget,
) -> Result<Escape, OutOfWork> {
    let mut ways_out = Search::for_way_out_without_eating(position);
    let mut rng = Rng::new(0);
    for attempt in 1..=ATTEMPTS {
        let Some(way_out) = ways_out.find(work)? else { return Ok(Escape::NoWayOut) };
        // In open space the autopilot finds a way by itself, and that way is shorter.
        if attempt == 1
            && let Some(moves) = way_to_safety(position, attempt, &mut rng, work)?
            && !moves.is_empty()
        {
            return Ok(Escape::Found(moves));
        }
        let mut outside = position.clone();
        for &step in &way_out {
            _ = outside.step(&[step]);
        }
        let rest = match (way_to_safety(&outside, attempt, &mut rng, work)?, seed) {
            (None, Some(seed)) if attempt >= FIRST_HUNGRY_ATTEMPT => play_on(outside, seed, work)?,
            (rest, _) => rest,
        };
        if let Some(rest) = rest {
            return Ok(Escape::Found([way_out, rest].concat()));
        }
    }
    Ok(Escape::NotFound)
}

fn way_to_safety(
    position: &Position,
    attempt: usize,
    rng: &mut Rng,
    work: &mut WorkBudget,
) -> Result<Option<Vec<Direction>>, OutOfWork> {
    let wanted = FIRST_STEPS_PER_CELL * position.board.area() * attempt;
    let allowed = wanted.min(work.left() / WORK_PER_AUTOPILOT_STEP);
    let mut left = allowed;
    let moves = autopilot::way_to_safety(position, rng, &mut left);
    work.spend((allowed - left) * WORK_PER_AUTOPILOT_STEP)?;
    Ok(moves)
}

/// Lets the autopilot play, food included, until it is safe or has won. This is for crowded boards,
/// on which it cannot avoid the food.
fn play_on(
    mut position: Position,
    seed: Seed,
    work: &mut WorkBudget,
) -> Result<Option<Vec<Direction>>, OutOfWork> {
    let mut autopilot = Autopilot::default();
    let mut moves = Vec::new();
    while position.end_reason != Some(EndReason::Won) && !autopilot::is_safe(&position) {
        work.spend(
            autopilot::MOST_STEPS_PER_CELL * position.board.area() * WORK_PER_AUTOPILOT_STEP,
        )?;
        let plan = autopilot.plan(&position).moves;
        if plan.is_empty() {
            return Ok(None);
        }
        for &step in &plan {
            _ = seed.play(&mut position, &[step]);
        }
        moves.extend(plan);
    }
    Ok(Some(moves))
}
