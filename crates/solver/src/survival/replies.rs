//! Every joint move of the rivals, with the likeliest to kill first.

use arrayvec::ArrayVec;
use snake_shared::engine::{Direction, MAX_SEATS};

use crate::search::{CellIndex, JointMove, Node, Seats, Simulator, sorted_directions};

/// The joint moves of a position's rivals. There can be thousands, so each is made on demand.
pub struct Replies {
    /// The moves of the rivals that are not searched.
    fixed: JointMove,
    /// Each searched rival with its moves, the nearest rival first.
    choices: ArrayVec<(usize, [Direction; 4]), MAX_SEATS>,
}

impl Replies {
    /// Each rival prefers moves that it survives, and of those the ones toward `target`. One that
    /// is not `searched` plays only its first choice.
    pub fn new<const N: usize>(
        simulator: &Simulator<N>,
        node: &Node<N>,
        seat: usize,
        searched: Seats,
        target: CellIndex,
    ) -> Self {
        let grid = &simulator.grid;
        let obstacles = simulator.obstacles(node);
        let mut replies = Self { fixed: JointMove::default(), choices: ArrayVec::new() };
        for (_, rival) in simulator.rivals_by_distance(node, seat) {
            let safe_moves = simulator.safe_moves(node, rival, &obstacles);
            let moves = sorted_directions(|direction| {
                match grid.step(node.snakes[rival].head, direction) {
                    Some(cell) if safe_moves.contains(direction) => grid.distance(cell, target),
                    _ => u32::MAX,
                }
            });
            if searched.contains(rival) {
                replies.choices.push((rival, moves));
            } else {
                replies.fixed = replies.fixed.with(rival, moves[0]);
            }
        }
        replies
    }

    /// All the joint moves, beginning with the one numbered `first`, each with its number.
    pub fn iter(&self, first: u16) -> impl Iterator<Item = (u16, JointMove)> {
        let count = 1 << (2 * self.choices.len());
        let first = first % count;
        let numbers = [first].into_iter().chain((0..count).filter(move |&number| number != first));
        numbers.map(|number| {
            let digits = (0..).map(|place| usize::from(number >> (2 * place) & 3));
            let choose = |joint: JointMove, (&(rival, moves), digit): (&(_, [_; 4]), usize)| {
                joint.with(rival, moves[digit])
            };
            (number, self.choices.iter().zip(digits).fold(self.fixed, choose))
        })
    }
}
