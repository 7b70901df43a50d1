//! Proofs about a position of a classic game. `docs/reviews.md` explains the method.

mod escape;
mod grid;
mod reach;
mod search;
mod work;

pub use self::work::Work;
use snake_shared::engine::{Direction, EndReason, Position, Seed};

use self::{escape::Escape, search::Search, work::OutOfWork};

/// What has been proved of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// These moves win, or lead to a position that the autopilot cannot lose.
    Safe(Vec<Direction>),
    /// Every sequence of moves dies.
    Lost,
    Unknown,
}

/// Judges a running classic game whose food comes from `seed`. Any other is unknown.
pub fn judge(game: &Position, seed: Seed, work: &mut Work) -> Judgement {
    if !is_running_classic(game) {
        return Judgement::Unknown;
    }
    prove(game, seed, work).unwrap_or(Judgement::Unknown)
}

/// The moves that last longest in a lost position. `None` in any other, or if the work runs out.
///
/// Food that is yet to come is left out, unless the snake would then live.
pub fn longest_walk(game: &Position, seed: Seed, work: &mut Work) -> Option<Vec<Direction>> {
    if !is_running_classic(game) || win_by_eating(game, seed).is_some() {
        return None;
    }
    if !has_way_out(game, work).ok()? {
        return longest_free_walk(game, work);
    }
    if Search::for_way_out_without_eating(game).find(work).ok()?.is_some() {
        return None;
    }
    let walk = |(step, next)| Some([vec![step], longest_walk(&next, seed, work)?].concat());
    successors(game, seed).map(walk).collect::<Option<Vec<_>>>()?.into_iter().max_by_key(Vec::len)
}

/// As [`longest_walk`], for a position that is lost even if no more food comes.
pub(crate) fn longest_trapped_walk(game: &Position, work: &mut Work) -> Option<Vec<Direction>> {
    if has_way_out(game, work).ok()? { None } else { longest_free_walk(game, work) }
}

fn longest_free_walk(game: &Position, work: &mut Work) -> Option<Vec<Direction>> {
    let limit = Search::for_steps(game, 0).step_limit();
    let search = |steps| Search::for_steps(game, steps).find(work).transpose();
    (0..=limit).rev().find_map(search)?.ok()
}

/// Whether the snake could outlast its body if no more food came.
fn has_way_out(game: &Position, work: &mut Work) -> Result<bool, OutOfWork> {
    Ok(Search::for_way_out(game).find(work)?.is_some())
}

/// Moves that end safe wherever the next food comes.
pub(crate) fn escape_for_any_seed(game: &Position, work: &mut Work) -> Option<Vec<Direction>> {
    match escape::find(game, None, work).ok()? {
        Escape::Found(moves) => Some(moves),
        Escape::NotFound | Escape::NoWayOut => None,
    }
}

fn is_running_classic(game: &Position) -> bool {
    game.rules.is_classic() && game.board.is_bipartite() && !game.is_over()
}

fn prove(game: &Position, seed: Seed, work: &mut Work) -> Result<Judgement, OutOfWork> {
    if let Some(moves) = win_by_eating(game, seed) {
        return Ok(Judgement::Safe(moves));
    }
    if !has_way_out(game, work)? {
        return Ok(Judgement::Lost);
    }
    match escape::find(game, Some(seed), work)? {
        Escape::Found(moves) => Ok(Judgement::Safe(moves)),
        Escape::NotFound => Ok(Judgement::Unknown),
        Escape::NoWayOut => prove_each_move(game, seed, work),
    }
}

/// For a position whose every way out eats, so that all depends on where the next food comes.
fn prove_each_move(game: &Position, seed: Seed, work: &mut Work) -> Result<Judgement, OutOfWork> {
    let mut judgement = Judgement::Lost;
    for (step, next) in successors(game, seed) {
        match prove(&next, seed, work)? {
            Judgement::Safe(rest) => return Ok(Judgement::Safe([vec![step], rest].concat())),
            Judgement::Lost => {}
            Judgement::Unknown => judgement = Judgement::Unknown,
        }
    }
    Ok(judgement)
}

/// The one way to live with no way out: to eat at every step until the board is full.
fn win_by_eating(game: &Position, seed: Seed) -> Option<Vec<Direction>> {
    let (mut game, mut moves) = (game.clone(), Vec::new());
    while game.end_reason != Some(EndReason::Won) {
        let step = game.board.direction_between(game.snakes[0].head(), *game.food.first()?)?;
        seed.play(&mut game, &[step]).ok()?;
        moves.push(step);
    }
    Some(moves)
}

/// Each move that does not die at once, with the position after it.
fn successors(game: &Position, seed: Seed) -> impl Iterator<Item = (Direction, Position)> {
    game.safe_moves(0).into_iter().map(move |step| {
        let mut next = game.clone();
        _ = seed.play(&mut next, &[step]);
        (step, next)
    })
}
