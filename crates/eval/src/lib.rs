//! Evaluations of models, and tournaments of models and bots.

mod contest;
pub mod eval;
pub mod tournament;
