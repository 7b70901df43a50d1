//! Proofs of how long a snake of a match can last. `docs/reviews.md` explains the method.
//!
//! Every proof assumes that no food and no hazard is added. The rivals act together, and may play
//! any move, even one that kills them.

mod cloud;
mod replies;
mod search;
#[cfg(test)]
mod tests;

use snake_shared::engine::{Direction, Position};

pub use self::search::ProofTable;
use self::search::{Others, Search, Setup};
use crate::{
    search::{MAX_PLIES, Simulator, with_words},
    work::{OutOfWork, WorkBudget},
};

/// The longest horizon that can be asked for.
pub const MAX_HORIZON: u32 = MAX_PLIES as u32;

/// Who knows the other's move on each turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Foresight {
    /// The rivals see the snake's move. If it lasts even so, it is safe.
    Rivals,
    /// The snake sees theirs. If it dies even so, they can force its death.
    Snake,
}

/// Questions about one snake in one position.
pub struct SurvivalProver<'a> {
    pub position: &'a Position,
    pub seat: usize,
    /// It may be shared by all the positions of one match.
    pub table: &'a mut ProofTable,
    pub work: &'a mut WorkBudget,
}

impl SurvivalProver<'_> {
    /// The fewest turns in which rivals who see the snake's moves can kill it after `first`, that
    /// move included. It is `None` if the move is safe to `horizon`.
    pub fn killable_in(
        &mut self,
        first: Direction,
        horizon: u32,
    ) -> Result<Option<u32>, OutOfWork> {
        with_words!(self.position.board, WORDS => {
            let mut search = self.search::<WORDS>()?;
            let kill = deepen(&mut search, Foresight::Rivals, Some(first), horizon)?;
            Ok(kill.map(|(turns, _)| turns))
        })
    }

    /// How the rivals kill the snake within `horizon` turns without seeing its moves, if they can.
    /// Each item has a move for every seat, and the snake puts up its longest defence.
    pub fn forced_kill(&mut self, horizon: u32) -> Result<Option<Vec<Vec<Direction>>>, OutOfWork> {
        let seats = self.position.snakes.len();
        with_words!(self.position.board, WORDS => {
            let mut search = self.search::<WORDS>()?;
            let Some((turns, setup)) = deepen(&mut search, Foresight::Snake, None, horizon)? else {
                return Ok(None);
            };
            let line = search.kill_line(setup, turns)?.into_iter();
            Ok(Some(line.map(|moves| (0..seats).map(|seat| moves.of(seat)).collect()).collect()))
        })
    }

    fn search<const N: usize>(&mut self) -> Result<Search<'_, N>, OutOfWork> {
        self.work.spend(20 * self.position.board.area())?;
        let (simulator, root) = Simulator::new(self.position);
        Ok(Search::new(simulator, root, self.seat, self.position.turn, self.table, self.work))
    }
}

/// The shortest horizon that the snake does not last, with the setup that proved it.
///
/// Each rival that is searched multiplies the work, and the far ones seldom matter. So this
/// searches only the nearest few, and brackets the truth: the others are once given more power than
/// they have, and once less. Only if those answers differ does it add another rival.
fn deepen<const N: usize>(
    search: &mut Search<'_, N>,
    foresight: Foresight,
    first: Option<Direction>,
    horizon: u32,
) -> Result<Option<(u32, Setup)>, OutOfWork> {
    let mut searched = 0;
    for turns in 1..=horizon {
        loop {
            let setup = |others| Setup { foresight, searched, others };
            if search.lasts(setup(Others::Clouds), first, turns)? {
                break;
            }
            let is_exact = searched == search.rivals();
            let weaker = setup(if is_exact { Others::Clouds } else { Others::Scripted });
            if is_exact || !search.lasts(weaker, first, turns)? {
                return Ok(Some((turns, weaker)));
            }
            searched += 1;
        }
    }
    Ok(None)
}
