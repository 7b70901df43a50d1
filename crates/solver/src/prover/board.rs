//! A position's free cells, laid out so that a search never has to test for a wall.

use snake_shared::engine::{Cell, Direction, Game};

/// A cell's number on a [`Board`]. Neighbours differ in parity, as on a chequerboard.
pub type Place = usize;

/// Which cells are free, inside a border of cells that are not.
#[derive(Clone)]
pub struct Board {
    pub is_free: Vec<bool>,
    /// The places in a row. It is odd, which gives places their parity.
    stride: usize,
}

impl Board {
    /// The board of a classic game. Its food counts as free.
    pub fn of(game: &Game) -> Self {
        let stride = usize::from(game.size.width() + 1) | 1;
        let is_free = vec![false; stride * usize::from(game.size.height() + 2)];
        let mut board = Self { is_free, stride };
        game.size.cells().for_each(|cell| board.set_free(cell, true));
        game.snakes[0].body.iter().for_each(|&cell| board.set_free(cell, false));
        board
    }

    pub fn place(&self, cell: Cell) -> Place {
        usize::from(cell.y + 1) * self.stride + usize::from(cell.x)
    }

    pub fn set_free(&mut self, cell: Cell, is_free: bool) {
        let place = self.place(cell);
        self.is_free[place] = is_free;
    }

    /// In the order of [`Direction::ALL`].
    pub fn around(&self, place: Place) -> [Place; 4] {
        [place - self.stride, place + self.stride, place - 1, place + 1]
    }

    /// The steps from `place` to a free cell.
    pub fn exits(&self, place: Place) -> impl Iterator<Item = (Direction, Place)> {
        Direction::ALL.into_iter().zip(self.around(place)).filter(|&(_, next)| self.is_free[next])
    }

    /// Counts the free cells that can be reached from `start`, up to `enough`.
    pub fn room_from(mut self, start: Cell, enough: usize) -> usize {
        self.set_free(start, false);
        let (mut open, mut room) = (vec![self.place(start)], 0);
        while let Some(place) = open.pop().filter(|_| room < enough) {
            room += 1;
            let around = self.around(place).into_iter();
            open.extend(around.filter(|&next| std::mem::take(&mut self.is_free[next])));
        }
        room
    }
}
