//! The controls and facts of an open replay.

mod bar;
mod cards;

pub use self::{bar::ReplayBar, cards::ReplayCards};
