//! A board as flat tables, so that the inner loop of a search is only array lookups.

use snake_shared::engine::{Cell, Direction, Position};

/// The index of a cell in the tables of a [`Grid`]. Its parity is the cell's chequerboard colour.
pub type Place = usize;

/// The place that stands for every wall. No cell has it, so it is never free.
const WALL: Place = 0;

/// Which cells of a classic game are free, and the neighbours of each.
pub struct Grid {
    pub is_free: Vec<bool>,
    /// Whether every step changes the parity of the place. That fails where an odd side wraps.
    pub is_bipartite: bool,
    neighbours: Vec<[Place; 4]>,
    /// The number of places in a row. It is odd, so that parity alternates down a column too.
    stride: usize,
}

impl Grid {
    /// The grid of `position`, in which the food's cell counts as free.
    pub fn of(position: &Position) -> Self {
        let board = &position.board;
        let stride = usize::from(board.width() + 1) | 1;
        let places = stride * usize::from(board.height() + 2);
        let mut grid = Self {
            is_free: vec![false; places],
            is_bipartite: board.is_bipartite(),
            neighbours: vec![[WALL; 4]; places],
            stride,
        };
        for cell in board.cells().filter(|&cell| board.contains(cell)) {
            let place = grid.place(cell);
            grid.is_free[place] = true;
            grid.neighbours[place] = Direction::ALL
                .map(|direction| board.step(cell, direction).map_or(WALL, |next| grid.place(next)));
        }
        for &cell in &position.snakes[0].body {
            grid.set_free(cell, false);
        }
        grid
    }

    pub fn place(&self, cell: Cell) -> Place {
        usize::from(cell.y + 1) * self.stride + usize::from(cell.x)
    }

    pub fn set_free(&mut self, cell: Cell, is_free: bool) {
        let place = self.place(cell);
        self.is_free[place] = is_free;
    }

    /// The neighbours of `place`, in the order of [`Direction::ALL`].
    pub fn around(&self, place: Place) -> [Place; 4] {
        self.neighbours[place]
    }

    /// The steps from `place` to a free cell.
    pub fn exits(&self, place: Place) -> impl Iterator<Item = (Direction, Place)> {
        Direction::ALL.into_iter().zip(self.around(place)).filter(|&(_, next)| self.is_free[next])
    }
}
