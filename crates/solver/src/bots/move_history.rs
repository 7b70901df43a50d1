//! The history heuristic: a move that was good from a cell in one position is tried early from
//! that cell in the next.

use std::cmp::Reverse;

use snake_shared::engine::{Direction, Position};

use crate::search::{JointMove, Node, Seats};

/// The score that a move approaches if it causes every cutoff.
const MAX_SCORE: i32 = 1024;
/// A search of this depth or more moves a score a quarter of the way to its limit.
const FULL_WEIGHT_DEPTH: u8 = 8;

/// A score for each move of each snake from each cell. It is a moving average of how often the move
/// caused a cutoff, in which deep searches count for more.
pub struct MoveHistory {
    scores: Vec<[i16; 4]>,
    area: usize,
}

impl MoveHistory {
    pub fn new(position: &Position) -> Self {
        let area = position.board.area();
        Self { scores: vec![[0; 4]; position.snakes.len() * area], area }
    }

    /// Sorts the moves of `seat`, best first.
    pub fn sort<const N: usize>(&self, node: &Node<N>, seat: usize, moves: &mut [Direction]) {
        let scores = self.scores[self.index(node, seat)];
        moves.sort_by_key(|&direction| Reverse(scores[direction as usize]));
    }

    /// Sorts the joint moves of `rivals`, best first.
    pub fn sort_joint<const N: usize>(
        &self,
        node: &Node<N>,
        rivals: Seats,
        moves: &mut [JointMove],
    ) {
        moves.sort_by_key(|moves| {
            let score = |rival| self.scores[self.index(node, rival)][moves.of(rival) as usize];
            Reverse(rivals.iter().map(score).sum::<i16>())
        });
    }

    /// Credits the `best` move of `seat` in a search to `depth`, and debits those that `failed`.
    pub fn update<const N: usize>(
        &mut self,
        node: &Node<N>,
        seat: usize,
        depth: u8,
        best: Direction,
        failed: impl Iterator<Item = Direction>,
    ) {
        let index = self.index(node, seat);
        let weight = i32::from(depth.min(FULL_WEIGHT_DEPTH));
        let targets = failed.map(|direction| (direction, -MAX_SCORE)).chain([(best, MAX_SCORE)]);
        for (direction, target) in targets {
            let score = &mut self.scores[index][direction as usize];
            let step = (target - i32::from(*score)) * weight / i32::from(4 * FULL_WEIGHT_DEPTH);
            *score += step as i16;
        }
    }

    fn index<const N: usize>(&self, node: &Node<N>, seat: usize) -> usize {
        seat * self.area + usize::from(node.snakes[seat].head)
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{
        Direction::{Down, Left, Right, Up},
        Ruleset, Seed, Size,
    };

    use super::*;
    use crate::search::Simulator;

    #[test]
    fn a_move_that_cut_off_comes_first_and_one_that_failed_last_for_that_snake_alone() {
        let position = Ruleset::ARENA.start(Seed::from_bits(1), Size::ARENA, 2).unwrap();
        let (_, root) = Simulator::<2>::new(&position);
        let mut history = MoveHistory::new(&position);
        history.update(&root, 1, 3, Right, [Up].into_iter());

        let sorted = |seat| {
            let mut moves = [Up, Down, Left, Right];
            history.sort(&root, seat, &mut moves);
            moves
        };
        assert_eq!([sorted(0), sorted(1)], [[Up, Down, Left, Right], [Right, Down, Left, Up]]);

        let mut replies =
            [Up, Down, Right].map(|direction| JointMove::default().with(1, direction));
        history.sort_joint(&root, Seats::NONE.with(1), &mut replies);
        assert_eq!(replies.map(|reply| reply.of(1)), [Right, Down, Up]);
    }
}
