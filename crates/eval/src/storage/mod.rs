//! The folder that holds a contest's results, and the kinds of file in it.

mod folder;
mod format;
mod journal;
pub mod letters;

pub use self::{
    folder::{ResultsFolder, Snapshot},
    format::Format,
    journal::Journal,
};
