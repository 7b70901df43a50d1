//! What the models cost: prices, token counts, and the budget that limits them.

mod budget;
mod ledger;
mod meter;
mod price;
mod spending_log;
mod usage;

pub use self::{
    budget::Budget,
    ledger::Spending,
    meter::Meter,
    price::{Price, format_money},
    spending_log::SpendingLog,
    usage::{ModelCosts, Usage, UsageSummary},
};
