//! Battlesnake's formats: the body of a request to a bot, and the log of `battlesnake play`.
//!
//! Battlesnake's origin is the bottom left corner, and the engine's is the top left. Only cells are
//! converted, since `up` is up on the screen in both.
//!
//! ```
//! use snake_shared::{
//!     battlesnake::Request,
//!     engine::{Ruleset, Seed, Size},
//!     wire::RoomState,
//! };
//!
//! let position = Ruleset::ROYALE.start(Seed::from_bits(7), Size::ARENA, 2)?;
//! let state = RoomState { position, ..RoomState::empty("main") };
//! let body = serde_json::to_value(Request::new(&state, 1))?;
//!
//! assert_eq!(body["game"]["ruleset"]["name"], "royale");
//! assert_eq!(body["you"], body["board"]["snakes"][1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod export;
mod format;
mod inference;
mod log;
mod request;

pub(crate) use self::log::{is_log, read_log};
pub use self::{
    export::RequestError,
    format::{Customizations, Request},
    log::{LogError, LogHeader},
    request::default_move,
};
