//! How large a request the rest of a budget pays for.
//!
//! A request's worst case is a token of input for each of its bytes, and a reply as long as its
//! token limit. If the user has set no token limit, the budget chooses one.

use snake_llm::{Demand, OutputDemand, Tokens};

use crate::{Price, ReplyHistory};

/// No tool call is shorter than this, and some providers reject a lower limit.
const MIN_OUTPUT_LIMIT: u64 = 16;

/// The largest bound on a request's tokens that can be paid for.
#[derive(Debug, PartialEq)]
pub enum Affordable {
    /// The reply can have the token limit that it should have.
    Whole(Tokens),
    /// The reply can only have a lower limit.
    Shortened(Tokens),
    Nothing,
}

/// The largest request for `demand` whose worst case costs no more than `available`.
///
/// `first_limit` is the token limit of an account's first replies. A reply that reaches its limit
/// is requested again with a higher one.
pub fn largest_affordable(
    available: f64,
    price: Price,
    demand: &Demand,
    history: ReplyHistory,
    first_limit: u64,
) -> Affordable {
    let (lowest_limit, preferred_limit) = match demand.output {
        OutputDemand::Fixed(limit) => (limit.into(), limit.into()),
        OutputDemand::Open { least, most } => {
            let most = u64::from(most.unwrap_or(u32::MAX));
            // A truncated reply is paid for and thrown away, so one of average length must fit.
            let average = history.total_output.checked_div(history.counted).unwrap_or(0);
            let lowest = MIN_OUTPUT_LIMIT.max(least.into()).max(average.saturating_add(1));
            let preferred = first_limit.max(history.longest_output.max(lowest).saturating_mul(2));
            (lowest.min(most), preferred.min(most))
        }
    };
    let bound = |output| Tokens { input: demand.input, output, ..Tokens::default() };
    let cost = |output| price.worst_case_cost(bound(output));
    // A free model can play even if other models have overdrawn the budget.
    let available = available.max(0.0);
    if history.overrun_reserve() > available || cost(lowest_limit) > available {
        Affordable::Nothing
    } else if cost(preferred_limit) <= available {
        Affordable::Whole(bound(preferred_limit))
    } else {
        Affordable::Shortened(bound(price.output_tokens_for(available - cost(0))))
    }
}

#[cfg(test)]
mod tests {
    use super::{Affordable::*, *};

    /// At this price an amount is a number of tokens, and each request's input costs 100.
    const ONE_EACH: Price = Price { cache_write: Some(1e6), ..Price::new(1e6, 1e6) };

    fn bound(output: u64) -> Tokens {
        Tokens { input: 100, output, ..Tokens::default() }
    }

    #[test]
    fn a_request_gets_the_largest_limit_that_the_budget_covers() {
        let fixed = OutputDemand::Fixed;
        let open = |least, most| OutputDemand::Open { least, most };
        let fresh = ReplyHistory::default();
        let wordy =
            ReplyHistory { counted: 2, total_output: 12_000, longest_output: 10_000, ..fresh };
        let overrun = ReplyHistory { worst_overrun: 400.0, ..fresh };
        let cases = [
            ("the user's limit fits", 150.0, fixed(50), fresh, Whole(bound(50))),
            ("the user's limit is never lowered", 149.0, fixed(50), fresh, Nothing),
            ("a first reply", 1e6, open(1, None), fresh, Whole(bound(8192))),
            ("the provider's maximum", 1e6, open(1, Some(4096)), fresh, Whole(bound(4096))),
            ("after a truncated reply", 1e6, open(8193, None), fresh, Whole(bound(16_386))),
            ("twice the longest reply", 1e6, open(1, None), wordy, Whole(bound(20_000))),
            ("what is left", 600.5, open(1, None), fresh, Shortened(bound(500))),
            ("less than any call", 115.0, open(1, None), fresh, Nothing),
            ("no more than an average reply", 6100.0, open(1, None), wordy, Nothing),
            ("room for twice an overrun", 800.0, fixed(50), overrun, Whole(bound(50))),
            ("no room for twice an overrun", 799.0, fixed(50), overrun, Nothing),
        ];
        for (case, available, output, history, expected) in cases {
            let demand = Demand { input: 100, output, is_retry: false };
            assert_eq!(
                largest_affordable(available, ONE_EACH, &demand, history, 8192),
                expected,
                "{case}"
            );
        }
    }

    #[test]
    fn a_free_model_plays_on_in_an_overdrawn_budget() {
        let demand = Demand { input: 100, output: OutputDemand::Fixed(50), is_retry: false };
        let free = Price::new(0.0, 0.0);
        let affordable = largest_affordable(-5.0, free, &demand, ReplyHistory::default(), 8192);
        assert_eq!(affordable, Whole(bound(50)));
    }
}
