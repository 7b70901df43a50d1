//! The hooks through which a caller limits and records what its requests cost.
//!
//! They see every attempt, including retries and those that fail, since a provider may bill any.

use crate::Tokens;

/// The most tokens that one attempt could use.
pub struct Demand {
    /// An upper bound on the input tokens.
    pub input: u64,
    pub output: OutputDemand,
    /// Whether an earlier attempt for the same reply has failed.
    pub is_retry: bool,
}

/// The limit on the output tokens of one attempt.
#[derive(Clone, Copy)]
pub enum OutputDemand {
    /// The user has set this limit.
    Fixed(u32),
    /// The meter may choose a limit in this range. `most` is the provider's maximum, if known.
    Open { least: u32, most: Option<u32> },
}

/// Decides whether and when each attempt may be sent.
///
/// The trait has no `Send` bound. A request's future is `Send` whenever its meter is thread-safe,
/// so a multi-threaded runtime can spawn it, and a single-threaded caller may meter with `Cell`s.
pub trait Meter {
    type Permit: Permit;

    /// Waits until an attempt may be sent.
    ///
    /// # Errors
    ///
    /// Fails if the attempt must not be sent at all, which ends the request.
    fn admit(&self, demand: Demand) -> impl Future<Output = anyhow::Result<Self::Permit>>;
}

/// Permission to send one attempt. If it is dropped before [`Self::settle`] is called, the provider
/// may bill more tokens than it has reported.
pub trait Permit {
    /// The limit that the meter has chosen for an [`OutputDemand::Open`], if it needs one.
    fn output_limit(&self) -> Option<u32>;

    /// Records the provider's count so far, which replaces any earlier one.
    fn count(&mut self, tokens: Tokens);

    /// Records that the count is final.
    fn settle(&mut self);
}

/// A meter that admits every attempt and records nothing.
pub struct Unmetered;

impl Meter for Unmetered {
    type Permit = Self;

    async fn admit(&self, _: Demand) -> anyhow::Result<Self> {
        Ok(Self)
    }
}

impl Permit for Unmetered {
    fn output_limit(&self) -> Option<u32> {
        None
    }

    fn count(&mut self, _: Tokens) {}

    fn settle(&mut self) {}
}
