//! The snake-mcp page.

#[cfg(target_arch = "wasm32")]
mod page;

fn main() {
    #[cfg(target_arch = "wasm32")]
    page::start();
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("This is the page, which runs in a browser: the relay builds it and serves it.");
}
