//! What tokens cost.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use snake_llm::Tokens;

/// Enough for any currency, and far from where a sum would overflow.
const MAX_PRICE: f64 = 1e9;
/// No provider sells a million tokens for less, in any currency. A price for one token, or for a
/// thousand at most providers, is below it.
const MIN_PRICE: f64 = 0.005;
const MIN_CACHED_PRICE: f64 = 0.0002;
/// What the providers that count cache writes charge for them, as a multiple of the input price.
const CACHE_WRITE_FACTOR: f64 = 1.25;
const MILLION: f64 = 1e6;

/// The price of a million tokens, in whichever currency the user has in mind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    /// Input that is read from the provider's cache. As `input` if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cached_input: Option<f64>,
    /// Input that is written to it. If absent, 1.25 times `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<f64>,
}

impl Price {
    pub fn check(&self) -> anyhow::Result<()> {
        let all = [
            ("input", Some(self.input), MIN_PRICE),
            ("output", Some(self.output), MIN_PRICE),
            ("cached_input", self.cached_input, MIN_CACHED_PRICE),
            ("cache_write", self.cache_write, MIN_PRICE),
        ];
        for (name, price, least) in all {
            let Some(price) = price else { continue };
            ensure!(price >= 0.0, "a price is negative");
            ensure!(price <= MAX_PRICE, "a price is above {MAX_PRICE}");
            ensure!(
                price == 0.0 || price >= least,
                "\"{name}\" is {price}, which is too low for a million tokens. If that is the price \
                 of one token, write {}",
                money(price * MILLION)
            );
        }
        Ok(())
    }

    pub fn is_free(&self) -> bool {
        self.dearest_input() == 0.0 && self.output == 0.0
    }

    pub fn of(&self, tokens: Tokens) -> f64 {
        let Tokens { input, output, cached_input, cache_write } = tokens;
        let parts = [
            (input.saturating_sub(cached_input).saturating_sub(cache_write), self.input),
            (cached_input, self.cached_input.unwrap_or(self.input)),
            (cache_write, self.cache_write()),
            (output, self.output),
        ];
        parts.into_iter().map(|(count, price)| count as f64 * price).sum::<f64>() / MILLION
    }

    /// The most that `bound` can cost, however its input is cached.
    pub fn at_most(&self, bound: Tokens) -> f64 {
        (bound.input as f64 * self.dearest_input() + bound.output as f64 * self.output) / MILLION
    }

    /// How many whole output tokens `amount` pays for.
    pub fn output_for(&self, amount: f64) -> u64 {
        (amount * MILLION / self.output) as u64
    }

    fn cache_write(&self) -> f64 {
        self.cache_write.unwrap_or(self.input * CACHE_WRITE_FACTOR)
    }

    fn dearest_input(&self) -> f64 {
        self.input.max(self.cache_write()).max(self.cached_input.unwrap_or_default())
    }
}

/// An amount with two decimals, or as many more as three digits need.
pub fn money(amount: f64) -> String {
    let decimals = if amount > 0.0 { (2.0 - amount.log10().floor()).clamp(2.0, 9.0) } else { 2.0 };
    format!("{amount:.0$}", decimals as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_token_has_its_price() {
        let tokens = Tokens { input: 1000, output: 50, cached_input: 700, cache_write: 200 };
        let plain = Price { input: 4.0, output: 20.0, cached_input: None, cache_write: None };
        assert_eq!(plain.of(tokens), (3200.0 + 1000.0 + 1000.0) / 1e6);
        let with_cache = Price { cached_input: Some(0.5), cache_write: Some(5.0), ..plain };
        assert_eq!(with_cache.of(tokens), (400.0 + 350.0 + 1000.0 + 1000.0) / 1e6);
    }

    #[test]
    fn a_small_amount_does_not_read_as_nothing() {
        assert_eq!(
            [0.0, 0.000_012_34, 0.5, 123.456].map(money),
            ["0.00", "0.0000123", "0.500", "123.46"]
        );
    }
}
