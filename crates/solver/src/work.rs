//! Limiting a search by work instead of time, so that a position gets the same answer on every
//! machine.

/// The work that a search may still do. One unit is about the effort of looking at one cell.
#[derive(Debug)]
pub struct WorkBudget(usize);

/// The error of a search that was stopped before it had an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfWork;

impl WorkBudget {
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

    /// Runs `task` with at most `limit` of this budget. What it does not spend remains.
    pub(crate) fn limited<T>(&mut self, limit: usize, task: impl FnOnce(&mut Self) -> T) -> T {
        let kept = self.0.saturating_sub(limit);
        self.0 -= kept;
        let outcome = task(self);
        self.0 += kept;
        outcome
    }
}
