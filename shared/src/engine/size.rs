//! The dimensions of a board.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use super::Cell;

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
    #[error("this mode has {min} to 8 seats, not {seats}")]
    Seats { min: usize, seats: usize },
}

impl Size {
    pub const SIDES: RangeInclusive<u8> = 6..=40;
    /// The default for a classic game, and the only size on which one is ranked.
    pub const STANDARD: Self = Self { width: 20, height: 20 };
    /// The default for a match.
    pub const ARENA: Self = Self { width: 11, height: 11 };

    /// # Errors
    ///
    /// Returns [`SizeError::Side`] if either side is outside [`Size::SIDES`].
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

    pub(super) const fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    pub(super) const fn index(self, cell: Cell) -> usize {
        cell.y as usize * self.width as usize + cell.x as usize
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
