//! Token counts.

use serde::{Deserialize, Serialize};

/// The tokens that one or more replies used, as their provider counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// All input tokens, including those read from and written to the cache.
    pub input: u64,
    /// The input tokens that were read from the provider's prompt cache.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_input: u64,
    /// The input tokens that were written to that cache.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write: u64,
    /// All output tokens, including reasoning.
    pub output: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Tokens {
    /// Subtracts each count of `other`, stopping at zero.
    #[must_use]
    pub fn saturating_sub(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_sub(other.input),
            cached_input: self.cached_input.saturating_sub(other.cached_input),
            cache_write: self.cache_write.saturating_sub(other.cache_write),
            output: self.output.saturating_sub(other.output),
        }
    }

    /// The sum of the counts that are present, or `None` if none is.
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
