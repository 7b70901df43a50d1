//! The rules of snake, and the messages and files that describe a game.
//!
//! The relay and every page run this same code, so it does no I/O and reads no clock.
//!
//! | Module | Holds |
//! |---|---|
//! | [`engine`] | Positions, boards, rulesets and seeds |
//! | [`wire`] | The socket's messages, and the bodies of the HTTP routes |
//! | [`record`] | The format of an exported game |
//! | [`battlesnake`] | Battlesnake's requests and logs |
//! | [`ids`], [`names`] | Identifiers and keys, and the names that users choose |
//! | [`connect`] | The settings that connect each AI application to the relay |
//!
//! The owner of a game plays each turn with its seed. A viewer replays the turn without it:
//!
//! ```
//! use snake_shared::{
//!     engine::{Direction, Seed, Size},
//!     wire::Step,
//! };
//!
//! let seed = Seed::from_bits(7);
//! let mut on_relay = seed.classic(Size::STANDARD);
//! let mut on_page = on_relay.clone();
//!
//! let mut step = Step { moves: vec![Direction::Up], ..Step::default() };
//! step.play(seed, &mut on_relay)?;
//! step.apply(&mut on_page)?;
//!
//! assert_eq!(on_page, on_relay);
//! assert_eq!(on_page.turn, 1);
//! # Ok::<(), snake_shared::engine::MoveError>(())
//! ```

pub mod battlesnake;
mod bounded_list;
pub mod connect;
pub mod engine;
pub mod ids;
pub mod loose_list;
pub mod names;
pub mod record;
pub mod text;
pub mod wire;
