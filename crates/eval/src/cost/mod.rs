//! What the models of a run will cost and have cost, and the budget that limits them.

mod budget;
mod forecast;
mod meter;
mod pacer;
mod usage;

pub use self::{
    budget::Budget,
    forecast::{Forecast, describe_forecasts},
    meter::Meter,
    pacer::Pacer,
    usage::{ModelCosts, Usage, UsageSummary},
};
