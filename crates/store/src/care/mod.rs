//! Looking after a store from another process than its relay's: what `snake-mcp games` does.

mod backup;
mod prune;
mod removal;
mod session;
mod staging;

pub use self::{
    backup::{CheckedBackup, is_part_of_store},
    prune::{PrunePlan, PruneRule},
    removal::Unranking,
    session::{Access, Caretaker},
    staging::Staging,
};
