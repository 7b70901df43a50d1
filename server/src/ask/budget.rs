//! `--budget` on a relay: a limit on all that its models cost, and on each player's share of that.
//!
//! The budget is split into equal shares, one for each player and one more, which is for the
//! operator and the next player to join. A request reserves its worst case in the data folder's
//! spending log before it is sent, so a restart forgets nothing.

use std::path::Path;

use anyhow::Context;
use parking_lot::Mutex;
use snake_game::{Accounts, permission::Role};
use snake_llm::Demand;
use snake_models::{AccountHolder, Affordable, RequestId, SpendingLog, largest_affordable};
use snake_shared::ids::PlayerId;

use super::{Asker, models::OfferedModel};

/// The token limit of a first reply. It is lower than in `eval`, because a reply that is stopped
/// has no token count, and so keeps its whole reservation.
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

    /// What `asker` can still spend, on a relay that has these `players`.
    pub fn left_for(&self, asker: &Asker, players: &Accounts) -> f64 {
        let mut used = self.spending.liability_by_player();
        if asker.role == Role::Operator {
            return (self.limit - used.values().sum::<f64>()).max(0.0);
        }
        let own = used.get(account_name(asker)).copied().unwrap_or_default();
        let players = players.list();
        let names = players.iter().map(|player| player.player_id.as_str()).chain([OPERATOR]);
        let by_sharers = names.map(|name| used.remove(name).unwrap_or_default()).collect();
        let by_removed_players: f64 = used.values().sum();
        (fair_share(self.limit - by_removed_players, by_sharers) - own).max(0.0)
    }

    /// # Errors
    /// Fails with [`OverBudget`], or if the request cannot be logged.
    pub fn reserve(
        &self,
        asker: &Asker,
        players: &Accounts,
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

/// Each person's share of `total` by water-filling, given what each has `used` so far.
///
/// Someone who joined early may already have used more than an equal share. What is left after
/// those people is split equally among the others.
fn fair_share(mut total: f64, mut used: Vec<f64>) -> f64 {
    used.sort_by(f64::total_cmp);
    while let Some(&most) = used.last() {
        let share = total / used.len() as f64;
        if most <= share {
            return share;
        }
        total -= most;
        used.pop();
    }
    0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_early_player_has_overspent_is_borne_equally_by_the_others() {
        let cases: [(&[f64], f64); 4] = [
            (&[0.0, 1.0, 3.0], 4.0),
            (&[6.0, 0.0, 1.0], 3.0),
            (&[0.0, 6.0, 0.0, 3.0], 1.5),
            (&[8.0, 7.0], 0.0),
        ];
        for (used, share) in cases {
            assert!((fair_share(12.0, used.to_vec()) - share).abs() < 1e-9, "{used:?}");
        }
    }
}
