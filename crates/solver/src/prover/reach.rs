//! An upper bound on the length of a self-avoiding walk to each free cell.
//!
//! The free cells fall into blocks (biconnected components), which meet at single cells.
//! A walk that leaves a block cannot come back, so each cell lies at the end of one chain of
//! blocks. Within a block a walk alternates between the colours of a chequerboard, so the scarcer
//! colour limits it. A board that wraps at an odd side has no such colouring, and there only the
//! size of the block does.

use super::grid::{Grid, Place};

/// The cells that can be reached from one place, with their bounds. The buffers are reused.
pub struct Reach {
    /// The cells in depth-first order, beginning with the start.
    cells: Vec<Found>,
    /// For each place, its index in `cells`.
    index_of: Vec<Option<u16>>,
    /// The indexes of the cells whose block is still being explored.
    open: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Found {
    place: Place,
    /// The index of the cell at which a walk enters this one's block.
    entrance: usize,
    /// The most steps to this cell: from its block's entrance at first, and from the start once the
    /// survey is complete.
    steps: usize,
}

impl Reach {
    pub fn new(grid: &Grid) -> Self {
        Self { cells: Vec::new(), index_of: vec![None; grid.is_free.len()], open: Vec::new() }
    }

    /// Computes the bounds for walks from `start`, which must not be free.
    pub fn survey(&mut self, grid: &Grid, start: Place) {
        for cell in self.cells.drain(..) {
            self.index_of[cell.place] = None;
        }
        self.open.clear();
        self.explore(grid, start);
        // An entrance is found before the rest of its block.
        for index in 1..self.cells.len() {
            self.cells[index].steps += self.cells[self.cells[index].entrance].steps;
        }
    }

    /// Each place that was reached, with the most steps that a walk to it could have.
    pub fn latest(&self) -> impl ExactSizeIterator<Item = (Place, usize)> {
        self.cells.iter().map(|cell| (cell.place, cell.steps))
    }

    /// Finds the blocks by Tarjan's algorithm, and returns the lowpoint of `place`.
    fn explore(&mut self, grid: &Grid, place: Place) -> usize {
        let index = self.cells.len();
        self.index_of[place] = Some(index as u16);
        self.cells.push(Found { place, entrance: 0, steps: 0 });
        self.open.push(index);
        let mut lowest = index;
        for next in grid.around(place) {
            if let Some(known) = self.index_of[next] {
                lowest = lowest.min(known.into());
            } else if grid.is_free[next] {
                let block_start = self.open.len();
                let met = self.explore(grid, next);
                if met >= index {
                    self.close_block(grid, index, block_start);
                }
                lowest = lowest.min(met);
            }
        }
        lowest
    }

    /// Makes a block of the open cells from `start` on.
    fn close_block(&mut self, grid: &Grid, entrance: usize, start: usize) {
        let entrance_place = self.cells[entrance].place;
        let is_alike = |cell: &Found| cell.place % 2 == entrance_place % 2;
        let block = &self.open[start..];
        let alike = block.iter().filter(|&&index| is_alike(&self.cells[index])).count();
        let unlike = block.len() - alike;
        for index in self.open.drain(start..) {
            let cell = &mut self.cells[index];
            cell.entrance = entrance;
            cell.steps = if !grid.is_bipartite {
                alike + unlike
            } else if is_alike(cell) {
                2 * alike.min(unlike)
            } else {
                2 * alike.min(unlike - 1) + 1
            };
        }
    }
}
