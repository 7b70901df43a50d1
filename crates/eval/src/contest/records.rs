//! The parts of the results that both kinds of contest keep beside their games.

use parking_lot::Mutex;

use super::{entrant::Setup, faults::Faults, identity::Identities, spending::Spending};

pub struct Records {
    pub spending: Spending,
    pub identities: Identities,
    pub faults: Mutex<Faults>,
}

impl Records {
    /// `models` are all those in the results, whether or not they play in this run.
    pub fn new(models: &[Setup], spending: Spending, faults: Faults) -> Self {
        Self { spending, identities: Identities::of(models), faults: faults.into() }
    }
}
