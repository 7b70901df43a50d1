//! Proofs about a position of a classic game. `docs/reviews.md` explains the method.
//!
//! A **way out** is a walk that reaches a cell which the body has left, or that outlasts the body.
//! A position without one is lost. An **escape** goes further, to a position that the autopilot
//! cannot lose, and so proves the position safe.

mod escape;
mod grid;
mod label;
mod reach;
mod search;

use snake_shared::engine::{Direction, EndReason, Position, Seed};

pub use self::label::{Label, is_trap, label};
use self::{escape::Escape, search::Search};
use crate::work::{OutOfWork, WorkBudget};

/// What has been proved of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// These moves win, or lead to a position that the autopilot cannot lose.
    Safe(Vec<Direction>),
    /// Every sequence of moves dies.
    Lost,
    Unknown,
}

/// Judges a position of a running classic game whose food comes from `seed`.
///
/// The result is unknown if the work runs out, and for any game that the proofs do not cover: a
/// match, or a finished game.
pub fn judge(position: &Position, seed: Seed, work: &mut WorkBudget) -> Judgement {
    if !is_provable(position) {
        return Judgement::Unknown;
    }
    prove(position, seed, work).unwrap_or(Judgement::Unknown)
}

/// The moves that last longest in a lost position, or `None` if it is not lost or the work runs
/// out.
///
/// Food that has yet to appear is ignored, unless the position is lost only because of it.
pub fn longest_walk(
    position: &Position,
    seed: Seed,
    work: &mut WorkBudget,
) -> Option<Vec<Direction>> {
    if !is_provable(position) || win_by_eating(position, seed).is_some() {
        return None;
    }
    if !has_way_out(position, work).ok()? {
        return longest_free_walk(position, work);
    }
    if Search::for_way_out_without_eating(position).find(work).ok()?.is_some() {
        return None;
    }
    let walk = |(step, next)| Some([vec![step], longest_walk(&next, seed, work)?].concat());
    successors(position, seed)
        .map(walk)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max_by_key(Vec::len)
}

/// The moves that last longest in a position that is lost even if no more food appears, or `None`
/// for any other position.
pub(crate) fn longest_trapped_walk(
    position: &Position,
    work: &mut WorkBudget,
) -> Option<Vec<Direction>> {
    if has_way_out(position, work).ok()? { None } else { longest_free_walk(position, work) }
}

fn longest_free_walk(position: &Position, work: &mut WorkBudget) -> Option<Vec<Direction>> {
    let limit = Search::for_steps(position, 0).step_limit();
    let search = |steps| Search::for_steps(position, steps).find(work).transpose();
    (0..=limit).rev().find_map(search)?.ok()
}

/// Whether the snake could outlast its body if no more food came.
fn has_way_out(position: &Position, work: &mut WorkBudget) -> Result<bool, OutOfWork> {
    Ok(Search::for_way_out(position).find(work)?.is_some())
}

/// Searches for moves that end in a safe position wherever the next food appears.
pub(crate) fn escape_for_any_seed(
    position: &Position,
    work: &mut WorkBudget,
) -> Option<Vec<Direction>> {
    match escape::find(position, None, work).ok()? {
        Escape::Found(moves) => Some(moves),
        Escape::NotFound | Escape::NoWayOut => None,
    }
}

fn is_provable(position: &Position) -> bool {
    position.rules.is_classic() && !position.is_over()
}

fn prove(position: &Position, seed: Seed, work: &mut WorkBudget) -> Result<Judgement, OutOfWork> {
    if let Some(moves) = win_by_eating(position, seed) {
        return Ok(Judgement::Safe(moves));
    }
    if !has_way_out(position, work)? {
        return Ok(Judgement::Lost);
    }
    match escape::find(position, Some(seed), work)? {
        Escape::Found(moves) => Ok(Judgement::Safe(moves)),
        Escape::NotFound => Ok(Judgement::Unknown),
        Escape::NoWayOut => prove_each_move(position, seed, work),
    }
}

/// Judges each move in turn. This is for a position in which every way out eats, so that the result
/// depends on where the next food appears.
fn prove_each_move(
    position: &Position,
    seed: Seed,
    work: &mut WorkBudget,
) -> Result<Judgement, OutOfWork> {
    let mut judgement = Judgement::Lost;
    for (step, next) in successors(position, seed) {
        match prove(&next, seed, work)? {
            Judgement::Safe(rest) => return Ok(Judgement::Safe([vec![step], rest].concat())),
            Judgement::Lost => {}
            Judgement::Unknown => judgement = Judgement::Unknown,
        }
    }
    Ok(judgement)
}

/// The moves that eat at every step until the board is full, if there are any. This is the only way
/// to survive without a way out.
fn win_by_eating(position: &Position, seed: Seed) -> Option<Vec<Direction>> {
    let mut position = position.clone();
    let mut moves = Vec::new();
    while position.end_reason != Some(EndReason::Won) {
        let step =
            position.board.direction_between(position.snakes[0].head(), *position.food.first()?)?;
        seed.play(&mut position, &[step]).ok()?;
        moves.push(step);
    }
    Some(moves)
}

/// Each move that does not die at once, with the position after it.
fn successors(position: &Position, seed: Seed) -> impl Iterator<Item = (Direction, Position)> {
    position.safe_moves(0).into_iter().map(move |step| {
        let mut next = position.clone();
        _ = seed.play(&mut next, &[step]);
        (step, next)
    })
}
