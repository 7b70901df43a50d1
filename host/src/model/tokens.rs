//! What a reply took, as its provider counts it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// The next two included.
    pub input: u64,
    /// Those read from the provider's cache.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_input: u64,
    /// Those written to it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write: u64,
    /// Reasoning included.
    pub output: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Tokens {
    pub const NONE: Self = Self { input: 0, cached_input: 0, cache_write: 0, output: 0 };

    /// Reads the `usage` of either of OpenAI's APIs, given its names for the two counts.
    ///
    /// Some providers count reasoning beside the output and not within it, which the total shows.
    pub fn of_usage(usage: &Value, input: &str, output: &str) -> Option<Self> {
        let detail = |part: &str, name: &str| usage[format!("{part}_details")][name].as_u64();
        let reasoning = detail(output, "reasoning_tokens");
        // The second is DeepSeek's name for it.
        let cached = detail(input, "cached_tokens").or(usage["prompt_cache_hit_tokens"].as_u64());
        let cache_write = detail(input, "cache_write_tokens").unwrap_or(0);
        let (input, output) = usage[input].as_u64().zip(usage[output].as_u64())?;
        let by_total = usage["total_tokens"].as_u64().unwrap_or(0).saturating_sub(input);
        let beside = reasoning.filter(|&reasoning| reasoning > output).unwrap_or(0);
        let output = by_total.max(output.saturating_add(beside));
        Some(Self { input, cached_input: cached.unwrap_or(0), cache_write, output })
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reasoning_is_counted_once_wherever_the_provider_puts_it() {
        let cases =
            [(10, 500, Some(610)), (10, 500, None), (510, 500, Some(610)), (500, 10, Some(610))];
        for (output, reasoning, total) in cases {
            let details = json!({ "reasoning_tokens": reasoning });
            let usage =
                json!({ "in": 100, "out": output, "out_details": details, "total_tokens": total });
            assert_eq!(
                Tokens::of_usage(&usage, "in", "out"),
                Some(Tokens { input: 100, output: 510, ..Tokens::NONE })
            );
        }
    }

    #[test]
    fn cached_input_is_found_under_either_name() {
        let usages = [
            json!({ "in": 100, "out": 1, "in_details": { "cached_tokens": 64 } }),
            json!({ "in": 100, "out": 1, "prompt_cache_hit_tokens": 64 }),
        ];
        let expected = Tokens { input: 100, cached_input: 64, cache_write: 0, output: 1 };
        assert_eq!(usages.map(|usage| Tokens::of_usage(&usage, "in", "out")), [Some(expected); 2]);
    }
}
