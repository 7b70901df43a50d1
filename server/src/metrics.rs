//! Counters for `/metrics`.

use std::sync::atomic::{AtomicU64, Ordering};

/// A relay's counters since it started.
#[derive(Default)]
pub struct Metrics {
    pub steps: Counter,
    pub tool_calls: Counter,
    pub tool_refusals: Counter,
    pub resyncs: Counter,
    pub dropped_viewers: Counter,
    pub pictures_drawn: Counter,
}

/// A count that only grows, and that any thread may add to.
#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, count: usize) {
        self.0.fetch_add(count as u64, Ordering::Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
