//! Geometry, on each topology.

use std::collections::VecDeque;

use proptest::prelude::*;
use snake_shared::engine::{
    Board, Cell,
    Direction::{Down, Left, Right, Up},
    Topology::{Bounded, Wrapped},
};

use crate::support::{seeded, size, sizes};

#[test]
fn a_step_off_an_edge_hits_a_wall_or_wraps() {
    let cases = [
        // From, direction, on a bounded board, on a wrapped board.
        ((3, 3), Up, Some((3, 2)), (3, 2)),
        ((3, 0), Up, None, (3, 5)),
        ((3, 5), Down, None, (3, 0)),
        ((0, 2), Left, None, (6, 2)),
        ((6, 2), Right, None, (0, 2)),
    ];
    let cell = |(x, y)| Cell::new(x, y);
    for (from, direction, bounded, wrapped) in cases {
        let step = |topology| Board::new(size(7, 6), topology).step(cell(from), direction);
        assert_eq!(step(Bounded), bounded.map(cell), "{from:?} {direction}");
        assert_eq!(step(Wrapped), Some(cell(wrapped)), "{from:?} {direction}");
    }
}

/// The steps from `start` to every cell, by breadth-first search over `Board::neighbours`.
fn steps_from(board: &Board, start: Cell) -> Vec<Option<u32>> {
    let mut steps = vec![None; board.area()];
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((cell, count)) = queue.pop_front() {
        if steps[board.index(cell)].is_none() {
            steps[board.index(cell)] = Some(count);
            queue.extend(board.neighbours(cell).map(|next| (next, count + 1)));
        }
    }
    steps
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn distances_directions_and_colours_agree_with_steps(
        size in sizes(9),
        topology in prop::sample::select(vec![Bounded, Wrapped]),
    ) {
        let board = Board::new(size, topology);
        let colour = |cell: Cell| (cell.x + cell.y) % 2;
        let mut every_step_changes_colour = true;
        for from in board.cells() {
            let steps = steps_from(&board, from);
            for to in board.cells() {
                let distance = board.distance(from, to);
                prop_assert_eq!(Some(distance), steps[board.index(to)]);
                let reached = board.direction_between(from, to).and_then(|way| board.step(from, way));
                prop_assert_eq!(reached, (distance == 1).then_some(to));
                every_step_changes_colour &= distance != 1 || colour(from) != colour(to);
            }
        }
        prop_assert_eq!(board.is_bipartite(), every_step_changes_colour);
    }
}
