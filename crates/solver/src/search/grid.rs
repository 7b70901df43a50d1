//! A board's geometry, as lookup tables and bit masks.

use snake_shared::engine::{Board, Cell, Direction, Topology};

use super::Bitboard;

/// A cell, as its [index](Board::index).
pub type CellIndex = u16;

/// The answers of a [`Board`], computed once for a whole search.
pub struct Grid<const N: usize> {
    pub board: Board,
    /// Every cell that is not a wall.
    pub open: Bitboard<N>,
    /// The cells whose hazards do harm.
    pub hazards: Bitboard<N>,
    /// The cells that are next to a wall, be it the edge of the board or one inside it.
    pub rim: Bitboard<N>,
    /// The dark cells, when the board is coloured like a chequerboard.
    pub dark: Bitboard<N>,
    first_column: Bitboard<N>,
    last_column: Bitboard<N>,
    cells: Vec<CellFacts>,
}

struct CellFacts {
    cell: Cell,
    /// In the order of [`Direction::ALL`].
    neighbours: [Option<CellIndex>; 4],
    damage: i32,
    eccentricity: f32,
}

impl<const N: usize> Grid<N> {
    pub fn new(board: &Board) -> Self {
        let index = |cell| board.index(cell) as CellIndex;
        let off_centre = |at: u8, side: u8| match board.topology() {
            Topology::Bounded => (f32::from(at) / f32::from(side - 1) - 0.5).abs(),
            Topology::Wrapped => 0.0,
        };
        let facts = |cell: Cell| CellFacts {
            cell,
            neighbours: Direction::ALL.map(|direction| board.step(cell, direction).map(index)),
            damage: board.damage_on(cell),
            eccentricity: off_centre(cell.x, board.width()) + off_centre(cell.y, board.height()),
        };
        let cells = Vec::from_iter(board.cells().map(facts));
        Self {
            board: board.clone(),
            open: select(&cells, |facts| board.contains(facts.cell)),
            hazards: select(&cells, |facts| facts.damage > 0),
            rim: select(&cells, |facts| facts.neighbours.contains(&None)),
            dark: select(&cells, |facts| facts.cell.x % 2 == facts.cell.y % 2),
            first_column: select(&cells, |facts| facts.cell.x == 0),
            last_column: select(&cells, |facts| facts.cell.x + 1 == board.width()),
            cells,
        }
    }

    pub fn index(&self, cell: Cell) -> CellIndex {
        self.board.index(cell) as CellIndex
    }

    pub fn cell(&self, index: CellIndex) -> Cell {
        self.cells[usize::from(index)].cell
    }

    /// As [`Board::step`].
    pub fn step(&self, from: CellIndex, direction: Direction) -> Option<CellIndex> {
        self.cells[usize::from(from)].neighbours[direction as usize]
    }

    /// As [`Board::damage_on`].
    pub fn damage_on(&self, cell: CellIndex) -> i32 {
        self.cells[usize::from(cell)].damage
    }

    /// From 0 in the centre of the board to 1 in a corner. A board that wraps is all centre.
    pub fn eccentricity(&self, cell: CellIndex) -> f32 {
        self.cells[usize::from(cell)].eccentricity
    }

    /// As [`Board::distance`].
    pub fn distance(&self, from: CellIndex, to: CellIndex) -> u32 {
        self.board.distance(self.cell(from), self.cell(to))
    }

    /// The neighbours of all of `cells` at once, which is one step of a flood fill.
    #[inline(always)]
    pub fn neighbours(&self, cells: Bitboard<N>) -> Bitboard<N> {
        let width = u32::from(self.board.width());
        let mut reached = (cells - self.last_column).shift_up(1)
            | (cells - self.first_column).shift_down(1)
            | cells.shift_up(width)
            | cells.shift_down(width);
        if self.board.topology() == Topology::Wrapped {
            let last_row = self.board.area() as u32 - width;
            reached |= (cells & self.first_column).shift_up(width - 1)
                | (cells & self.last_column).shift_down(width - 1)
                | cells.swap_ends(width, last_row);
        }
        reached & self.open
    }
}

fn select<const N: usize>(
    cells: &[CellFacts],
    is_member: impl Fn(&CellFacts) -> bool,
) -> Bitboard<N> {
    (0..).zip(cells).filter(|(_, facts)| is_member(facts)).map(|(index, _)| index).collect()
}
