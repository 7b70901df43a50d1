//! TV: one game after another, large, with its players' reasons.

mod director;
mod patience;
#[cfg(target_arch = "wasm32")]
pub(super) mod view;

pub use self::director::{Director, Progress};
