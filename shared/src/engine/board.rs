//! Geometry and terrain: which cells exist, which are next to each other, and which do harm.

use super::{Cell, Direction, HAZARD_DAMAGE, Size, layer::Layer};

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
/// arithmetic on coordinates, so that they work on any [`Topology`] and around any walls.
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
    walls: Layer,
    hazards: Layer,
    hazard_damage: i16,
}

impl Board {
    /// A board with no walls inside it, and no hazards.
    pub fn new(size: Size, topology: Topology) -> Self {
        let none = Layer::default;
        Self { size, topology, walls: none(), hazards: none(), hazard_damage: HAZARD_DAMAGE }
    }

    pub const fn topology(&self) -> Topology {
        self.topology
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

    /// The number of cells, walls included.
    pub const fn area(&self) -> usize {
        self.size.area()
    }

    /// The number of cells that are not walls, which is the length of a snake that fills the board.
    pub fn open_area(&self) -> usize {
        self.area() - self.walls().len()
    }

    /// Whether `cell` is on the board, and is not a wall.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.size.contains(cell) && self.walls.count(self.index(cell)) == 0
    }

    /// The index of `cell` in [`Board::cells`], for tables that have one entry for each cell.
    pub const fn index(&self, cell: Cell) -> usize {
        self.size.index(cell)
    }

    /// Every cell, walls included, row by row.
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

    /// The fewest steps between two cells when no snake or inner wall is in the way.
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

/// Terrain. Cells that are off the board are ignored when it is set.
impl Board {
    /// The cells inside the board that kill as its edge does.
    pub fn walls(&self) -> &[Cell] {
        self.walls.cells()
    }

    pub fn set_walls(&mut self, cells: &[Cell]) {
        self.walls = Layer::new(self.size, cells);
    }

    /// The cells that drain the health of a snake whose head is on one. In a Battlesnake log a cell
    /// can be listed more than once, and then does its damage that many times.
    pub fn hazards(&self) -> &[Cell] {
        self.hazards.cells()
    }

    pub fn set_hazards(&mut self, cells: &[Cell]) {
        self.hazards = Layer::new(self.size, cells);
    }

    /// The health that one hazard takes in a turn. It is [`HAZARD_DAMAGE`] except in a Battlesnake
    /// log, where it can even be negative.
    pub const fn hazard_damage(&self) -> i16 {
        self.hazard_damage
    }

    pub const fn set_hazard_damage(&mut self, damage: i16) {
        self.hazard_damage = damage;
    }

    /// The health that the hazards on `cell` take in a turn.
    pub fn damage_on(&self, cell: Cell) -> i32 {
        i32::from(self.hazards.count(self.index(cell))) * i32::from(self.hazard_damage)
    }
}
