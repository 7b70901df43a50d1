//! Effort, counted in work and not in time, so that a position gets the same answer everywhere.

/// What may still be spent. One unit is about the effort of looking at one cell.
#[derive(Debug)]
pub struct Work(usize);

/// The error of a search that was stopped before it had an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfWork;

impl Work {
    pub const fn new(units: usize) -> Self {
        Self(units)
    }

    pub const fn left(&self) -> usize {
        self.0
    }

    pub(crate) fn spend(&mut self, units: usize) -> Result<(), OutOfWork> {
        let left = self.0.checked_sub(units);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OutOfWork)
    }

    /// Runs `task` on no more than `limit` of this work.
    pub(crate) fn limited<T>(&mut self, limit: usize, task: impl FnOnce(&mut Self) -> T) -> T {
        let kept = self.0.saturating_sub(limit);
        self.0 -= kept;
        let outcome = task(self);
        self.0 += kept;
        outcome
    }
}
