//! Cells, directions and board sizes.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

/// A position on the board; `(0,0)` is top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

impl Cell {
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// Steps to `other` on an empty board.
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }

    /// The step that leads to `other`, if that is a neighbour.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        let offset =
            (i16::from(other.x) - i16::from(self.x), i16::from(other.y) - i16::from(self.y));
        Direction::ALL.into_iter().find(|direction| direction.offset() == offset)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// A heading on the screen: `Up` is y − 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub const fn offset(self) -> (i16, i16) {
        match self {
            Self::Up => (0, -1),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
            Self::Right => (1, 0),
        }
    }

    pub const fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    /// `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Down => 'D',
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }

    /// Reads a direction as people and models write it: any case, padded, or in Chinese.
    pub fn parse(text: &str) -> Option<Self> {
        let word = text.trim().trim_start_matches(['向', '往', '朝']);
        let chinese = ["上", "下", "左", "右"];
        Self::ALL
            .into_iter()
            .zip(chinese)
            .find(|(direction, han)| word.eq_ignore_ascii_case(direction.name()) || word == *han)
            .map(|(direction, _)| direction)
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A board's dimensions, each within [`Size::SIDES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedSize")]
pub struct Size {
    width: u8,
    height: u8,
}

#[derive(Deserialize)]
struct UncheckedSize {
    width: i64,
    height: i64,
}

/// Why a board cannot be set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    #[error("{0} must be a whole number from 6 to 40, not {1}")]
    Side(&'static str, i64),
    #[error("an arena is square, with a side from 7 to 40")]
    Arena,
    #[error("an arena has 2 to 8 seats, not {0}")]
    Seats(usize),
}

impl Size {
    pub const SIDES: RangeInclusive<u8> = 6..=40;
    /// The classic default, and the only board that is ranked.
    pub const STANDARD: Self = Self { width: 20, height: 20 };
    /// The arena default.
    pub const ARENA: Self = Self { width: 11, height: 11 };

    pub fn new(width: i64, height: i64) -> Result<Self, SizeError> {
        let side = |name, value: i64| {
            let side = u8::try_from(value).ok().filter(|side| Self::SIDES.contains(side));
            side.ok_or(SizeError::Side(name, value))
        };
        Ok(Self { width: side("width", width)?, height: side("height", height)? })
    }

    pub const fn width(self) -> u8 {
        self.width
    }

    pub const fn height(self) -> u8 {
        self.height
    }

    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub const fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The cell's position in [`Size::cells`].
    pub const fn index(self, cell: Cell) -> usize {
        cell.y as usize * self.width as usize + cell.x as usize
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }

    /// The next cell in `direction`, or `None` at a wall.
    pub fn step(self, cell: Cell, direction: Direction) -> Option<Cell> {
        let (dx, dy) = direction.offset();
        let x = u8::try_from(i16::from(cell.x) + dx).ok()?;
        let y = u8::try_from(i16::from(cell.y) + dy).ok()?;
        Some(Cell { x, y }).filter(|&next| self.contains(next))
    }
}

impl TryFrom<UncheckedSize> for Size {
    type Error = SizeError;

    fn try_from(size: UncheckedSize) -> Result<Self, SizeError> {
        Self::new(size.width, size.height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}
