//! Runs one client's tool calls in the order in which it sent them.
//!
//! rmcp runs each request as a task of its own. Moves that a client sends without waiting, such as
//! a model's parallel calls or a piped script, would otherwise race, and that can kill the snake.

use std::{collections::BTreeSet, sync::Arc};

use tokio::sync::watch;

/// One client's unfinished calls, numbered in the order of their arrival.
#[derive(Default)]
pub struct CallQueue {
    unfinished: watch::Sender<BTreeSet<u64>>,
    last_number: u64,
}

/// A call's place in its queue. Later calls go ahead once it leaves, or its last clone is dropped.
///
/// It is `Clone` because it travels in the extensions of a request, which requires that.
#[derive(Clone)]
pub struct Ticket(Arc<Place>);

struct Place {
    unfinished: watch::Sender<BTreeSet<u64>>,
    number: u64,
}

impl CallQueue {
    /// Adds a call at the back of the queue.
    pub fn ticket(&mut self) -> Ticket {
        self.last_number += 1;
        let number = self.last_number;
        self.unfinished.send_if_modified(|unfinished| unfinished.insert(number));
        Ticket(Arc::new(Place { unfinished: self.unfinished.clone(), number }))
    }
}

impl Ticket {
    /// Waits until every earlier call has left the queue.
    pub async fn wait_for_turn(&self) {
        let is_first =
            |unfinished: &BTreeSet<u64>| unfinished.range(..self.0.number).next().is_none();
        self.0.unfinished.subscribe().wait_for(is_first).await.ok();
    }

    /// Lets later calls go ahead before this one has finished.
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

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_call_has_its_turn_once_every_earlier_one_has_left_or_finished() {
        let has_turn = |ticket: &Ticket| ticket.wait_for_turn().now_or_never().is_some();
        let mut queue = CallQueue::default();
        let [first, second, third] = [(); 3].map(|()| queue.ticket());
        assert_eq!([&first, &second, &third].map(has_turn), [true, false, false]);
        first.leave_queue();
        assert_eq!([&second, &third].map(has_turn), [true, false]);
        drop(second);
        assert!(has_turn(&third));
    }
}
