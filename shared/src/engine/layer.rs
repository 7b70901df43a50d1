//! The cells of a board that have one kind of terrain.

use std::sync::Arc;

use super::{Cell, Size};

/// A multiset of cells. It is immutable, so the positions of a game share one copy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Layer(Option<Arc<Contents>>);

#[derive(Debug, PartialEq, Eq)]
struct Contents {
    cells: Vec<Cell>,
    /// How many times each cell of the board is in `cells`, row by row.
    counts: Vec<u8>,
}

impl Layer {
    /// The layer of those `cells` that lie on a board of this `size`.
    pub fn new(size: Size, cells: &[Cell]) -> Self {
        let cells: Vec<_> = cells.iter().copied().filter(|&cell| size.contains(cell)).collect();
        if cells.is_empty() {
            return Self(None);
        }
        let mut counts = vec![0_u8; size.area()];
        for &cell in &cells {
            let count = &mut counts[size.index(cell)];
            *count = count.saturating_add(1);
        }
        Self(Some(Arc::new(Contents { cells, counts })))
    }

    /// The cells in the order in which they were given.
    pub fn cells(&self) -> &[Cell] {
        self.0.as_ref().map_or(&[], |contents| &contents.cells)
    }

    /// How many times the layer has the cell with this index.
    #[inline]
    pub fn count(&self, index: usize) -> u8 {
        self.0.as_ref().map_or(0, |contents| contents.counts[index])
    }
}
