//! What the page that only watches knows and decides.

mod feed;
mod tv;
mod wall;

pub use self::{
    feed::{Feed, Source},
    tv::Tv,
    wall::Wall,
};
