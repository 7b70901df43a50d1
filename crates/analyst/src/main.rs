//! The wasm program that `frontend/worker.js` runs.

/// See [`snake_analyst::answer`].
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(job: &str) -> String {
    snake_analyst::answer(job)
}

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("This is the page's Web Worker: the relay builds it and serves it.");
}
