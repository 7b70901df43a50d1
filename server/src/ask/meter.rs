//! Counts each request's tokens and cost in its conversation, and in the budget if there is one.

use std::sync::Arc;

use snake_game::Accounts;
use snake_llm::{Demand, Tokens};
use tokio::sync::watch;

use super::{budget::Reservation, conversation::Question, transcript::Transcript};
use crate::relay::Relay;

/// The meter of one answer.
#[derive(Clone, Copy)]
pub struct Meter<'a> {
    pub relay: &'a Relay,
    pub question: &'a Question,
    pub transcript: &'a watch::Sender<Transcript>,
}

/// The right to make one attempt at a request.
pub struct Permit<'a> {
    meter: Meter<'a>,
    reservation: Option<Reservation>,
    counted: Tokens,
    may_have_been_sent: bool,
}

impl Meter<'_> {
    fn players(self) -> Arc<Accounts> {
        self.relay.services().players.accounts()
    }

    fn show_budget_left(self) {
        if let Some(budget) = &self.question.budget {
            let left = budget.left_for(&self.question.asker, &self.players());
            self.transcript.send_modify(|transcript| transcript.status.budget_left = Some(left));
        }
    }
}

impl<'a> snake_llm::Meter for Meter<'a> {
    type Permit = Permit<'a>;

    async fn admit(&self, demand: Demand) -> anyhow::Result<Permit<'a>> {
        let Question { asker, model, budget, .. } = self.question;
        // The permit exists before the wait below, so that a cancellation settles the request.
        let mut permit = Permit {
            meter: *self,
            reservation: None,
            counted: Tokens::default(),
            may_have_been_sent: false,
        };
        if let Some(budget) = budget {
            permit.reservation = Some(budget.reserve(asker, &self.players(), model, &demand)?);
            // Without this, a power cut could make the budget forget a request that is billed.
            budget.spending.sync().await?;
        }
        permit.may_have_been_sent = true;
        Ok(permit)
    }
}

impl snake_llm::Permit for Permit<'_> {
    fn output_limit(&self) -> Option<u32> {
        self.reservation.as_ref().map(|reservation| reservation.output_limit)
    }

    fn count(&mut self, tokens: Tokens) {
        let earlier = std::mem::replace(&mut self.counted, tokens);
        if earlier == tokens {
            return;
        }
        let Question { model, budget, .. } = self.meter.question;
        if let (Some(budget), Some(reservation)) = (budget, &self.reservation) {
            budget.spending.count(reservation.request, tokens);
        }
        self.meter.transcript.send_modify(|it| it.recount(earlier, tokens, model.price));
    }

    fn settle(&mut self) {
        if let (Some(budget), Some(reservation)) = (&self.meter.question.budget, &self.reservation)
        {
            budget.spending.settle(reservation.request);
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        if !self.may_have_been_sent {
            snake_llm::Permit::settle(self);
        }
        self.meter.show_budget_left();
    }
}
