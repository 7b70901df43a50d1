//! The operator's commands, `games`, `players` and `events`, which run in a process of their own
//! whether or not a relay has the store open.

mod backup;
mod connection;
mod prune;
mod removal;
mod staging;

pub use self::{
    backup::{CheckedBackup, is_part_of_store},
    connection::{Access, StoreAdmin},
    prune::{PrunePlan, PruneRule},
    removal::{UnrankOutcome, UnrankedCounts},
    staging::Staging,
};
