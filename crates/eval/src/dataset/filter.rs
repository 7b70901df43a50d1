//! Keeping duplicates, and the positions that `eval` tests, out of a dataset.

use std::collections::HashSet;

use snake_shared::engine::{Position, Rng, Size};

use crate::suites::held_out;

/// This is 8 MiB, in which about one new position in twenty is mistaken for an old one by the time
/// that ten million are in.
const FILTER_BITS: usize = 1 << 26;
const BITS_PER_POSITION: usize = 3;

/// A Bloom filter of positions, so its memory does not grow. It never lets a duplicate through. Its
/// only error is to take a new position for an old one, which is then left out.
pub struct PositionFilter {
    /// A bit is set until a position uses it. Starting with ones makes all of the memory resident
    /// at once, and not bit by bit.
    unused: Vec<u64>,
    excludes_eval: bool,
    /// The boards whose held-out positions have been added.
    sizes: HashSet<(u8, u8)>,
}

impl PositionFilter {
    pub fn new(excludes_eval: bool) -> Self {
        Self { unused: vec![u64::MAX; FILTER_BITS / 64], excludes_eval, sizes: HashSet::new() }
    }

    /// Whether `position` is neither held out nor one that was admitted before.
    pub fn admit(&mut self, position: &Position) -> bool {
        self.hold_out_once(position.board.size());
        self.insert(position)
    }

    fn hold_out_once(&mut self, size: Size) {
        if self.excludes_eval && self.sizes.insert((size.width(), size.height())) {
            for position in held_out::default_positions(size) {
                self.insert(&position);
            }
        }
    }

    /// Returns whether `position` was new.
    fn insert(&mut self, position: &Position) -> bool {
        let mut bits = Rng::new(hash(position));
        let mut is_new = false;
        for _ in 0..BITS_PER_POSITION {
            let bit = bits.below(FILTER_BITS);
            let word = &mut self.unused[bit / 64];
            let mask = 1 << (bit % 64);
            is_new |= *word & mask != 0;
            *word &= !mask;
        }
        is_new
    }
}

/// A hash of the board, the food and the snake, which is the same on every platform. The turn and
/// the score do not make a position another one.
fn hash(position: &Position) -> u64 {
    let board = &position.board;
    let cells = board.walls().iter().chain(&position.food).chain(&position.snakes[0].body);
    let numbers = [board.width(), board.height()].into_iter();
    let numbers = numbers.chain(position.rules.mode().bytes());
    let numbers = numbers.chain(cells.flat_map(|cell| [cell.x, cell.y]));
    numbers.fold(0, |hash, number| Rng::new(hash ^ u64::from(number)).next_u64())
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Seed;
    use snake_solver::puzzle::Puzzle;

    use super::*;

    #[test]
    fn a_position_is_admitted_once_whatever_its_turn() {
        let mut filter = PositionFilter::new(true);
        let position = Seed::from_bits(1).classic(Size::new(8, 8).unwrap());
        assert!(filter.admit(&position));
        assert!(!filter.admit(&Position { turn: 9, ..position.clone() }));
        assert!(filter.admit(&Position { food: position.free_cells()[..1].into(), ..position }));
    }

    #[test]
    fn what_eval_tests_by_default_is_held_out_unless_it_is_asked_for() {
        let start = |seed, side| Seed::from_bits(seed).classic(Size::new(side, side).unwrap());
        let tested = [start(25, 6), start(10, 20), Puzzle::numbered(200).position];
        let mut default = PositionFilter::new(true);
        let mut inclusive = PositionFilter::new(false);
        for position in tested {
            assert!(!default.admit(&position) && inclusive.admit(&position), "{position:?}");
        }
        assert!(default.admit(&Puzzle::numbered(201).position));
    }
}
