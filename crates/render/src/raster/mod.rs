//! The PNG and GIF backends.

mod digits;
mod gif;
mod palette;
mod picture;
mod png;

pub use self::{
    gif::gif,
    png::{PREVIEW_SIZE, labelled_png, legend, preview_png},
};
