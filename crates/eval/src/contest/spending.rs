//! `spending.jsonl`: the one record of what the models have cost.
//!
//! A request is recorded before it is sent, and each token count as it arrives. Nothing is ever
//! removed, so spending outlives a crash, a failed reply and games that were discarded. The record
//! holds tokens rather than amounts, so that a corrected price applies to all of them.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, anyhow};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use snake_llm::Tokens;

use super::{entrant::Setup, folder::Format, journal::Journal, price::Price};

const FORMAT: Format = Format { name: "snake-mcp-spending", version: 1, noun: "spending record" };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RequestId(u64);

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line {
    /// Opens an account, or gives an open one a new price.
    Account {
        account: AccountId,
        #[serde(flatten)]
        holder: Holder,
    },
    /// Tokens that `results.json` had and this record lacked.
    Carried { account: AccountId, tokens: Tokens },
    /// A request is about to be sent. It has no bound unless the run has a budget.
    Request {
        request: RequestId,
        account: AccountId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_most: Option<Tokens>,
    },
    /// The provider's count so far, which replaces any earlier one for the request.
    Count { request: RequestId, tokens: Tokens },
    /// The count is final.
    Settled { request: RequestId },
}

/// One player, as one model at one server.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Holder {
    player: String,
    model: String,
    host: String,
    server: Option<String>,
    price: Option<Price>,
}

impl Holder {
    fn of(setup: &Setup) -> Self {
        Self {
            player: setup.player.clone(),
            model: setup.profile.name.clone(),
            host: setup.profile.hostname.clone(),
            server: setup.server.clone(),
            price: setup.price,
        }
    }

    /// Older results know a server by its host alone.
    fn is_same_model(&self, other: &Self) -> bool {
        let is_same_server = match (&self.server, &other.server) {
            (Some(own), Some(other)) => own == other,
            _ => self.host == other.host,
        };
        self.model == other.model && is_same_server
    }
}

struct Account {
    holder: Holder,
    /// Of the settled requests, and what was carried over.
    settled: Tokens,
    history: History,
}

/// What an account's settled requests say about its next one.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// How many had a token count.
    pub counted: u64,
    pub total_output: u64,
    pub longest_output: u64,
    /// The dearest that cost more than its bound, because the provider ignored our limit.
    pub dearest_overrun: f64,
}

/// A request whose final count has not come, and may never.
struct OpenRequest {
    account: AccountId,
    at_most: Option<Tokens>,
    counted: Tokens,
}

/// What one player has cost in all, as `results.json` reports it.
#[derive(Serialize)]
pub struct Spent {
    pub player: String,
    pub tokens: Tokens,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// Requests that ended without a final count, and so may be billed for more.
    pub unsettled_requests: usize,
}

/// What some accounts have used of a budget.
#[derive(Clone, Copy, Default)]
pub struct Liability {
    /// The cost of the tokens that were counted.
    pub spent: f64,
    /// The most that requests without a final count can add.
    pub held: f64,
}

pub struct Spending {
    journal: Journal,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    accounts: Vec<Account>,
    open: HashMap<RequestId, OpenRequest>,
    next_request: u64,
    /// Why a line could not be written. No request may be sent after that.
    write_error: Option<String>,
}

impl Spending {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join("spending.jsonl");
        let journal = Journal::at(path.clone(), &FORMAT);
        let mut state = State::default();
        for line in journal.read()? {
            state.apply(line).with_context(|| format!("{} is damaged", path.display()))?;
        }
        Ok(Self { journal, state: state.into() })
    }

    /// The account of `setup`, which is opened or given its new price as needed.
    pub fn account(&self, setup: &Setup) -> anyhow::Result<AccountId> {
        let mut holder = Holder::of(setup);
        let state = self.state.lock();
        let is_same =
            |it: &Account| it.holder.player == holder.player && it.holder.is_same_model(&holder);
        let place = state.accounts.iter().position(is_same).unwrap_or(state.accounts.len());
        let earlier = state.accounts.get(place).map(|account| account.holder.clone());
        drop(state);
        if let Some(earlier) = &earlier {
            holder.price = holder.price.or(earlier.price);
            holder.server = holder.server.or(earlier.server.clone());
        }
        let account = AccountId(place);
        if earlier.as_ref() != Some(&holder) {
            self.record(Line::Account { account, holder });
        }
        self.check().map(|()| account)
    }

    /// Adds whatever of `in_results` the record lacks, as it does for results that are older than it.
    pub fn carry_over(&self, setup: &Setup, in_results: Option<Tokens>) -> anyhow::Result<()> {
        let recorded = self.totals().into_iter().find(|spent| spent.player == setup.player);
        let recorded = recorded.map(|spent| spent.tokens).unwrap_or_default();
        let tokens = in_results.unwrap_or_default().saturating_sub(recorded);
        if tokens != Tokens::default() {
            self.record(Line::Carried { account: self.account(setup)?, tokens });
        }
        self.check()
    }

    /// Records a request, which must not be sent if this fails.
    pub fn begin(&self, account: AccountId, at_most: Option<Tokens>) -> anyhow::Result<RequestId> {
        self.check()?;
        let request = RequestId(self.state.lock().next_request);
        self.record(Line::Request { request, account, at_most });
        self.check().inspect_err(|_| self.settle(request)).map(|()| request)
    }

    pub fn count(&self, request: RequestId, tokens: Tokens) {
        self.record(Line::Count { request, tokens });
    }

    pub fn settle(&self, request: RequestId) {
        self.record(Line::Settled { request });
    }

    /// Waits until the record is on disk.
    pub async fn sync(&self) -> anyhow::Result<()> {
        self.journal.sync().await
    }

    /// A line counts in this run even if it cannot be written.
    fn record(&self, line: Line) {
        let written = self.journal.add(&serde_json::json!(line).to_string());
        let mut state = self.state.lock();
        if let Err(error) = state.apply(line).and(written) {
            state.write_error.get_or_insert(format!("{error:#}"));
        }
    }

    fn check(&self) -> anyhow::Result<()> {
        self.state.lock().write_error.clone().map_or(Ok(()), |error| Err(anyhow!(error)))
    }

    pub fn history(&self, account: AccountId) -> History {
        self.state.lock().accounts[account.0].history
    }

    /// Of `accounts`, and of those that had the same player or model under other settings.
    pub fn liability(&self, accounts: &[AccountId]) -> Liability {
        let state = self.state.lock();
        let price_if_related = |account: &Account| {
            let Holder { player, price, .. } = &account.holder;
            let mut named = accounts.iter().map(|id| &state.accounts[id.0].holder);
            if named.any(|it| it.player == *player || it.is_same_model(&account.holder)) {
                *price
            } else {
                None
            }
        };
        let mut liability = Liability::default();
        for account in &state.accounts {
            liability.spent += price_if_related(account).map_or(0.0, |it| it.of(account.settled));
        }
        for OpenRequest { account, at_most, counted } in state.open.values() {
            if let Some(price) = price_if_related(&state.accounts[account.0]) {
                let spent = price.of(*counted);
                liability.spent += spent;
                liability.held += at_most.map_or(0.0, |it| (price.at_most(it) - spent).max(0.0));
            }
        }
        liability
    }

    /// Each player that has been asked anything, in the order of their first accounts.
    pub fn totals(&self) -> Vec<Spent> {
        let state = self.state.lock();
        let mut totals = Vec::<Spent>::new();
        for (place, Account { holder, settled, .. }) in state.accounts.iter().enumerate() {
            let open = Vec::from_iter(state.open.values().filter(|it| it.account.0 == place));
            let tokens = open.iter().fold(*settled, |sum, request| sum + request.counted);
            if tokens == Tokens::default() && open.is_empty() {
                continue;
            }
            let cost = holder.price.map(|price| price.of(tokens));
            match totals.iter_mut().find(|total| total.player == holder.player) {
                Some(total) => {
                    total.tokens = total.tokens + tokens;
                    total.cost = total.cost.into_iter().chain(cost).reduce(|a, b| a + b);
                    total.unsettled_requests += open.len();
                }
                None => {
                    let player = holder.player.clone();
                    totals.push(Spent { player, tokens, cost, unsettled_requests: open.len() });
                }
            }
        }
        totals
    }
}

impl State {
    fn apply(&mut self, line: Line) -> anyhow::Result<()> {
        match line {
            Line::Account { account, holder } if account.0 == self.accounts.len() => {
                let (settled, history) = Default::default();
                self.accounts.push(Account { holder, settled, history });
            }
            Line::Account { account, holder } => self.account(account)?.holder = holder,
            Line::Carried { account, tokens } => {
                let account = self.account(account)?;
                account.settled = account.settled + tokens;
            }
            Line::Request { request, account, at_most } => {
                self.account(account)?;
                self.next_request = self.next_request.max(request.0.saturating_add(1));
                self.open
                    .insert(request, OpenRequest { account, at_most, counted: Tokens::default() });
            }
            Line::Count { request, tokens } => {
                self.open.get_mut(&request).context("a count has no request")?.counted = tokens;
            }
            Line::Settled { request } => {
                if let Some(request) = self.open.remove(&request) {
                    self.account(request.account)?.add(&request);
                }
            }
        }
        Ok(())
    }

    fn account(&mut self, id: AccountId) -> anyhow::Result<&mut Account> {
        self.accounts.get_mut(id.0).context("a line names an account that was never opened")
    }
}

impl Account {
    fn add(&mut self, OpenRequest { at_most, counted, .. }: &OpenRequest) {
        if *counted == Tokens::default() {
            return;
        }
        self.settled = self.settled + *counted;
        let history = &mut self.history;
        history.counted += 1;
        history.total_output = history.total_output.saturating_add(counted.output);
        history.longest_output = history.longest_output.max(counted.output);
        if let (Some(price), Some(at_most)) = (self.holder.price, at_most)
            && price.of(*counted) > price.at_most(*at_most)
        {
            history.dearest_overrun = history.dearest_overrun.max(price.of(*counted));
        }
    }
}
