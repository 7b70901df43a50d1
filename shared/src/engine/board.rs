//! Geometry: which cells exist, and which are next to each other.

use super::{Cell, Direction, Size};

/// What lies beyond the edges of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// A wall surrounds the board.
    Bounded,
    /// Opposite edges are joined, as on a torus.
    Wrapped,
}

/// The cells of a game, and how they connect.
///
/// Rules, searches and drawings ask the board for neighbours and distances instead of doing
/// arithmetic on coordinates, so that they work on any [`Topology`].
///
/// ```
/// use snake_shared::engine::{Board, Cell, Direction, Size, Topology};
///
/// let corner = Cell::new(0, 0);
/// let bounded = Board::new(Size::ARENA, Topology::Bounded);
/// assert_eq!(bounded.step(corner, Direction::Left), None);
///
/// let wrapped = Board::new(Size::ARENA, Topology::Wrapped);
/// assert_eq!(wrapped.step(corner, Direction::Left), Some(Cell::new(10, 0)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    topology: Topology,
}

impl Board {
    pub const fn new(size: Size, topology: Topology) -> Self {
        Self { size, topology }
    }

    pub const fn size(&self) -> Size {
        self.size
    }

    pub const fn width(&self) -> u8 {
        self.size.width()
    }

    pub const fn height(&self) -> u8 {
        self.size.height()
    }

    /// The number of cells.
    pub const fn area(&self) -> usize {
        self.size.area()
    }

    pub const fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width() && cell.y < self.height()
    }

    /// The index of `cell` in [`Board::cells`], for tables that have one entry for each cell.
    pub const fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width() as usize + cell.x as usize
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width();
        (0..self.height()).flat_map(move |y| (0..width).map(move |x| Cell { x, y }))
    }

    /// The cell that a step from `cell` in `direction` leads to, or `None` if it hits a wall.
    #[inline]
    pub fn step(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        let (dx, dy) = direction.offset();
        let mut x = i16::from(cell.x) + dx;
        let mut y = i16::from(cell.y) + dy;
        if self.topology == Topology::Wrapped {
            x = x.rem_euclid(self.width().into());
            y = y.rem_euclid(self.height().into());
        }
        let next = Cell::new(x.try_into().ok()?, y.try_into().ok()?);
        self.contains(next).then_some(next)
    }

    /// The cells that are one step from `cell`, in the order of [`Direction::ALL`].
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        Direction::ALL.into_iter().filter_map(move |direction| self.step(cell, direction))
    }

    /// The direction of the step from `from` to `to`, or `None` if they are not neighbours.
    pub fn direction_between(&self, from: Cell, to: Cell) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.step(from, direction) == Some(to))
    }

    /// The fewest steps between two cells when no snake is in the way.
    pub fn distance(&self, from: Cell, to: Cell) -> u32 {
        let along = |gap: u8, side: u8| match self.topology {
            Topology::Bounded => u32::from(gap),
            Topology::Wrapped => u32::from(gap.min(side.abs_diff(gap))),
        };
        along(from.x.abs_diff(to.x), self.width()) + along(from.y.abs_diff(to.y), self.height())
    }

    /// Whether every step changes the colour of the cell, with the board coloured as a
    /// chequerboard.
    ///
    /// Proofs that count cells of each colour rely on this. It fails where an odd side wraps.
    pub const fn is_bipartite(&self) -> bool {
        match self.topology {
            Topology::Bounded => true,
            Topology::Wrapped => self.width().is_multiple_of(2) && self.height().is_multiple_of(2),
        }
    }
}
