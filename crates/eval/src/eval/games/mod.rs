//! The suites in which whole games are played: `survival` and `classic`.

mod attempt;
mod classic;
mod death;
mod figures;
mod model_game;
mod report;
mod suite;
mod survival;

pub use self::suite::Games;
