//! What tokens cost.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use snake_llm::Tokens;
use snake_shared::text::format_money;

/// This is high enough for any currency, and far below where a sum would overflow.
const MAX_PRICE: f64 = 1e9;
/// No provider sells a million tokens for less, in any currency. So this catches a price that was
/// written for one token, and at most providers one for a thousand.
const MIN_PRICE: f64 = 0.005;
const MIN_CACHED_PRICE: f64 = 0.0002;
/// What the providers that count cache writes charge for them, as a multiple of the input price.
const CACHE_WRITE_FACTOR: f64 = 1.25;
const MILLION: f64 = 1e6;

/// The prices of a million tokens, in whichever currency the user has in mind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    /// The price of input that is read from the provider's cache. It defaults to `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cached_input: Option<f64>,
    /// The price of input that is written to the cache. It defaults to 1.25 times `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<f64>,
}

impl Price {
    /// A price whose cache rates are the defaults.
    pub const fn new(input: f64, output: f64) -> Self {
        Self { input, output, cached_input: None, cache_write: None }
    }

    /// Checks that each price is zero or plausible for a million tokens.
    ///
    /// # Errors
    ///
    /// Fails if a price is negative, absurdly high, or so low that it must be for one token.
    pub fn validate(&self) -> anyhow::Result<()> {
        let fields = [
            ("input", Some(self.input), MIN_PRICE),
            ("output", Some(self.output), MIN_PRICE),
            ("cached_input", self.cached_input, MIN_CACHED_PRICE),
            ("cache_write", self.cache_write, MIN_PRICE),
        ];
        for (name, price, minimum) in fields {
            let Some(price) = price else { continue };
            ensure!(price >= 0.0, "a price is negative");
            ensure!(price <= MAX_PRICE, "a price is above {MAX_PRICE}");
            ensure!(
                price == 0.0 || price >= minimum,
                "\"{name}\" is {price}, which is too low for a million tokens. If that is the \
                 price of one token, write {}",
                format_money(price * MILLION)
            );
        }
        Ok(())
    }

    pub fn is_free(&self) -> bool {
        self.highest_input_price() == 0.0 && self.output == 0.0
    }

    pub fn cost(&self, tokens: Tokens) -> f64 {
        let Tokens { input, output, cached_input, cache_write } = tokens;
        let uncached_input = input.saturating_sub(cached_input).saturating_sub(cache_write);
        let parts = [
            (uncached_input, self.input),
            (cached_input, self.cached_input.unwrap_or(self.input)),
            (cache_write, self.cache_write_price()),
            (output, self.output),
        ];
        parts.into_iter().map(|(count, price)| count as f64 * price).sum::<f64>() / MILLION
    }

    /// The most that a request of up to `bound` tokens can cost, however its input is cached.
    pub fn worst_case_cost(&self, bound: Tokens) -> f64 {
        let input = bound.input as f64 * self.highest_input_price();
        let output = bound.output as f64 * self.output;
        (input + output) / MILLION
    }

    /// How many whole output tokens `amount` pays for.
    pub(crate) fn output_tokens_for(&self, amount: f64) -> u64 {
        (amount * MILLION / self.output) as u64
    }

    fn cache_write_price(&self) -> f64 {
        self.cache_write.unwrap_or(self.input * CACHE_WRITE_FACTOR)
    }

    fn highest_input_price(&self) -> f64 {
        self.input.max(self.cache_write_price()).max(self.cached_input.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Price = Price::new(4.0, 20.0);

    #[test]
    fn each_kind_of_token_has_its_price_and_the_worst_case_has_the_highest() {
        let tokens = Tokens { input: 1000, output: 50, cached_input: 700, cache_write: 200 };
        let with_cache = |read, write| Price { cached_input: read, cache_write: write, ..PLAIN };
        // Each price, with the cost and the worst case in millionths.
        let cases = [
            (PLAIN, 400 + 2800 + 1000 + 1000, 5000 + 1000),
            (with_cache(Some(0.5), Some(8.0)), 400 + 350 + 1600 + 1000, 8000 + 1000),
            (with_cache(Some(0.5), Some(0.0)), 400 + 350 + 1000, 4000 + 1000),
            (Price::new(0.0, 0.0), 0, 0),
        ];
        for (price, cost, worst_case) in cases {
            assert_eq!(price.cost(tokens), f64::from(cost) / 1e6, "{price:?}");
            assert_eq!(price.worst_case_cost(tokens), f64::from(worst_case) / 1e6, "{price:?}");
            assert_eq!(price.is_free(), cost == 0, "{price:?}");
        }
    }

    #[test]
    fn an_implausible_price_is_rejected_with_its_cause() {
        let cases = [
            (Price::new(-1.0, 1.0), "negative"),
            (Price::new(1.0, 2e9), "above 1000000000"),
            (Price::new(0.000_002_5, 1.0), "price of one token, write 2.50"),
            (Price { cached_input: Some(0.0001), ..PLAIN }, "\"cached_input\" is 0.0001"),
        ];
        for (price, cause) in cases {
            let error = price.validate().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        for price in [PLAIN, Price::new(0.0, 0.0), Price { cached_input: Some(0.001), ..PLAIN }] {
            assert!(price.validate().is_ok(), "{price:?}");
        }
    }
}
