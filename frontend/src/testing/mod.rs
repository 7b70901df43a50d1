//! What the unit tests share.

mod games;
mod page;

pub use self::{games::*, page::*};
