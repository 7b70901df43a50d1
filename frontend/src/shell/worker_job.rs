//! A result that the page's Web Worker is asked for.

use serde::de::DeserializeOwned;
use snake_analyst::Job;

use super::{Effect, Shell};
use crate::connection::Retry;

/// Identifies one request to the worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(u64);

/// The progress of one job. If the worker fails, as when it cannot be downloaded, the job is sent
/// again after a while.
#[derive(Debug, Default)]
pub struct WorkerJob {
    /// The latest request, unless none has been made.
    id: Option<JobId>,
    retry: Retry,
    has_failed: bool,
}

impl WorkerJob {
    /// Whether the latest attempt failed.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Whether the job must be sent now: it has not been yet, or it is time to try again.
    pub(crate) fn is_due(&mut self, now: f64) -> bool {
        self.id.is_none() || self.retry.take_if_due(now)
    }

    pub(crate) fn send(&mut self, job: &Job<'_>, shell: &mut Shell) {
        let id = JobId(shell.random());
        self.id = Some(id);
        shell.perform(Effect::Compute(id, job.to_json()));
    }

    /// Returns the result, if `answer` is for this job and has one.
    pub(crate) fn receive<T: DeserializeOwned>(
        &mut self,
        id: JobId,
        answer: &str,
        now: f64,
    ) -> Option<T> {
        if self.id != Some(id) {
            return None;
        }
        let result = serde_json::from_str(answer).ok();
        self.has_failed = result.is_none();
        if self.has_failed {
            self.retry.schedule(now);
        }
        result
    }
}
