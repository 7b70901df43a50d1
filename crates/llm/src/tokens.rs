//! What a reply took, as its provider counts it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// All input tokens, including those read from and written to the cache.
    pub input: u64,
    /// Those read from the provider's cache.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_input: u64,
    /// Those written to it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write: u64,
    /// All output tokens, including reasoning.
    pub output: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Tokens {
    /// How many more of each kind these are than `other`, or zero.
    #[must_use]
    pub fn saturating_sub(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_sub(other.input),
            cached_input: self.cached_input.saturating_sub(other.cached_input),
            cache_write: self.cache_write.saturating_sub(other.cache_write),
            output: self.output.saturating_sub(other.output),
        }
    }

    /// The sum of those counts that exist, or `None` if none does.
    pub fn total(counts: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        counts.into_iter().flatten().reduce(std::ops::Add::add)
    }
}

impl std::ops::Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached_input: self.cached_input.saturating_add(other.cached_input),
            cache_write: self.cache_write.saturating_add(other.cache_write),
            output: self.output.saturating_add(other.output),
        }
    }
}
