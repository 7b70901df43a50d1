//! What a run learns besides its games, for the results.

use parking_lot::Mutex;

use super::{faults::Faults, identity::Identities, spending::Spending};

pub struct Records {
    pub spending: Spending,
    pub identities: Identities,
    pub faults: Mutex<Faults>,
}
