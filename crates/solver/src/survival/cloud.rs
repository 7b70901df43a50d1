//! A rival that is not searched, but taken to be everywhere that it could be.

use crate::search::{Bitboard, Node, Simulator, SnakeState, hash};

/// An over-approximation of a rival. A snake that avoids the cloud avoids the rival, whatever that
/// plays.
#[derive(Clone, Copy)]
pub struct Cloud<const N: usize> {
    seat: usize,
    /// The rival as it was when it became a cloud.
    origin: SnakeState,
    age: u16,
    /// The cells on which its head may have been since then.
    pub reach: Bitboard<N>,
    /// The foods in `reach`. Each may have made it longer, and held its tail back by a turn.
    meals: u16,
    /// The cells of the original body that it may still be on.
    maybe_body: Bitboard<N>,
    /// How many cells of the original body it has certainly left.
    vacated: u16,
    /// The cells of the original body that it is certainly still on, and so cannot enter.
    certain_body: Bitboard<N>,
}

impl<const N: usize> Cloud<N> {
    /// Takes the snake of `seat` out of `node`, and returns its cloud.
    pub fn replacing(simulator: &Simulator<N>, node: &mut Node<N>, seat: usize) -> Self {
        let origin = node.snakes[seat];
        let before = node.occupied;
        simulator.remove_snake(node, seat);
        let body = before - node.occupied;
        Self {
            seat,
            origin,
            age: 0,
            reach: Bitboard::of(origin.head),
            meals: 0,
            maybe_body: body,
            vacated: 0,
            certain_body: body,
        }
    }

    /// The cells on which the rival could kill another snake on the coming turn.
    pub fn threat(&self, simulator: &Simulator<N>) -> Bitboard<N> {
        simulator.grid.neighbours(self.reach) | self.reach | self.maybe_body
    }

    /// Follows the turn that led from `before` to `after`. Returns whether the rival may have
    /// killed the snake of `seat` on it.
    pub fn advance(
        &mut self,
        simulator: &Simulator<N>,
        before: &Node<N>,
        after: &Node<N>,
        seat: usize,
    ) -> bool {
        // Even a constrictor's tail moves once, if it is not doubled yet.
        if simulator.rules.tails_move() || self.age == 0 {
            self.move_tail(simulator);
        } else {
            self.meals = self.age;
        }
        self.age += 1;
        let head = after.snakes[seat].head;
        let next_cells = simulator.grid.neighbours(self.reach) - self.certain_body;
        let may_win_head_to_head = self.origin.length + self.meals >= before.snakes[seat].length;
        let may_kill = (self.reach | self.maybe_body).contains(head)
            || (may_win_head_to_head && next_cells.contains(head));

        let gain = next_cells - after.occupied - self.reach;
        self.reach |= gain;
        if gain.intersects(before.food) {
            self.meals += (gain & before.food).len() as u16;
        }
        may_kill
    }

    /// The cloud's part of a position's key.
    pub fn key(&self) -> u64 {
        hash([self.seat as u16, self.meals, self.vacated, self.age])
            .wrapping_mul(self.reach.key() | 1)
    }

    fn move_tail(&mut self, simulator: &Simulator<N>) {
        let body = simulator.body_of(self.seat, &self.origin);
        let Some(moved_at_most) = self.age.checked_sub(self.origin.stacked) else { return };
        if let Some(&cell) = body.get(usize::from(moved_at_most)) {
            self.certain_body.remove(cell);
        }
        if self.vacated + self.meals <= moved_at_most
            && let Some(&cell) = body.get(usize::from(self.vacated))
        {
            self.maybe_body.remove(cell);
            self.vacated += 1;
        }
    }
}
