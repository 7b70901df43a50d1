//! The screens that list what the relay has saved.

mod parts;
mod rankings;
mod saved_games;

pub use self::{
    rankings::Rankings,
    saved_games::{ReplayPlaceholder, SavedGames},
};
