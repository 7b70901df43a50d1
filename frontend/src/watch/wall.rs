//! One page of the wall.

use std::rc::Rc;

use snake_shared::wire::{Problem, WallBoard, WallMessage, WallPage};

use super::Grid;

#[derive(Default)]
pub struct Wall {
    /// Absent until the relay has answered.
    pub page: Option<WallPage>,
    pub is_offline: bool,
    pub refusal: Option<Problem>,
    /// The cells of the grid, in reading order. A board that leaves leaves a gap, so no other moves.
    cells: Vec<Option<Rc<WallBoard>>>,
}

impl Wall {
    pub fn receive(&mut self, message: WallMessage) {
        // A new connection tells of the boards that are there, and not of those that have gone.
        if self.is_offline {
            *self = Self::default();
        }
        match message {
            WallMessage::Board(board) => self.show(board.into()),
            WallMessage::Gone(place) => self.remove(place),
            WallMessage::Page(page) => self.page = Some(page),
            WallMessage::Error(problem) => self.refusal = Some(problem),
        }
    }

    /// The grid for the boards in an area of that size. Gaps are closed if it has no room for them.
    pub fn arrange(&mut self, width: f64, height: f64) -> Grid {
        let grid = Grid::fit(self.cells.iter().flatten().count(), width, height);
        if self.cells.len() > grid.cells() {
            self.cells.retain(Option::is_some);
        }
        grid
    }

    /// Up to the last board.
    pub fn cells(&self) -> &[Option<Rc<WallBoard>>] {
        &self.cells
    }

    fn show(&mut self, board: Rc<WallBoard>) {
        match self.cell_of(board.place).or_else(|| self.cells.iter().position(Option::is_none)) {
            Some(cell) => self.cells[cell] = Some(board),
            None => self.cells.push(Some(board)),
        }
    }

    fn remove(&mut self, place: usize) {
        if let Some(cell) = self.cell_of(place) {
            self.cells[cell] = None;
        }
        let last = self.cells.iter().rposition(Option::is_some);
        self.cells.truncate(last.map_or(0, |last| last + 1));
    }

    fn cell_of(&self, place: usize) -> Option<usize> {
        self.cells.iter().position(|cell| cell.as_ref().is_some_and(|board| board.place == place))
    }
}
