//! Numbered places that are reused, lowest first.

use std::collections::{BTreeMap, BTreeSet};

/// A map that picks its own keys. An entry keeps its number while others come and go.
pub struct Places<T> {
    taken: BTreeMap<usize, T>,
    /// Together with `taken`, this holds every number up to the highest that has been used.
    freed: BTreeSet<usize>,
}

impl<T> Default for Places<T> {
    fn default() -> Self {
        Self { taken: BTreeMap::new(), freed: BTreeSet::new() }
    }
}

impl<T> Places<T> {
    pub fn taken(&self) -> &BTreeMap<usize, T> {
        &self.taken
    }

    /// The number that the next entry will get.
    pub fn lowest_free(&self) -> usize {
        self.freed.first().copied().unwrap_or(self.taken.len())
    }

    /// Puts `entry` in the place [`Self::lowest_free`].
    pub fn insert(&mut self, entry: T) {
        let number = self.lowest_free();
        self.freed.remove(&number);
        self.taken.insert(number, entry);
    }

    pub fn remove(&mut self, number: usize) {
        self.taken.remove(&number);
        self.freed.insert(number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_keep_their_places_and_newcomers_fill_the_lowest_gap() {
        let cases: [(&[usize], &str); 4] =
            [(&[], "abcxy"), (&[1], "axcy"), (&[2, 0], "xby"), (&[0, 1, 2], "xy")];
        for (removed, expected) in cases {
            let mut places = Places::default();
            for entry in ['a', 'b', 'c'] {
                places.insert(entry);
            }
            for &number in removed {
                places.remove(number);
            }
            places.insert('x');
            places.insert('y');
            assert_eq!(*places.taken(), expected.chars().enumerate().collect(), "{removed:?}");
        }
    }
}
