//! The page in a browser: the model's actions come from here, and its effects end here.

mod app;
mod browser;
mod canvas;
mod context;
mod view;
pub mod watch;

pub fn start() {
    // The document holds a placeholder, which Yew clears.
    yew::Renderer::<app::App>::new().render();
}
