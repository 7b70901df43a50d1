//! What the page that only watches knows and decides.

mod feed;
mod grid;
mod options;
mod patience;
mod standings;
mod tv;
mod wall;

pub use self::{
    feed::{Feed, Source},
    grid::Grid,
    options::ScreenOptions,
    standings::{figure, seats_to_name},
    tv::{Progress, Tv},
    wall::Wall,
};
