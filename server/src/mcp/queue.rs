//! The order of one client's calls.
//!
//! rmcp runs each request as a task of its own. Moves that a client sends without waiting, as a
//! model's parallel calls or a piped script are, would otherwise race, and that can kill the snake.

use std::{collections::BTreeSet, sync::Arc};

use tokio::sync::watch;

/// One client's unfinished calls, in the order in which they came.
#[derive(Default)]
pub struct Queue {
    unfinished: watch::Sender<BTreeSet<u64>>,
    issued: u64,
}

/// A call's place. Later calls go ahead once it leaves the queue, or its last copy is dropped.
#[derive(Clone)]
pub struct Ticket(Arc<Place>);

/// What the copies of a [`Ticket`] share.
struct Place {
    unfinished: watch::Sender<BTreeSet<u64>>,
    number: u64,
}

impl Queue {
    pub fn ticket(&mut self) -> Ticket {
        self.issued += 1;
        self.unfinished.send_modify(|unfinished| _ = unfinished.insert(self.issued));
        Ticket(Arc::new(Place { unfinished: self.unfinished.clone(), number: self.issued }))
    }
}

impl Ticket {
    pub async fn wait_for_turn(&self) {
        let is_first =
            |unfinished: &BTreeSet<u64>| unfinished.range(..self.0.number).next().is_none();
        self.0.unfinished.subscribe().wait_for(is_first).await.ok();
    }

    pub fn leave_queue(&self) {
        self.0.leave_queue();
    }
}

impl Place {
    fn leave_queue(&self) {
        self.unfinished.send_if_modified(|unfinished| unfinished.remove(&self.number));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.leave_queue();
    }
}
