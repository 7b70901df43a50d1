//! Where the snakes are between two turns.

mod glide;
mod spine;

pub use self::{
    glide::Glide,
    spine::{Point, Spine, centre},
};
