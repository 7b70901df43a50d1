//! The boards on one page of the wall, as its socket reports them.

use std::rc::Rc;

use snake_shared::wire::{Problem, WallBoard, WallMessage, WallPage};

use super::Grid;

#[derive(Default)]
pub struct Boards {
    /// This is `None` until the relay has answered.
    pub page: Option<WallPage>,
    pub is_offline: bool,
    pub refusal: Option<Problem>,
    /// The cells of the grid, in reading order. A board that goes leaves a gap, so no other moves.
    cells: Vec<Option<Rc<WallBoard>>>,
}

impl Boards {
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

    /// The cells up to the last one that has a board.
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn board(place: usize) -> WallMessage {
        let board = json!({ "board": {
            "place": place, "room": "r", "rules": "classic", "size": { "width": 9, "height": 9 },
            "turn": 0, "status": "running", "snakes": [], "food": [], "viewers": 0,
        }});
        serde_json::from_value(board).unwrap()
    }

    fn places(boards: &Boards) -> Vec<Option<usize>> {
        boards.cells().iter().map(|cell| cell.as_ref().map(|board| board.place)).collect()
    }

    #[test]
    fn a_board_keeps_its_cell_and_a_new_one_takes_the_first_gap() {
        let mut boards = Boards::default();
        let steps = [
            (board(5), vec![Some(5)]),
            (board(6), vec![Some(5), Some(6)]),
            (WallMessage::Gone(5), vec![None, Some(6)]),
            (board(6), vec![None, Some(6)]),
            (board(9), vec![Some(9), Some(6)]),
            (WallMessage::Gone(6), vec![Some(9)]),
        ];
        for (message, expected) in steps {
            boards.receive(message);
            assert_eq!(places(&boards), expected);
        }
    }
}
