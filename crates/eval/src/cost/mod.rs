//! What the models of a run cost, and the budget that limits them.

mod budget;
mod meter;
mod usage;

pub use self::{
    budget::Budget,
    meter::Meter,
    usage::{ModelCosts, Usage, UsageSummary},
};
