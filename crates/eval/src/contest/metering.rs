//! What stands between a model's request and its server: the server's queue, the budget and the
//! spending record.

use std::{cell::Cell, collections::HashMap};

use snake_llm::{Demand, Tokens};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{
    budget::{Budget, Reservation},
    entrant::Entrant,
    spending::{RequestId, Spending},
};

/// How many games are played at once, unless a server or `--jobs` says otherwise.
pub const USUAL_JOBS: u8 = 4;

/// Limits how many requests each model server has at once.
///
/// Many local servers answer one at a time. A second request would then be rejected, or would wait
/// and seem slow. So only a known provider gets several, unless `--jobs` asks for them.
pub struct Servers(HashMap<String, Server>);

struct Server {
    capacity: u8,
    slots: Semaphore,
}

impl Servers {
    pub fn of(entrants: &[Entrant], jobs: Option<u8>) -> Self {
        let server = |entrant: &Entrant| {
            let is_hosted = entrant.setup.profile.is_at_known_provider();
            // Both seats of a match are asked at once.
            let capacity = match jobs {
                Some(1) => 1,
                Some(jobs) => 2 * jobs,
                None if is_hosted => 2 * USUAL_JOBS,
                None => 1,
            };
            (address_of(entrant), Server { capacity, slots: Semaphore::new(capacity.into()) })
        };
        Self(entrants.iter().map(server).collect())
    }

    /// How many games keep the servers busy.
    pub fn useful_jobs(&self) -> u8 {
        match self.0.values().map(|server| usize::from(server.capacity)).sum() {
            0 => USUAL_JOBS,
            capacity => u8::try_from(capacity).unwrap_or(u8::MAX).min(USUAL_JOBS),
        }
    }
}

fn address_of(entrant: &Entrant) -> String {
    snake_http_client::authority(entrant.model.base_url())
}

/// Meters the attempts for one reply.
pub struct Meter<'a> {
    pub entrant: &'a Entrant,
    pub servers: &'a Servers,
    pub spending: &'a Spending,
    pub budget: Option<&'a Budget<'a>>,
    /// Receives the tokens of every attempt, whether it succeeds, fails or is cancelled.
    pub tokens: &'a Cell<Option<Tokens>>,
}

impl<'a> snake_llm::Meter for Meter<'a> {
    type Permit = Permit<'a>;

    async fn admit(&self, demand: Demand) -> anyhow::Result<Permit<'a>> {
        let Self { entrant, servers, spending, budget, tokens } = *self;
        let server = &servers.0[&address_of(entrant)];
        // A retry goes alone, in case our other requests were what the server objected to.
        let slots = if demand.is_retry { server.capacity } else { 1 };
        let slot = server.slots.acquire_many(slots.into()).await?;

        let account = spending.account(&entrant.setup)?;
        let reservation = match budget.zip(entrant.setup.price) {
            Some((budget, price)) => Some(budget.reserve(account, price, &demand).await?),
            None => None,
        };
        let request = match &reservation {
            Some(reservation) => reservation.request,
            None => spending.begin(account, None)?,
        };
        let mut permit = Permit {
            spending,
            request,
            reservation,
            total: tokens,
            counted: None,
            is_sent: false,
            _slot: slot,
        };
        if permit.reservation.is_some() {
            // Otherwise a power cut could forget a request that will be billed.
            spending.sync().await?;
        }
        permit.is_sent = true;
        Ok(permit)
    }
}

pub struct Permit<'a> {
    spending: &'a Spending,
    request: RequestId,
    reservation: Option<Reservation<'a>>,
    total: &'a Cell<Option<Tokens>>,
    counted: Option<Tokens>,
    is_sent: bool,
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
        if !self.is_sent {
            self.spending.settle(self.request);
        }
    }
}
