//! Everything that the page knows and decides, with no browser in it.
//!
//! The binary turns browser events into [`model::Action`]s, draws the [`model::Model`] and
//! carries out its [`model::Effect`]s. Times are milliseconds on the page's monotonic clock.

pub mod language;
pub mod live;
pub mod model;
pub mod motion;

#[cfg(test)]
mod testing;
