//! What the results of every contest hold beside its games.

use parking_lot::Mutex;
use snake_models::SpendingLog;

use super::Faults;
use crate::models::Identities;

/// These cover every model in the results, whether or not it plays in this run.
pub struct Bookkeeping {
    pub spending: SpendingLog,
    pub identities: Identities,
    pub faults: Mutex<Faults>,
}
