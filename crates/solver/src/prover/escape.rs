//! From a way out of a tight spot to a position that the autopilot cannot lose.

use snake_shared::engine::{Direction, EndReason, Position, Rng, Seed};

use super::{
    search::Search,
    work::{OutOfWork, Work},
};
use crate::autopilot::{self, Autopilot};

/// Each attempt takes another way out, and gives the autopilot longer.
const ATTEMPTS: usize = 12;
/// What the first allows, in steps tried for each cell of the board.
const FIRST_STEPS_PER_CELL: usize = 10;
/// The first attempt in which the snake may eat on its way.
const FIRST_HUNGRY_ATTEMPT: usize = 5;
const WORK_PER_AUTOPILOT_STEP: usize = 3;

/// What the search for an escape came to.
pub enum Escape {
    Found(Vec<Direction>),
    /// The snake can get out without eating, but no way on from there was found.
    NotFound,
    /// It cannot get out without eating, if at all.
    NoWayOut,
}

/// Looks for moves that end safe. With no `seed`, they eat at their last step or not at all.
pub fn find(game: &Position, seed: Option<Seed>, work: &mut Work) -> Result<Escape, OutOfWork> {
    let (mut ways_out, mut rng) = (Search::for_way_out_without_eating(game), Rng::new(0));
    for attempt in 1..=ATTEMPTS {
        let Some(way_out) = ways_out.find(work)? else { return Ok(Escape::NoWayOut) };
        // In the open the autopilot needs no help, and its own way is the shorter.
        if attempt == 1
            && let Some(moves) = way_to_safety(game, attempt, &mut rng, work)?
            && !moves.is_empty()
        {
            return Ok(Escape::Found(moves));
        }
        let mut outside = game.clone();
        way_out.iter().for_each(|&step| _ = outside.step(&[step]));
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
    game: &Position,
    attempt: usize,
    rng: &mut Rng,
    work: &mut Work,
) -> Result<Option<Vec<Direction>>, OutOfWork> {
    let wanted = FIRST_STEPS_PER_CELL * game.board.area() * attempt;
    let allowed = wanted.min(work.left() / WORK_PER_AUTOPILOT_STEP);
    let mut left = allowed;
    let moves = autopilot::way_to_safety(game, rng, &mut left);
    work.spend((allowed - left) * WORK_PER_AUTOPILOT_STEP)?;
    Ok(moves)
}

/// The autopilot's moves until it is safe or has won. On a crowded board the food is in its way.
fn play_on(
    mut game: Position,
    seed: Seed,
    work: &mut Work,
) -> Result<Option<Vec<Direction>>, OutOfWork> {
    let (mut autopilot, mut moves) = (Autopilot::default(), Vec::new());
    while game.end_reason != Some(EndReason::Won) && !autopilot::is_safe(&game) {
        work.spend(autopilot::MOST_STEPS_PER_CELL * game.board.area() * WORK_PER_AUTOPILOT_STEP)?;
        let plan = autopilot.plan(&game).moves;
        if plan.is_empty() {
            return Ok(None);
        }
        plan.iter().for_each(|&step| _ = seed.play(&mut game, &[step]));
        moves.extend(plan);
    }
    Ok(Some(moves))
}
