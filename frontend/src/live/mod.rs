//! A game while it is played: following the relay's steps, and making this page's own.

mod game;
mod ghost;
mod local;
mod own_snake;
mod playback;
mod prediction;
mod speed;
mod steering;

pub use self::{
    game::LiveGame,
    ghost::{Achievement, Ghost},
    speed::Speed,
};
pub(crate) use self::{
    local::{LocalGame, running_state},
    own_snake::OwnSnake,
};
