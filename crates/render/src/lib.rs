//! Pictures of the board.
//!
//! A [`Scene`] is a position and the options for drawing it. It makes every decision about how the
//! board looks, and gives the result as a list of [`Shape`]s. A backend only writes those shapes:
//!
//! | Backend | Shown in |
//! |---|---|
//! | A canvas, in the `snake-frontend` crate | The page, the wall and the TV |
//! | [`svg()`] | The board inside a chat |
//! | `labelled_png` and `preview_png`, with the `raster` feature | Tool results and link previews |
//! | `gif`, with the `raster` feature | Downloads of a replay |
//! | [`Flipbook`] | The reports of `eval` and `tournament` |
//!
//! To draw a new kind of cell in all of them, add it to `scene/cells.rs`. The board as text, which
//! models read, is in [`text`].
//!
//! ```
//! use snake_render::{Detail, Glide, Point, Scene, Shape};
//! use snake_shared::engine::{Direction, Position, Size};
//!
//! let before = Position::classic(Size::STANDARD);
//! let mut position = before.clone();
//! position.step(&[Direction::Right])?;
//!
//! // Halfway through the step, the head is on the line between columns 5 and 6.
//! let glide = Some(Glide { before: &before, progress: 0.5 });
//! let shapes = Scene { glide, ..Scene::new(&position, Detail::Full) }.shapes();
//! let head = shapes.iter().find_map(|shape| match shape {
//!     Shape::Group { name: "head", origin, .. } => Some(*origin),
//!     _ => None,
//! });
//! assert_eq!(head, Some(Point::new(6.0, 5.5)));
//! # Ok::<(), snake_shared::engine::MoveError>(())
//! ```

mod colour;
mod flipbook;
#[cfg(feature = "raster")]
mod raster;
mod scene;
mod shape;
mod svg;
pub mod text;

#[cfg(feature = "raster")]
pub use self::raster::{PREVIEW_SIZE, gif, labelled_png, legend, preview_png};
pub use self::{
    colour::{Colour, Theme, head_colour},
    flipbook::{Flipbook, Timeline},
    scene::{Burst, Detail, Glide, Marks, Scene},
    shape::{Point, Shape},
    svg::svg,
};
