//! `--budget` on a relay: a limit on all that its models cost, and on each player's share of that.
//!
//! The budget is split into equal shares, one for each player and one more. The extra share is what
//! the operator and the next player to join can still count on. A request reserves its worst case in
//! the data folder's spending log before it is sent, so a restart forgets nothing.

use std::path::Path;

use anyhow::Context;
use parking_lot::Mutex;
use snake_game::permission::Role;
use snake_llm::Demand;
use snake_models::{
    AccountHolder, Affordable, Liability, RequestId, SpendingLog, largest_affordable,
};
use snake_shared::ids::PlayerId;

use super::{Asker, models::OfferedModel};

/// The token limit of a first reply. It is lower than in `eval`, because a reply that is stopped has
/// no token count, and so keeps its whole reservation.
const FIRST_OUTPUT_LIMIT: u64 = 2048;
/// The operator's name in the spending log, where a player has their id.
const OPERATOR: &str = "operator";

pub struct Budget {
    limit: f64,
    pub spending: SpendingLog,
    /// Held from the check of what is left until the request is logged.
    admission: Mutex<()>,
}

/// A request that the budget has admitted and logged.
pub struct Reservation {
    pub request: RequestId,
    pub output_limit: u32,
}

/// The budget, or the asker's share of it, does not cover a request's worst case.
#[derive(Debug, thiserror::Error)]
#[error("the budget does not cover another request")]
pub struct OverBudget;

impl Budget {
    pub fn open(limit: f64, folder: &Path) -> anyhow::Result<Self> {
        Ok(Self { limit, spending: SpendingLog::open(folder)?, admission: Mutex::new(()) })
    }

    /// What `asker` can still spend, on a relay that has `players` players.
    pub fn left_for(&self, asker: &Asker, players: usize) -> f64 {
        let used = |Liability { spent, held }| spent + held;
        let mut left = self.limit - used(self.spending.liability_where(|_| true));
        if asker.role != Role::Operator {
            let share = self.limit / (players + 1) as f64;
            let own = self.spending.liability_where(|holder| holder.player == account_name(asker));
            left = left.min(share - used(own));
        }
        left.max(0.0)
    }

    /// # Errors
    /// Fails with [`OverBudget`], or if the request cannot be logged.
    pub fn reserve(
        &self,
        asker: &Asker,
        players: usize,
        model: &OfferedModel,
        demand: &Demand,
    ) -> anyhow::Result<Reservation> {
        let _admission = self.admission.lock();
        let price = model.price.context("a model under a budget has no price")?;
        let holder = AccountHolder::new(account_name(asker), &model.client, Some(price));
        let account = self.spending.account(holder)?;
        let history = self.spending.history(account);
        let left = self.left_for(asker, players);
        match largest_affordable(left, price, demand, history, FIRST_OUTPUT_LIMIT) {
            Affordable::Whole(bound) | Affordable::Shortened(bound) => Ok(Reservation {
                request: self.spending.begin(account, Some(bound))?,
                output_limit: u32::try_from(bound.output).unwrap_or(u32::MAX),
            }),
            Affordable::Nothing => Err(OverBudget.into()),
        }
    }
}

fn account_name(asker: &Asker) -> &str {
    asker.player_id.as_ref().map_or(OPERATOR, PlayerId::as_str)
}
