//! Small sets of seats and of moves, each packed into an integer.

use snake_shared::engine::Direction;

/// A set of seats. It iterates in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(u8);

impl Seats {
    pub const NONE: Self = Self(0);

    pub const fn contains(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    pub const fn with(self, seat: usize) -> Self {
        Self(self.0 | 1 << seat)
    }

    pub const fn without(self, seat: usize) -> Self {
        Self(self.0 & !(1 << seat))
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        set_bits(self.0)
    }

    /// Every subset, beginning with the empty one.
    pub fn subsets(self) -> impl Iterator<Item = Self> {
        let next = move |subset: &Self| Some(Self(subset.0.wrapping_sub(self.0) & self.0));
        std::iter::successors(Some(Self::NONE), move |subset| {
            next(subset).filter(|it| !it.is_empty())
        })
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        seats.into_iter().fold(Self::NONE, Self::with)
    }
}

/// A set of one snake's moves. It iterates in the order of [`Direction::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveSet(u8);

impl MoveSet {
    pub const fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Direction> {
        set_bits(self.0).map(|bit| Direction::ALL[bit % 4])
    }
}

impl FromIterator<Direction> for MoveSet {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        Self(directions.into_iter().fold(0, |bits, direction| bits | 1 << direction as u8))
    }
}

/// One move for each seat, in two bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointMove(u16);

impl JointMove {
    pub const fn of(self, seat: usize) -> Direction {
        Direction::ALL[(self.0 >> (2 * seat) & 3) as usize]
    }

    pub const fn with(self, seat: usize, direction: Direction) -> Self {
        Self(self.0 & !(3 << (2 * seat)) | (direction as u16) << (2 * seat))
    }
}

fn set_bits(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The four directions in ascending order of `cost`, which is called once for each.
pub fn sorted_directions(mut cost: impl FnMut(Direction) -> u32) -> [Direction; 4] {
    let mut keys =
        Direction::ALL.map(|direction| u64::from(cost(direction)) << 2 | direction as u64);
    keys.sort_unstable();
    keys.map(|key| Direction::ALL[key as usize % 4])
}
