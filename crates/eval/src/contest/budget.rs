//! `--budget`: a limit on what the models may cost.
//!
//! A request reserves its worst case before it is sent: every byte of it as a token of input, and a
//! reply as long as its token limit. If the user has set no such limit, the budget chooses one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, bail, ensure};
use snake_llm::{Demand, OutputDemand, Tokens};
use tokio::sync::{Mutex, watch};

use super::{
    entrant::Entrant,
    price::{Price, money},
    spending::{AccountId, History, Liability, RequestId, Spending},
};

/// The limit on a model's first replies. A reply that reaches it is asked for again with more.
const FIRST_OUTPUT_LIMIT: u64 = 8192;
/// No tool call is shorter, and some providers reject a lower limit.
const LEAST_OUTPUT_LIMIT: u64 = 16;

pub struct Budget<'a> {
    limit: f64,
    spending: &'a Spending,
    accounts: Vec<AccountId>,
    /// Admits requests in the order in which they came, so that a dear one is not starved.
    queue: Mutex<()>,
    in_flight: watch::Sender<Vec<InFlight>>,
    /// Once one request is refused, all are, so that a cheap model does not run on alone.
    is_reached: AtomicBool,
}

/// A request that is under way.
#[derive(Clone)]
struct InFlight {
    request: RequestId,
    account: AccountId,
    /// What it reserves beyond its recorded bound, because its provider has passed a limit before.
    margin: f64,
}

/// A request's share of the budget, which it holds until this is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget<'a>,
    pub request: RequestId,
    pub output_limit: u32,
}

impl<'a> Budget<'a> {
    pub fn new(limit: f64, entrants: &[Entrant], spending: &'a Spending) -> anyhow::Result<Self> {
        let mut accounts = Vec::new();
        for Entrant { setup, .. } in entrants {
            let name = &setup.player;
            let price = setup.price.with_context(|| {
                format!("--budget needs a price for {name}: give it one in a --models file")
            })?;
            price.check().with_context(|| format!("the price of {name} cannot be used"))?;
            ensure!(
                !setup.profile.removes_token_limit(),
                "--budget needs a limit on tokens, and the extra body of {name} removes it"
            );
            accounts.push(spending.account(setup)?);
        }
        let (queue, in_flight, is_reached) = Default::default();
        Ok(Self { limit, spending, accounts, queue, in_flight, is_reached })
    }

    /// Records a request once the budget has room for its worst case. It waits while requests under
    /// way hold that room, since they usually take far less.
    ///
    /// # Errors
    ///
    /// If the budget is reached, or the request cannot be recorded.
    pub async fn reserve(
        &'a self,
        account: AccountId,
        price: Price,
        demand: &Demand,
    ) -> anyhow::Result<Reservation<'a>> {
        let turn = self.queue.lock().await;
        let mut changes = self.in_flight.subscribe();
        let at_most = loop {
            let in_flight = changes.borrow_and_update().clone();
            let history = self.spending.history(account);
            let Liability { spent, held } = self.spending.liability(&self.accounts);
            let margins: f64 = in_flight.iter().map(|it| it.margin).sum();
            let left = self.limit - spent - held - margins;
            // A first request goes alone, to show whether the provider counts and keeps to limits.
            let awaits_first =
                history.counted == 0 && in_flight.iter().any(|it| it.account == account);
            match largest_affordable(left, price, demand, history) {
                _ if self.is_reached() => bail!("the budget is reached"),
                Some(Affordable::Whole(at_most)) if !awaits_first => break at_most,
                Some(Affordable::Shortened(at_most)) if in_flight.is_empty() => break at_most,
                None if in_flight.is_empty() => self.is_reached.store(true, Relaxed),
                _ => changes.changed().await?,
            }
        };
        let request = self.spending.begin(account, Some(at_most))?;
        let margin =
            (overrun_reserve(self.spending.history(account)) - price.at_most(at_most)).max(0.0);
        self.in_flight
            .send_modify(|in_flight| in_flight.push(InFlight { request, account, margin }));
        drop(turn);
        let output_limit = u32::try_from(at_most.output).unwrap_or(u32::MAX);
        Ok(Reservation { budget: self, request, output_limit })
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached.load(Relaxed)
    }

    /// Why the run has stopped, with what is held for requests that never got their final count.
    pub fn explain_stop(&self) -> String {
        let held = match self.spending.liability(&self.accounts).held {
            0.0 => String::new(),
            held => format!(", and {} held for requests that ended without a count", money(held)),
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
            .send_modify(|in_flight| in_flight.retain(|it| it.request != self.request));
    }
}

impl std::fmt::Display for Budget<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let spent = self.spending.liability(&self.accounts).spent;
        write!(f, "{} of {} spent", money(spent), money(self.limit))
    }
}

/// The bound of a request that can be paid for.
enum Affordable {
    Whole(Tokens),
    /// Only with a lower limit on the reply than we would like to give it.
    Shortened(Tokens),
}

fn largest_affordable(
    left: f64,
    price: Price,
    demand: &Demand,
    history: History,
) -> Option<Affordable> {
    let (least, wanted) = match demand.output {
        OutputDemand::Fixed(limit) => (limit.into(), limit.into()),
        OutputDemand::Open { least, most } => {
            let most = u64::from(most.unwrap_or(u32::MAX));
            // A reply that is cut is paid for and thrown away, so one of average length must fit.
            let average = history.total_output.checked_div(history.counted).unwrap_or(0);
            let least = LEAST_OUTPUT_LIMIT.max(least.into()).max(average.saturating_add(1));
            let wanted =
                FIRST_OUTPUT_LIMIT.max(history.longest_output.max(least).saturating_mul(2));
            (least.min(most), wanted.min(most))
        }
    };
    let bound = |output| Tokens { input: demand.input, output, ..Tokens::default() };
    // A free model costs nothing, even where others have used the budget up.
    let left = left.max(0.0);
    if overrun_reserve(history) > left || price.at_most(bound(least)) > left {
        None
    } else if price.at_most(bound(wanted)) <= left {
        Some(Affordable::Whole(bound(wanted)))
    } else {
        Some(Affordable::Shortened(bound(price.output_for(left - price.at_most(bound(0))))))
    }
}

/// A provider that has ignored a limit may do so again, and by more.
fn overrun_reserve(history: History) -> f64 {
    2.0 * history.dearest_overrun
}
