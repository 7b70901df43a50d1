//! `--budget`: a limit on what the models may cost.
//!
//! A request's cost is known only afterwards. So each sets aside what that model's dearest reply
//! has cost, and is not sent unless that much is left.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Context, anyhow};
use parking_lot::Mutex;

use super::{
    effort::Effort,
    entrant::Entrant,
    price::{Price, money},
    stats::per,
};
use crate::model::Reply;

pub struct Budget {
    limit: f64,
    /// What has been spent, and set aside for the requests under way.
    committed: Mutex<f64>,
    /// Once one request is refused, all are, so that a cheap model does not run on alone.
    is_reached: AtomicBool,
    accounts: HashMap<String, Account>,
}

struct Account {
    price: Price,
    /// Held through the model's first request, since until then nothing can be set aside.
    dearest: tokio::sync::Mutex<Option<f64>>,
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
            let counted: Effort = earlier(name).into_iter().filter(|it| it.tokens.is_some()).sum();
            let cost = counted.cost(Some(price)).unwrap_or_default();
            spent += cost;
            let dearest = per(cost, counted.replies.into()).into();
            accounts.insert(name.to_owned(), Account { price, dearest });
        }
        Ok(Self { limit, committed: spent.into(), is_reached: false.into(), accounts })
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
        self.set_aside(set_aside)?;

        let reply = request.await;
        let cost = reply.as_ref().ok().and_then(|reply| Some(account.price.of(reply.tokens?)));
        *self.committed.lock() += cost.unwrap_or_default() - set_aside;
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

    fn set_aside(&self, amount: f64) -> Option<()> {
        let mut committed = self.committed.lock();
        // Sums of decimal prices are not exact.
        let rounding = self.limit * 1e-9;
        let left = self.limit - *committed;
        if left < rounding || amount > left + rounding {
            self.is_reached.store(true, Relaxed);
        }
        (!self.is_reached()).then(|| *committed += amount)
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached.load(Relaxed)
    }
}

impl std::fmt::Display for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {} spent", money(*self.committed.lock()), money(self.limit))
    }
}
