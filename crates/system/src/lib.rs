//! What the native crates need from the operating system: files, paths, text encodings, terminal
//! output, CSV, exit codes, the wall clock and randomness.
//!
//! ```
//! use snake_system::{files, settings_file};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("settings.json");
//! files::write_atomically(&path, b"{ \"port\": 8080, /* as people write it */ }")?;
//!
//! let settings = settings_file::parse(&settings_file::read_text(&path)?)?;
//! assert_eq!(settings["port"], 8080);
//! # anyhow::Ok(())
//! ```

pub mod clock;
pub mod columns;
pub mod encoding;
pub mod exit_code;
pub mod files;
pub mod format;
pub mod journal;
pub mod path;
pub mod placeholder;
pub mod progress;
pub mod random;
pub mod settings_file;
pub mod spreadsheet;
pub mod terminal;
