//! Proving a position safe without searching any rival.

use super::{Search, State};
use crate::{
    search::{Bitboard, JointMove, Seats, sorted_directions},
    survival::cloud::Cloud,
    work::OutOfWork,
};

/// The search for a path that outruns every rival gives up after this many steps for each turn.
const STEPS_PER_TURN_TO_OUTRUN: u32 = 3;

impl<const N: usize> Search<'_, N> {
    /// Whether a path of `turns` steps is quickly found that no rival can get in the way of. This
    /// ends most lines long before the horizon.
    pub(super) fn outruns_everyone(
        &mut self,
        state: &State<N>,
        turns: u32,
    ) -> Result<bool, OutOfWork> {
        let rivals = state.node.living.without(self.seat);
        if rivals.is_empty() {
            return Ok(false);
        }
        let mut alone = state.clone();
        for rival in rivals.iter() {
            self.work.spend(alone.node.snakes[rival].length.into())?;
            alone.clouds.push(Cloud::replacing(&self.simulator, &mut alone.node, rival));
        }
        self.walk(&alone, turns, &mut (STEPS_PER_TURN_TO_OUTRUN * turns))
    }

    /// Looks for a path among clouds alone, and keeps away from them where it has a choice.
    fn walk(
        &mut self,
        state: &State<N>,
        turns: u32,
        steps_left: &mut u32,
    ) -> Result<bool, OutOfWork> {
        if turns == 0 {
            return Ok(true);
        }
        let grid = &self.simulator.grid;
        let node = &state.node;
        let head = node.snakes[self.seat].head;
        let reach = state.clouds.iter().fold(Bitboard::EMPTY, |all, cloud| all | cloud.reach);
        let near = grid.neighbours(reach) | reach;
        let obstacles = self.simulator.obstacles(node) | reach;
        let safe_moves = self.simulator.safe_moves(node, self.seat, &obstacles);
        let soon_near = grid.neighbours(near);
        let danger = |direction| {
            let cell = grid.step(head, direction)?;
            Some(u32::from(near.contains(cell)) + u32::from(soon_near.contains(cell)))
        };
        for direction in sorted_directions(|direction| danger(direction).unwrap_or(0)) {
            if !safe_moves.contains(direction) || *steps_left == 0 {
                continue;
            }
            *steps_left -= 1;
            let moves = JointMove::default().with(self.seat, direction);
            if let Some(next) = self.play(node, &state.clouds, moves, Seats::NONE)?
                && self.walk(&next, turns - 1, steps_left)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
