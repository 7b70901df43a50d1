//! The snake-mcp page.

fn main() {
    #[cfg(target_arch = "wasm32")]
    snake_frontend::page::start();
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("This is the page, which runs in a browser: the relay builds it and serves it.");
}
