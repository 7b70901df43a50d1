//! Files, paths, terminal text, the wall clock and randomness.

pub mod clock;
pub mod columns;
pub mod encoding;
pub mod exit_code;
pub mod files;
pub mod path;
pub mod placeholder;
pub mod random;
pub mod settings_file;
pub mod terminal;
