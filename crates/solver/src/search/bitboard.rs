//! A set of cells, with one bit for each.

use std::{
    array,
    ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign},
};

use snake_shared::engine::Rng;

use super::CellIndex;

/// A set of cells in `N` words. Bit `i` stands for the cell whose index is `i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard<const N: usize>([u64; N]);

impl<const N: usize> Bitboard<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// The set of one cell. It indexes no word, so a small set can stay in registers.
    pub fn of(cell: CellIndex) -> Self {
        let word = usize::from(cell / 64);
        Self(array::from_fn(|index| u64::from(index == word) << (cell % 64)))
    }

    pub fn contains(&self, cell: CellIndex) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }

    pub fn insert(&mut self, cell: CellIndex) {
        self.0[usize::from(cell / 64)] |= 1 << (cell % 64);
    }

    pub fn remove(&mut self, cell: CellIndex) {
        self.0[usize::from(cell / 64)] &= !(1 << (cell % 64));
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// A hash of the set, for a position's key.
    pub fn key(self) -> u64 {
        self.0.iter().fold(0, |key, word| Rng::new(key ^ word).next_u64())
    }

    /// The cells in ascending order.
    pub fn cells(self) -> impl Iterator<Item = CellIndex> {
        (0..).step_by(64).zip(self.0).flat_map(|(first, mut word): (CellIndex, u64)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as CellIndex)?;
                word &= word - 1;
                Some(first + bit)
            })
        })
    }

    /// Adds `count`, which is from 1 to 63, to the index of every cell.
    pub(super) fn shift_up(self, count: u32) -> Self {
        Self(array::from_fn(|index| {
            let carry = if index > 0 { self.0[index - 1] >> (64 - count) } else { 0 };
            self.0[index] << count | carry
        }))
    }

    /// Subtracts `count`, which is from 1 to 63, from the index of every cell.
    pub(super) fn shift_down(self, count: u32) -> Self {
        Self(array::from_fn(|index| {
            let carry = if index + 1 < N { self.0[index + 1] << (64 - count) } else { 0 };
            self.0[index] >> count | carry
        }))
    }

    /// Exchanges the `width` bits that begin at 0 with those that begin at `offset`, and drops all
    /// others. No bit may be set beyond the second range.
    pub(super) fn swap_ends(self, width: u32, offset: u32) -> Self {
        let word = offset as usize / 64;
        let next = self.0.get(word + 1).copied().unwrap_or(0);
        let last = (u128::from(next) << 64 | u128::from(self.0[word])) >> (offset % 64);
        let first = u128::from(self.0[0] & ((1 << width) - 1)) << (offset % 64);
        let mut swapped = Self::EMPTY;
        swapped.0[0] = last as u64;
        swapped.0[word] |= first as u64;
        if let Some(next) = swapped.0.get_mut(word + 1) {
            *next = (first >> 64) as u64;
        }
        swapped
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|index| operation(self.0[index], other.0[index])))
    }
}

impl<const N: usize> FromIterator<CellIndex> for Bitboard<N> {
    fn from_iter<I: IntoIterator<Item = CellIndex>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        for cell in cells {
            set.insert(cell);
        }
        set
    }
}

impl<const N: usize> BitAnd for Bitboard<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |left, right| left & right)
    }
}

impl<const N: usize> BitOr for Bitboard<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |left, right| left | right)
    }
}

/// Set difference.
impl<const N: usize> Sub for Bitboard<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |left, right| left & !right)
    }
}

impl<const N: usize> BitOrAssign for Bitboard<N> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Bitboard<N> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
