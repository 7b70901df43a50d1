//! Pictures of the board. There is one drawing, a list of shapes, and each format only writes it.

mod animation;
mod board;
mod colour;
mod digits;
mod palette;
mod raster;
mod shape;
mod still;
mod svg;
pub mod text;

pub use self::{
    animation::gif,
    colour::{Theme, head_colour},
    still::{PREVIEW_SIZE, labelled_png, legend, preview_png},
    svg::svg,
};
