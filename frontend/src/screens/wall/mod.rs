//! The wall: every live room, a page at a time.

mod boards;
mod grid;
#[cfg(target_arch = "wasm32")]
pub(super) mod join_link;
#[cfg(target_arch = "wasm32")]
mod tile;
#[cfg(target_arch = "wasm32")]
pub(super) mod view;

pub use self::{boards::Boards, grid::Grid};
