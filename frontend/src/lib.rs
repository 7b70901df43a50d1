//! The page. All that it knows and decides has no browser in it.
//!
//! `page` turns browser events into [`model::Action`]s, draws the [`model::Model`] and
//! carries out its [`model::Effect`]s. Times are milliseconds on the page's monotonic clock.

pub mod language;
pub mod live;
pub mod model;
pub mod motion;
#[cfg(target_arch = "wasm32")]
pub mod page;
pub mod watch;

#[cfg(test)]
mod testing;
