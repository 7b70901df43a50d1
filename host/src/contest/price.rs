//! What tokens cost.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::model::Tokens;

/// Enough for any currency, and far from where a sum would overflow.
const MAX_PRICE: f64 = 1e9;

/// The price of a million tokens, in whichever currency the user has in mind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a price such as {\"input\": 1.25, \"output\": 10}")]
pub struct Price {
    input: f64,
    output: f64,
    /// Input that is read from the provider's cache. As `input` if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cached_input: Option<f64>,
    /// Input that is written to it. As `input` if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cache_write: Option<f64>,
}

impl Price {
    pub fn check(&self) -> anyhow::Result<()> {
        let all = [Some(self.input), Some(self.output), self.cached_input, self.cache_write];
        for price in all.into_iter().flatten() {
            ensure!(price >= 0.0, "a price is negative");
            ensure!(price <= MAX_PRICE, "a price is above {MAX_PRICE}");
        }
        Ok(())
    }

    pub fn of(&self, tokens: Tokens) -> f64 {
        let Tokens { input, output, cached_input, cache_write } = tokens;
        let parts = [
            (input.saturating_sub(cached_input).saturating_sub(cache_write), self.input),
            (cached_input, self.cached_input.unwrap_or(self.input)),
            (cache_write, self.cache_write.unwrap_or(self.input)),
            (output, self.output),
        ];
        parts.into_iter().map(|(count, price)| count as f64 * price).sum::<f64>() / 1e6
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
        assert_eq!(plain.of(tokens), 0.005);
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
