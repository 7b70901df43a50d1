//! The snake-mcp page: a Yew application whose state and decisions are plain Rust.
//!
//! [`app::AppState`] takes an [`app::Action`] and queues [`shell::Effect`]s for the browser to
//! carry out. It holds the [`shell::Shell`] that all screens share, and the state of the
//! [`screens`] that have a board. Only `page` and each screen's view use the browser, and they
//! compile for wasm alone, so everything else is tested natively.
//!
//! All times are milliseconds on the page's monotonic clock.
//!
//! ```
//! use snake_frontend::{
//!     app::{Action, AppState, Startup},
//!     route::Route,
//!     shell::{ActionTime, Effect},
//! };
//!
//! let mut app = AppState::new(Startup::default());
//! app.update(Action::Loaded(Route::parse("?view=puzzles&puzzle=3")), ActionTime::default());
//! assert_eq!(app.puzzle().unwrap().number(), 3);
//! assert!(matches!(app.take_effects()[..], [Effect::OpenSocket, Effect::Compute(..)]));
//! ```

pub mod app;
pub mod bests;
pub mod board;
pub mod connection;
mod json;
pub mod language;
pub mod live;
pub mod motion;
#[cfg(target_arch = "wasm32")]
pub mod page;
pub mod route;
pub mod screens;
pub mod shell;

#[cfg(test)]
mod testing;
