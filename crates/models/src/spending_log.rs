//! `spending.jsonl`: the write-ahead log of what the models have cost.
//!
//! A request is logged before it is sent, and each token count as it arrives. Nothing is ever
//! removed, so the spending survives a crash, a failed reply and games that were discarded.

use std::{collections::HashMap, path::Path, sync::OnceLock};

use anyhow::{Context, bail};
use parking_lot::Mutex;
use serde_json::json;
use snake_llm::Tokens;
use snake_system::{format::Format, journal::Journal};

use crate::ledger::{
    AccountHolder, AccountId, Event, Ledger, Liability, ReplyHistory, RequestId, Spending,
};

const FORMAT: Format = Format { name: "snake-mcp-spending", version: 1, noun: "spending record" };

pub struct SpendingLog {
    journal: Journal,
    ledger: Mutex<Ledger>,
    /// Why an event could not be written. Once this is set, no further request may be sent.
    write_error: OnceLock<String>,
}

impl SpendingLog {
    /// Reads the log in `folder`, or starts an empty one.
    ///
    /// # Errors
    ///
    /// Fails if the log is unreadable or damaged.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join("spending.jsonl");
        let journal = Journal::new(path.clone(), &FORMAT);
        let mut ledger = Ledger::default();
        for event in journal.read()? {
            ledger.apply(event).with_context(|| format!("{} is damaged", path.display()))?;
        }
        Ok(Self { journal, ledger: Mutex::new(ledger), write_error: OnceLock::new() })
    }

    /// The account of `holder`, which is opened or given its new price if necessary.
    ///
    /// # Errors
    ///
    /// Fails if any write to the log has failed.
    pub fn account(&self, holder: AccountHolder) -> anyhow::Result<AccountId> {
        let mut ledger = self.ledger.lock();
        let (account, event) = ledger.account_for(holder);
        if let Some(event) = event {
            self.record_in(&mut ledger, event);
        }
        self.ensure_writable()?;
        Ok(account)
    }

    /// Adds any part of the tokens `in_results` that the log lacks, which happens if the results
    /// are older than the log.
    ///
    /// # Errors
    ///
    /// Fails if any write to the log has failed.
    pub fn carry_over(
        &self,
        holder: AccountHolder,
        in_results: Option<Tokens>,
    ) -> anyhow::Result<()> {
        let logged = self.totals().into_iter().find(|total| total.player == holder.player);
        let logged = logged.map(|total| total.tokens).unwrap_or_default();
        let tokens = in_results.unwrap_or_default().saturating_sub(logged);
        if tokens != Tokens::default() {
            self.record(Event::Carried { account: self.account(holder)?, tokens });
        }
        self.ensure_writable()
    }

    /// Logs a request that is about to be sent.
    ///
    /// # Errors
    ///
    /// Fails if any write to the log has failed. The request must then not be sent.
    pub fn begin(&self, account: AccountId, at_most: Option<Tokens>) -> anyhow::Result<RequestId> {
        self.ensure_writable()?;
        let mut ledger = self.ledger.lock();
        let request = ledger.next_request();
        self.record_in(&mut ledger, Event::Request { request, account, at_most });
        drop(ledger);
        self.ensure_writable().inspect_err(|_| self.settle(request))?;
        Ok(request)
    }

    /// Logs the provider's count so far.
    pub fn count(&self, request: RequestId, tokens: Tokens) {
        self.record(Event::Count { request, tokens });
    }

    /// Logs that the request's latest count is final.
    pub fn settle(&self, request: RequestId) {
        self.record(Event::Settled { request });
    }

    /// Waits until the log would survive a power cut.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be flushed.
    pub async fn sync(&self) -> anyhow::Result<()> {
        self.journal.sync().await
    }

    pub fn history(&self, account: AccountId) -> ReplyHistory {
        self.ledger.lock().history(account)
    }

    /// The liability of `accounts`, and of any others with the same player or the same model.
    pub fn liability(&self, accounts: &[AccountId]) -> Liability {
        self.ledger.lock().liability(accounts)
    }

    /// What each player has spent or may yet be billed for.
    pub fn liability_by_player(&self) -> HashMap<String, f64> {
        self.ledger.lock().liability_by_player()
    }

    /// The spending of each player that has any.
    pub fn totals(&self) -> Vec<Spending> {
        self.ledger.lock().totals()
    }

    fn record(&self, event: Event) {
        self.record_in(&mut self.ledger.lock(), event);
    }

    /// Writes an event and applies it. It counts in this run even if it cannot be written.
    ///
    /// The ledger stays locked from the choice of an id until its event is applied, so that two
    /// threads never choose the same one.
    fn record_in(&self, ledger: &mut Ledger, event: Event) {
        let written = self.journal.append(&json!(event).to_string());
        let applied = ledger.apply(event);
        if let Err(error) = applied.and(written) {
            self.write_error.get_or_init(|| format!("{error:#}"));
        }
    }

    fn ensure_writable(&self) -> anyhow::Result<()> {
        match self.write_error.get() {
            Some(error) => bail!("{error}"),
            None => Ok(()),
        }
    }
}
