//! A transposition table.

use snake_shared::engine::Rng;

/// A fixed-size cache of what a search has found, by the 64-bit key of each position. A new entry
/// replaces whichever one had its slot.
pub struct Table<T>(Vec<Option<(u64, T)>>);

impl<T: Copy> Table<T> {
    /// A table with room for at least `entries`.
    pub fn new(entries: usize) -> Self {
        Self(vec![None; entries.next_power_of_two()])
    }

    pub fn get(&self, key: u64) -> Option<T> {
        let (found, entry) = self.0[self.slot(key)]?;
        (found == key).then_some(entry)
    }

    pub fn insert(&mut self, key: u64, entry: T) {
        let slot = self.slot(key);
        self.0[slot] = Some((key, entry));
    }

    fn slot(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }
}

/// The Zobrist key of one fact about a position, given as four small numbers. A position's key is
/// the exclusive or of those of its facts.
pub fn hash(fact: [u16; 4]) -> u64 {
    Rng::new(fact.into_iter().fold(0, |bits, part| bits << 16 | u64::from(part))).next_u64()
}
