//! The page that only watches: the wall, TV and embeds.
//!
//! It is a program of its own, so that it has no code that could drive, and players never load it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    snake_frontend::page::watch::start();
}
