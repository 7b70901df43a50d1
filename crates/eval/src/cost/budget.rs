//! `--budget`: a limit on what the models may cost.
//!
//! A request reserves its worst case before it is sent: a token of input for each of its bytes, and
//! a reply as long as its token limit. If the user has set no token limit, the budget chooses one.

use std::{
    fmt,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Context, bail, ensure};
use snake_llm::{Demand, OutputDemand, Tokens};
use tokio::sync::{Mutex, watch};

use super::{
    Price, SpendingLog, format_money,
    ledger::{AccountId, Liability, ReplyHistory, RequestId},
};
use crate::models::TestedModel;

/// The token limit of a model's first replies. A reply that reaches it is requested again with a
/// higher one.
const FIRST_OUTPUT_LIMIT: u64 = 8192;
/// No tool call is shorter than this, and some providers reject a lower limit.
const MIN_OUTPUT_LIMIT: u64 = 16;

pub struct Budget<'a> {
    limit: f64,
    spending: &'a SpendingLog,
    accounts: Vec<AccountId>,
    /// A fair lock that admits requests in order of arrival, so that cheap requests cannot starve
    /// an expensive one.
    admission: Mutex<()>,
    in_flight: watch::Sender<Vec<InFlight>>,
    /// Once one request is refused, all are, so that a cheap model does not play on alone.
    is_reached: AtomicBool,
}

#[derive(Clone)]
struct InFlight {
    request: RequestId,
    account: AccountId,
    /// What the request reserves beyond its logged bound, because its provider has overrun before.
    margin: f64,
}

/// A request's share of the budget, which is held until this is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget<'a>,
    pub request: RequestId,
    pub output_limit: u32,
}

impl<'a> Budget<'a> {
    /// # Errors
    ///
    /// Fails if the cost of a model's request cannot be bounded: it has no valid price, or its
    /// extra body removes the token limit.
    pub fn new(
        limit: f64,
        models: &[TestedModel],
        spending: &'a SpendingLog,
    ) -> anyhow::Result<Self> {
        let mut accounts = Vec::new();
        for TestedModel { setup, .. } in models {
            let name = &setup.player;
            let price = setup.price.with_context(|| {
                format!("--budget needs a price for {name}: give it one in a --models file")
            })?;
            price.validate().with_context(|| format!("the price of {name} cannot be used"))?;
            ensure!(
                !setup.profile.removes_token_limit(),
                "--budget needs a limit on tokens, and the extra body of {name} removes it"
            );
            accounts.push(spending.account(setup)?);
        }
        Ok(Self {
            limit,
            spending,
            accounts,
            admission: Mutex::new(()),
            in_flight: watch::Sender::default(),
            is_reached: AtomicBool::new(false),
        })
    }

    /// Logs a request once the budget has room for its worst case. It waits while requests in
    /// flight hold that room, because they usually cost far less than they reserve.
    ///
    /// # Errors
    ///
    /// Fails if the budget is reached, or the request cannot be logged.
    pub async fn reserve(
        &'a self,
        account: AccountId,
        price: Price,
        demand: &Demand,
    ) -> anyhow::Result<Reservation<'a>> {
        let _admission = self.admission.lock().await;
        let mut changes = self.in_flight.subscribe();
        let bound = loop {
            let in_flight = changes.borrow_and_update().clone();
            let history = self.spending.history(account);
            let Liability { spent, held } = self.spending.liability(&self.accounts);
            let margins: f64 = in_flight.iter().map(|request| request.margin).sum();
            let available = self.limit - spent - held - margins;
            // An account's first request goes alone, to show whether its provider counts tokens
            // and keeps to limits.
            let awaits_first_count =
                history.counted == 0 && in_flight.iter().any(|request| request.account == account);
            match largest_affordable(available, price, demand, history) {
                _ if self.is_reached() => bail!("the budget is reached"),
                Affordable::Whole(bound) if !awaits_first_count => break bound,
                Affordable::Shortened(bound) if in_flight.is_empty() => break bound,
                Affordable::Nothing if in_flight.is_empty() => self.is_reached.store(true, Relaxed),
                _ => changes.changed().await?,
            }
        };
        let request = self.spending.begin(account, Some(bound))?;
        let reserve = overrun_reserve(self.spending.history(account));
        let margin = (reserve - price.worst_case_cost(bound)).max(0.0);
        self.in_flight
            .send_modify(|in_flight| in_flight.push(InFlight { request, account, margin }));
        let output_limit = u32::try_from(bound.output).unwrap_or(u32::MAX);
        Ok(Reservation { budget: self, request, output_limit })
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached.load(Relaxed)
    }

    /// The message for a run that has stopped at this budget.
    pub fn explain_stop(&self) -> String {
        let held = self.spending.liability(&self.accounts).held;
        let held = if held > 0.0 {
            format!(", and {} held for requests that ended without a count", format_money(held))
        } else {
            String::new()
        };
        format!(
            "Stopped at the budget, with {self}{held}. The rest would not cover another request at \
             its dearest. A higher --budget goes on from here."
        )
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget
            .in_flight
            .send_modify(|in_flight| in_flight.retain(|other| other.request != self.request));
    }
}

impl fmt::Display for Budget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spent = self.spending.liability(&self.accounts).spent;
        write!(f, "{} of {} spent", format_money(spent), format_money(self.limit))
    }
}

/// The largest bound on a request's tokens that can be paid for.
#[derive(Debug, PartialEq)]
enum Affordable {
    /// The reply can have the token limit that it should have.
    Whole(Tokens),
    /// The reply can only have a lower limit.
    Shortened(Tokens),
    Nothing,
}

fn largest_affordable(
    available: f64,
    price: Price,
    demand: &Demand,
    history: ReplyHistory,
) -> Affordable {
    let (lowest_limit, preferred_limit) = match demand.output {
        OutputDemand::Fixed(limit) => (limit.into(), limit.into()),
        OutputDemand::Open { least, most } => {
            let most = u64::from(most.unwrap_or(u32::MAX));
            // A truncated reply is paid for and thrown away, so one of average length must fit.
            let average = history.total_output.checked_div(history.counted).unwrap_or(0);
            let lowest = MIN_OUTPUT_LIMIT.max(least.into()).max(average.saturating_add(1));
            let preferred =
                FIRST_OUTPUT_LIMIT.max(history.longest_output.max(lowest).saturating_mul(2));
            (lowest.min(most), preferred.min(most))
        }
    };
    let bound = |output| Tokens { input: demand.input, output, ..Tokens::default() };
    let cost = |output| price.worst_case_cost(bound(output));
    // A free model can play even if other models have overdrawn the budget.
    let available = available.max(0.0);
    if overrun_reserve(history) > available || cost(lowest_limit) > available {
        Affordable::Nothing
    } else if cost(preferred_limit) <= available {
        Affordable::Whole(bound(preferred_limit))
    } else {
        Affordable::Shortened(bound(price.output_tokens_for(available - cost(0))))
    }
}

/// The least that a request reserves. A provider that has ignored a token limit may do so again,
/// and by more.
fn overrun_reserve(history: ReplyHistory) -> f64 {
    2.0 * history.worst_overrun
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
                largest_affordable(available, ONE_EACH, &demand, history),
                expected,
                "{case}"
            );
        }
    }

    #[test]
    fn a_free_model_plays_on_in_an_overdrawn_budget() {
        let demand = Demand { input: 100, output: OutputDemand::Fixed(50), is_retry: false };
        let free = Price::new(0.0, 0.0);
        let affordable = largest_affordable(-5.0, free, &demand, ReplyHistory::default());
        assert_eq!(affordable, Whole(bound(50)));
    }
}
