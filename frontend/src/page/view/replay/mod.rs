//! The controls and facts of an open replay.

mod bar;
mod cards;
mod review;
mod strip;

pub use self::{bar::ReplayBar, cards::ReplayCards};
