//! The timing of the board's animations. What they look like is decided in `snake_render`.

mod bursts;
mod glide;

pub use self::{bursts::Bursts, glide::GlideTimer};
