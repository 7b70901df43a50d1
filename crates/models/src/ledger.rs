//! The events of `spending.jsonl`, and the balances that they add up to. Nothing here does I/O.
//!
//! Events hold tokens rather than amounts, so that a corrected price applies to all of them.

use std::collections::HashMap;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use snake_llm::{Model, Tokens};

use crate::Price;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RequestId(u64);

/// One line of `spending.jsonl`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// Opens an account, or updates the price of an open one.
    Account {
        account: AccountId,
        #[serde(flatten)]
        holder: AccountHolder,
    },
    /// Adds tokens that `results.json` had and the log lacked.
    Carried { account: AccountId, tokens: Tokens },
    /// A request is about to be sent. It has an upper bound only if the run has a budget.
    Request {
        request: RequestId,
        account: AccountId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_most: Option<Tokens>,
    },
    /// The provider's count so far, which replaces any earlier count for the request.
    Count { request: RequestId, tokens: Tokens },
    /// The request's latest count is final.
    Settled { request: RequestId },
}

/// One player, as one model at one server. A player whose model or server changes gets a new
/// account.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AccountHolder {
    pub player: String,
    /// The model's name at its provider.
    pub model: String,
    pub host: String,
    /// A fingerprint of the server's address.
    pub server: Option<String>,
    pub price: Option<Price>,
}

impl AccountHolder {
    pub fn new(player: &str, model: &Model, price: Option<Price>) -> Self {
        Self {
            player: player.to_owned(),
            model: model.profile.name.clone(),
            host: model.profile.hostname.clone(),
            server: Some(snake_http_client::fingerprint(model.base_url())),
            price,
        }
    }

    /// Compares hosts if a server's fingerprint is missing, as it is in older results.
    fn is_same_model(&self, other: &Self) -> bool {
        let is_same_server = match (&self.server, &other.server) {
            (Some(own), Some(other)) => own == other,
            _ => self.host == other.host,
        };
        self.model == other.model && is_same_server
    }
}

struct Account {
    holder: AccountHolder,
    /// The tokens of settled requests, and those that were carried over.
    settled: Tokens,
    history: ReplyHistory,
}

/// What an account's settled requests suggest about its next one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReplyHistory {
    /// How many requests had a token count.
    pub counted: u64,
    pub total_output: u64,
    pub longest_output: u64,
    /// The highest cost of a request that exceeded its bound, because the provider ignored the
    /// limit.
    pub worst_overrun: f64,
}

impl ReplyHistory {
    /// The least that a request reserves. A provider that has ignored a token limit may do so
    /// again, and by more.
    pub fn overrun_reserve(self) -> f64 {
        2.0 * self.worst_overrun
    }
}

/// A request whose final count has not arrived, and may never arrive.
struct OpenRequest {
    account: AccountId,
    at_most: Option<Tokens>,
    counted: Tokens,
}

/// What one player has cost in total, as `results.json` reports it.
#[derive(Serialize)]
pub struct Spending {
    pub player: String,
    pub tokens: Tokens,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// Requests that ended without a final count, and so may be billed for more.
    unsettled_requests: usize,
}

/// How much of a budget is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Liability {
    /// The cost of the tokens that were counted.
    pub spent: f64,
    /// The most that requests without a final count can add to that.
    pub held: f64,
}

#[derive(Default)]
pub struct Ledger {
    accounts: Vec<Account>,
    open_requests: HashMap<RequestId, OpenRequest>,
    next_request: u64,
}

impl Ledger {
    /// Fails if the event refers to an account or an open request that does not exist.
    pub fn apply(&mut self, event: Event) -> anyhow::Result<()> {
        match event {
            Event::Account { account, holder } if account.0 == self.accounts.len() => {
                self.accounts.push(Account {
                    holder,
                    settled: Tokens::default(),
                    history: ReplyHistory::default(),
                });
            }
            Event::Account { account, holder } => self.account_mut(account)?.holder = holder,
            Event::Carried { account, tokens } => {
                let account = self.account_mut(account)?;
                account.settled = account.settled + tokens;
            }
            Event::Request { request, account, at_most } => {
                self.account_mut(account)?;
                self.next_request = self.next_request.max(request.0.saturating_add(1));
                let open = OpenRequest { account, at_most, counted: Tokens::default() };
                self.open_requests.insert(request, open);
            }
            Event::Count { request, tokens } => {
                let open = self.open_requests.get_mut(&request);
                open.context("a count has no request")?.counted = tokens;
            }
            Event::Settled { request } => {
                if let Some(request) = self.open_requests.remove(&request) {
                    self.account_mut(request.account)?.settle(&request);
                }
            }
        }
        Ok(())
    }

    fn account_mut(&mut self, id: AccountId) -> anyhow::Result<&mut Account> {
        self.accounts.get_mut(id.0).context("a line names an account that was never opened")
    }

    /// The account of `holder`, and the event that opens or updates it if one is needed.
    pub fn account_for(&self, mut holder: AccountHolder) -> (AccountId, Option<Event>) {
        let existing = self.accounts.iter().position(|account| {
            account.holder.player == holder.player && account.holder.is_same_model(&holder)
        });
        let account = AccountId(existing.unwrap_or(self.accounts.len()));
        if let Some(index) = existing {
            let recorded = &self.accounts[index].holder;
            holder.price = holder.price.or(recorded.price);
            holder.server = holder.server.or_else(|| recorded.server.clone());
            if holder == *recorded {
                return (account, None);
            }
        }
        (account, Some(Event::Account { account, holder }))
    }

    pub fn next_request(&self) -> RequestId {
        RequestId(self.next_request)
    }

    pub fn history(&self, account: AccountId) -> ReplyHistory {
        self.accounts[account.0].history
    }

    /// The liability of `accounts`, and of every other account that has the same player or the same
    /// model as one of them. So neither a new name nor a new address resets a budget.
    pub fn liability(&self, accounts: &[AccountId]) -> Liability {
        let is_counted = |holder: &AccountHolder| {
            accounts.iter().any(|id| {
                let named = &self.accounts[id.0].holder;
                named.player == holder.player || named.is_same_model(holder)
            })
        };
        let mut total = Liability::default();
        for (_, part) in self.liabilities().filter(|(holder, _)| is_counted(holder)) {
            total.spent += part.spent;
            total.held += part.held;
        }
        total
    }

    /// What each player has spent or may yet be billed for.
    pub fn liability_by_player(&self) -> HashMap<String, f64> {
        let mut totals = HashMap::new();
        for (holder, Liability { spent, held }) in self.liabilities() {
            *totals.entry(holder.player.clone()).or_default() += spent + held;
        }
        totals
    }

    /// The liability for each priced account's settled requests, and for each of its open ones.
    fn liabilities(&self) -> impl Iterator<Item = (&AccountHolder, Liability)> {
        let settled = self.accounts.iter().filter_map(|Account { holder, settled, .. }| {
            Some((holder, Liability { spent: holder.price?.cost(*settled), held: 0.0 }))
        });
        let open = self.open_requests.values().filter_map(|request| {
            let holder = &self.accounts[request.account.0].holder;
            let price = holder.price?;
            let spent = price.cost(request.counted);
            let worst_case = request.at_most.map_or(spent, |bound| price.worst_case_cost(bound));
            Some((holder, Liability { spent, held: (worst_case - spent).max(0.0) }))
        });
        settled.chain(open)
    }

    /// The spending of each player that has any, in the order in which their accounts were opened.
    pub fn totals(&self) -> Vec<Spending> {
        let mut totals = Vec::<Spending>::new();
        for (index, Account { holder, settled, .. }) in self.accounts.iter().enumerate() {
            let open: Vec<_> =
                self.open_requests.values().filter(|request| request.account.0 == index).collect();
            let tokens = open.iter().fold(*settled, |sum, request| sum + request.counted);
            if tokens == Tokens::default() && open.is_empty() {
                continue;
            }
            let spending = Spending {
                player: holder.player.clone(),
                tokens,
                cost: holder.price.map(|price| price.cost(tokens)),
                unsettled_requests: open.len(),
            };
            match totals.iter_mut().find(|total| total.player == spending.player) {
                Some(total) => total.add(&spending),
                None => totals.push(spending),
            }
        }
        totals
    }
}

impl Account {
    fn settle(&mut self, request: &OpenRequest) {
        let OpenRequest { at_most, counted, .. } = *request;
        if counted == Tokens::default() {
            return;
        }
        self.settled = self.settled + counted;
        let history = &mut self.history;
        history.counted += 1;
        history.total_output = history.total_output.saturating_add(counted.output);
        history.longest_output = history.longest_output.max(counted.output);
        if let (Some(price), Some(bound)) = (self.holder.price, at_most)
            && price.cost(counted) > price.worst_case_cost(bound)
        {
            history.worst_overrun = history.worst_overrun.max(price.cost(counted));
        }
    }
}

impl Spending {
    fn add(&mut self, other: &Self) {
        self.tokens = self.tokens + other.tokens;
        self.cost = match (self.cost, other.cost) {
            (Some(own), Some(other)) => Some(own + other),
            (own, other) => own.or(other),
        };
        self.unsettled_requests += other.unsettled_requests;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At this price, an amount is a number of output tokens.
    const ONE_EACH: Price = Price::new(0.0, 1e6);

    fn output(output: u64) -> Tokens {
        Tokens { output, ..Tokens::default() }
    }

    fn open_account(ledger: &mut Ledger, holder: &AccountHolder) -> AccountId {
        let (account, event) = ledger.account_for(holder.clone());
        if let Some(event) = event {
            ledger.apply(event).unwrap();
        }
        account
    }

    fn holder(player: &str, model: &str, server: &str) -> AccountHolder {
        AccountHolder {
            player: player.into(),
            model: model.into(),
            host: "127.0.0.1".into(),
            server: Some(server.into()),
            price: Some(ONE_EACH),
        }
    }

    #[test]
    fn a_request_holds_its_bound_until_its_count_is_final() {
        // A request's counts and whether it settles; then what is spent, held and overrun.
        let cases: [(&[u64], bool, f64, f64, f64); 6] = [
            (&[], false, 0.0, 100.0, 0.0),
            (&[], true, 0.0, 0.0, 0.0),
            (&[10, 30], false, 30.0, 70.0, 0.0),
            (&[10, 30], true, 30.0, 0.0, 0.0),
            (&[150], false, 150.0, 0.0, 0.0),
            (&[150], true, 150.0, 0.0, 150.0),
        ];
        for (counts, is_settled, spent, held, overrun) in cases {
            let mut ledger = Ledger::default();
            let account = open_account(&mut ledger, &holder("a", "a", "here"));
            let request = ledger.next_request();
            ledger.apply(Event::Request { request, account, at_most: Some(output(100)) }).unwrap();
            for &count in counts {
                ledger.apply(Event::Count { request, tokens: output(count) }).unwrap();
            }
            if is_settled {
                ledger.apply(Event::Settled { request }).unwrap();
            }
            let case = format!("{counts:?}, {is_settled}");
            assert_eq!(ledger.liability(&[account]), Liability { spent, held }, "{case}");
            assert_eq!(ledger.history(account).worst_overrun, overrun, "{case}");
        }
    }

    #[test]
    fn earlier_spending_counts_for_the_same_player_or_the_same_model() {
        let unpriced = AccountHolder { price: None, ..holder("a", "a", "here") };
        let repriced = AccountHolder { price: Some(Price::new(0.0, 2e6)), ..unpriced.clone() };
        let cases = [
            ("unchanged", holder("a", "a", "here"), 10.0),
            ("renamed", holder("b", "a", "here"), 10.0),
            ("moved", holder("a", "a", "there"), 10.0),
            ("renamed and moved", holder("b", "a", "there"), 0.0),
            ("another model", holder("b", "b", "here"), 0.0),
            ("its price left out", unpriced, 10.0),
            ("its price corrected", repriced, 20.0),
        ];
        for (case, current, spent) in cases {
            let mut ledger = Ledger::default();
            let account = open_account(&mut ledger, &holder("a", "a", "here"));
            ledger.apply(Event::Carried { account, tokens: output(10) }).unwrap();
            let account = open_account(&mut ledger, &current);
            assert_eq!(ledger.liability(&[account]).spent, spent, "{case}");
        }
    }

    #[test]
    fn a_players_total_adds_up_its_accounts() {
        let mut ledger = Ledger::default();
        open_account(&mut ledger, &holder("idle", "a", "here"));
        for server in ["here", "there"] {
            let account = open_account(&mut ledger, &holder("a", "a", server));
            ledger.apply(Event::Carried { account, tokens: output(10) }).unwrap();
        }
        let [total] = &ledger.totals()[..] else { panic!("only one player has spent anything") };
        assert_eq!((total.tokens, total.cost), (output(20), Some(20.0)));
    }
}
