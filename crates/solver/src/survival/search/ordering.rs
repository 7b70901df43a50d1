//! The order in which the snake's own moves are searched.

use std::cmp::Ordering;

use snake_shared::engine::Direction;

use super::{Search, State};
use crate::{
    search::{Territory, sorted_directions},
    work::OutOfWork,
};

impl<const N: usize> Search<'_, N> {
    /// All four moves, because a rival that dies at a wall leaves its cells free on that very turn.
    /// After `hint` come those that keep the most territory.
    pub(super) fn ordered_moves(
        &mut self,
        state: &State<N>,
        turns: u32,
        hint: Option<Direction>,
    ) -> Result<[Direction; 4], OutOfWork> {
        let node = &state.node;
        let grid = &self.simulator.grid;
        let head = node.snakes[self.seat].head;
        let neck = self.simulator.body(node, self.seat).iter().rev().nth(1).copied();
        let safe_moves =
            self.simulator.safe_moves(node, self.seat, &self.simulator.obstacles(node));
        let mut blocked = *node;
        for cloud in &state.clouds {
            blocked.occupied |= cloud.threat(&self.simulator);
        }
        self.work.spend(3 * (turns as usize + 4) * N)?;
        Ok(sorted_directions(|direction| {
            let target = grid.step(head, direction);
            match target.filter(|_| safe_moves.contains(direction)) {
                Some(_) if hint == Some(direction) => 0,
                Some(target) => {
                    let mut moved = blocked;
                    moved.snakes[self.seat].head = target;
                    moved.occupied.insert(target);
                    let territory =
                        Territory::of(&self.simulator, &moved, self.seat, Ordering::Less, turns);
                    u32::MAX / 2 - territory.own.cells.len()
                }
                None if target == neck => u32::MAX,
                None => u32::MAX - 1,
            }
        }))
    }
}
