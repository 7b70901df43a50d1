//! What the results of every contest hold beside its games.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use snake_llm::Tokens;
use snake_models::{AccountHolder, SpendingLog};

use super::{Faults, Run};
use crate::models::{Identities, TestedModel};

/// These cover every model in the results, whether or not it plays in this run.
pub struct Bookkeeping {
    pub spending: SpendingLog,
    pub identities: Identities,
    pub faults: Mutex<Faults>,
    /// The tokens that the earlier results have for each model.
    pub(super) saved_tokens: Vec<(AccountHolder, Option<Tokens>)>,
    pub(super) earlier_runs: Vec<Run>,
    pub(super) this_run: Run,
    /// Whether this run has made a move.
    pub(super) has_played: AtomicBool,
}

impl Bookkeeping {
    /// Logs any tokens that only the earlier results have, and any corrected price of `models`.
    pub(super) fn open_accounts(&self, models: &[TestedModel]) -> anyhow::Result<()> {
        for (holder, tokens) in &self.saved_tokens {
            self.spending.carry_over(holder.clone(), *tokens)?;
        }
        models.iter().try_for_each(|model| self.spending.account(model.setup.holder()).map(drop))
    }

    /// The runs that the results come from. One that only rewrites the report is not among them.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs = self.earlier_runs.clone();
        if runs.is_empty() || self.has_played.load(Relaxed) {
            runs.push(self.this_run.clone());
        }
        runs
    }
}
