//! The page's files, which this crate's build script compiles from `frontend` and compresses.
//!
//! This is a crate of its own so that Cargo builds the page beside the other crates, and not after
//! them.
//!
//! ```
//! let page = snake_page::file(snake_page::IDENTITY, "index.html").expect("every build has one");
//! assert!(page.data.starts_with(b"<!doctype html>"));
//! assert!(snake_page::file("br", "index.html").is_some());
//! ```

use rust_embed::{Embed, EmbeddedFile};

/// The HTTP content coding of a file that is not compressed.
pub const IDENTITY: &str = "identity";
/// The other content codings that every file has, smallest first.
pub const COMPRESSED_CODINGS: [&str; 2] = ["br", "gzip"];

/// The files, in a folder for each content coding.
#[derive(Embed)]
#[folder = "$OUT_DIR/page"]
struct Assets;

pub fn file(coding: &str, name: &str) -> Option<EmbeddedFile> {
    Assets::get(&format!("{coding}/{name}"))
}

pub fn file_names() -> impl Iterator<Item = String> {
    Assets::iter().filter_map(|path| Some(path.strip_prefix(IDENTITY)?.get(1..)?.to_owned()))
}
