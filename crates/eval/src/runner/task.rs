//! What identifies one game, puzzle or match.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TaskId {
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Repeat::is_first")]
    pub repeat: Repeat,
    /// The players' names, in seat order.
    pub players: Vec<String>,
}

/// The number of a sample on one seed, from 1. As the value of `--repeats`, it is the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Repeat(pub u8);

impl Default for Repeat {
    fn default() -> Self {
        Self::FIRST
    }
}

impl Repeat {
    pub const FIRST: Self = Self(1);

    pub fn is_first(&self) -> bool {
        *self == Self::FIRST
    }

    /// Every repeat from the first to this one.
    pub fn and_earlier(self) -> impl Iterator<Item = Self> {
        (1..=self.0).map(Self)
    }

    pub fn count(self) -> usize {
        self.0.into()
    }

    /// What follows the name of a seed. The first repeat needs nothing.
    pub fn suffix(self) -> String {
        if self.is_first() { String::new() } else { format!(", repeat {self}") }
    }
}

impl fmt::Display for Repeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
