//! `--budget`: a limit on what the models may cost.
//!
//! Each request reserves its worst case before it is sent.

use std::{
    fmt,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::bail;
use snake_llm::Demand;
use snake_models::{
    AccountId, Affordable, Liability, Price, RequestId, SpendingLog, largest_affordable,
    price_for_budget,
};
use snake_shared::text::format_money;
use tokio::sync::{Mutex, watch};

use crate::models::TestedModel;

/// The token limit of a model's first replies.
const FIRST_OUTPUT_LIMIT: u64 = 8192;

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
            price_for_budget(&setup.player, &setup.profile, setup.price)?;
            accounts.push(spending.account(setup.holder())?);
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
            let margins: f64 = in_flight.iter().map(|request| request.margin).sum();
            let available = self.unspent() - margins;
            // An account's first request goes alone, to show whether its provider counts tokens
            // and keeps to limits.
            let awaits_first_count =
                history.counted == 0 && in_flight.iter().any(|request| request.account == account);
            match largest_affordable(available, price, demand, history, FIRST_OUTPUT_LIMIT) {
                _ if self.is_reached() => bail!("the budget is reached"),
                Affordable::Whole(bound) if !awaits_first_count => break bound,
                Affordable::Shortened(bound) if in_flight.is_empty() => break bound,
                Affordable::Nothing if in_flight.is_empty() => self.is_reached.store(true, Relaxed),
                _ => changes.changed().await?,
            }
        };
        let request = self.spending.begin(account, Some(bound))?;
        let reserve = self.spending.history(account).overrun_reserve();
        let margin = (reserve - price.worst_case_cost(bound)).max(0.0);
        self.in_flight
            .send_modify(|in_flight| in_flight.push(InFlight { request, account, margin }));
        let output_limit = u32::try_from(bound.output).unwrap_or(u32::MAX);
        Ok(Reservation { budget: self, request, output_limit })
    }

    /// What is neither spent nor held.
    pub(super) fn unspent(&self) -> f64 {
        let Liability { spent, held } = self.spending.liability(&self.accounts);
        self.limit - spent - held
    }

    /// What `player` has spent, or may yet be billed for.
    pub(super) fn spent_by(&self, player: &str) -> f64 {
        self.spending.liability_by_player().remove(player).unwrap_or_default()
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
