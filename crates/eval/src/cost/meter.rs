//! Admission control for a model's requests. Each attempt waits for a slot at its server, reserves
//! its worst case in the budget, and is entered in the spending log.

use std::cell::Cell;

use snake_llm::{Demand, Tokens};
use snake_models::{RequestId, SpendingLog};
use tokio::sync::SemaphorePermit;

use super::{Budget, budget::Reservation};
use crate::models::{ServerLimits, TestedModel};

/// Meters all the attempts at one reply.
pub struct Meter<'a> {
    pub model: &'a TestedModel,
    pub server_limits: &'a ServerLimits,
    pub spending: &'a SpendingLog,
    pub budget: Option<&'a Budget<'a>>,
    /// Accumulates the tokens of every attempt, whether it succeeds, fails or is cancelled.
    pub total: &'a Cell<Option<Tokens>>,
}

impl<'a> snake_llm::Meter for Meter<'a> {
    type Permit = Permit<'a>;

    async fn admit(&self, demand: Demand) -> anyhow::Result<Permit<'a>> {
        let Self { model, server_limits, spending, budget, total } = *self;
        let slot = server_limits.acquire(model, demand.is_retry).await?;
        let account = spending.account(model.setup.holder())?;
        let reservation = match budget.zip(model.setup.price) {
            Some((budget, price)) => Some(budget.reserve(account, price, &demand).await?),
            None => None,
        };
        let request = match &reservation {
            Some(reservation) => reservation.request,
            None => spending.begin(account, None)?,
        };
        // The permit exists before the wait below, so that a cancellation settles the request.
        let mut permit = Permit {
            spending,
            request,
            reservation,
            total,
            counted: None,
            may_have_been_sent: false,
            _slot: slot,
        };
        if permit.reservation.is_some() {
            // Without this, a power cut could make the budget forget a request that is billed.
            spending.sync().await?;
        }
        permit.may_have_been_sent = true;
        Ok(permit)
    }
}

/// The right to make one attempt.
pub struct Permit<'a> {
    spending: &'a SpendingLog,
    request: RequestId,
    reservation: Option<Reservation<'a>>,
    total: &'a Cell<Option<Tokens>>,
    counted: Option<Tokens>,
    may_have_been_sent: bool,
    _slot: SemaphorePermit<'a>,
}

impl snake_llm::Permit for Permit<'_> {
    fn output_limit(&self) -> Option<u32> {
        self.reservation.as_ref().map(|reservation| reservation.output_limit)
    }

    fn count(&mut self, tokens: Tokens) {
        if self.counted.replace(tokens) != Some(tokens) {
            self.spending.count(self.request, tokens);
        }
    }

    fn settle(&mut self) {
        self.spending.settle(self.request);
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.total.set(Tokens::total([self.total.get(), self.counted]));
        if !self.may_have_been_sent {
            self.spending.settle(self.request);
        }
    }
}
