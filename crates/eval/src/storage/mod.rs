//! The folder that holds a contest's results, and the kinds of file in it.

mod folder;
pub mod letters;
pub mod spreadsheet;

pub use self::folder::{ResultsFolder, Snapshot};
