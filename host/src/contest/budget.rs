//! `--budget`: a limit on what the models may cost.
//!
//! A request's cost is known only afterwards. So each sets aside what that model's dearest reply
//! has cost, and is not sent unless that much is left.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Context, anyhow};
use tokio::sync::{Mutex, watch};

use super::{
    effort::Effort,
    entrant::Entrant,
    price::{Price, money},
    stats::per,
};
use crate::model::Reply;

pub struct Budget {
    limit: f64,
    balance: watch::Sender<Balance>,
    /// Once one request is refused, all are, so that a cheap model does not run on alone.
    is_reached: AtomicBool,
    accounts: HashMap<String, Account>,
}

struct Balance {
    spent: f64,
    /// For the requests under way.
    set_aside: f64,
}

struct Account {
    price: Price,
    /// Held through the model's first request, since until then nothing can be set aside.
    dearest: Mutex<Option<f64>>,
}

impl Budget {
    /// `earlier` gives the effort of each game that a player has had in these results.
    pub fn new(
        limit: f64,
        entrants: &[Entrant],
        earlier: impl Fn(&str) -> Vec<Effort>,
    ) -> anyhow::Result<Self> {
        let (mut spent, mut accounts) = (0.0, HashMap::new());
        for entrant in entrants {
            let name = entrant.name();
            let price = entrant.setup.price.with_context(|| {
                format!("--budget needs a price for {name}: give it one in a --models file")
            })?;
            let games = earlier(name);
            let costs = || games.iter().filter_map(|it| Some((it.cost(Some(price))?, it.replies)));
            spent += costs().map(|(cost, _)| cost).sum::<f64>();
            // The results keep each game's tokens, and not each reply's.
            let means = costs().filter_map(|(cost, replies)| per(cost, replies.into()));
            let dearest = means.reduce(f64::max).into();
            accounts.insert(name.to_owned(), Account { price, dearest });
        }
        let balance = watch::Sender::new(Balance { spent, set_aside: 0.0 });
        Ok(Self { limit, balance, is_reached: false.into(), accounts })
    }

    /// Sends `request` if the budget has room for it, and charges it.
    pub async fn spend(
        &self,
        player: &str,
        request: impl Future<Output = anyhow::Result<Reply>>,
    ) -> Option<anyhow::Result<Reply>> {
        let account = self.accounts.get(player)?;
        let dearest = account.dearest.lock().await;
        let set_aside = dearest.unwrap_or_default();
        let first = dearest.is_none().then_some(dearest);
        self.set_aside(set_aside).await?;

        let reply = request.await;
        let tokens = reply.as_ref().ok().and_then(|reply| reply.tokens);
        // Some gateways count zeros.
        let cost = tokens.filter(|it| it.input > 0).map(|tokens| account.price.of(tokens));
        self.balance.send_modify(|balance| {
            balance.spent += cost.unwrap_or_default();
            balance.set_aside -= set_aside;
        });
        let Some(cost) = cost else {
            let uncounted = anyhow!("its provider counts no tokens, so --budget cannot be kept");
            return Some(reply.and(Err(uncounted)));
        };
        let mut dearest = match first {
            Some(held) => held,
            None => account.dearest.lock().await,
        };
        *dearest = Some(cost.max(dearest.unwrap_or_default()));
        Some(reply)
    }

    /// Waits while what is set aside for others is in the way, since they may take less.
    async fn set_aside(&self, amount: f64) -> Option<()> {
        // Sums of decimal prices are not exact.
        let rounding = self.limit * 1e-9;
        let covers = |left: f64| left >= rounding && amount <= left + rounding;
        let mut changes = self.balance.subscribe();
        loop {
            let is_set_aside = self.balance.send_if_modified(|balance| {
                let left = self.limit - balance.spent;
                self.is_reached.fetch_or(!covers(left), Relaxed);
                let fits = !self.is_reached() && covers(left - balance.set_aside);
                balance.set_aside += if fits { amount } else { 0.0 };
                fits
            });
            if is_set_aside || self.is_reached() {
                return is_set_aside.then_some(());
            }
            changes.changed().await.ok()?;
        }
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached.load(Relaxed)
    }
}

impl std::fmt::Display for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {} spent", money(self.balance.borrow().spent), money(self.limit))
    }
}
