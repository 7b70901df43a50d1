//! The programs that play and analyse snake.
//!
//! | Module | Does |
//! |---|---|
//! | [`autopilot`] | Plays a classic game to the end without losing |
//! | [`bots`] | Chooses the moves of the built-in opponents |
//! | [`prover`] | Proves a position or a move of a classic game safe or lost |
//! | `survival` | Proves how long a snake of a match can last |
//! | `search` | Plays the rules on bitboards, for the bots and for `survival` |
//! | [`review`] | Finds the move that lost a finished game or match |
//! | [`retry`] | Sets up a second try at a match |
//! | [`puzzle`] | Generates positions in which exactly one move survives |
//! | [`paths`], [`history`], [`stats`] | Shortest paths, a saved game's turns, and sample means |
//!
//! Every search is limited by a count of [`work`] and not by time, so it gives the same answer on
//! every machine, natively and in the page.
//!
//! ```
//! use snake_shared::engine::{Seed, Size};
//! use snake_solver::autopilot::Autopilot;
//!
//! let seed = Seed::from_bits(7);
//! let mut position = seed.classic(Size::STANDARD);
//! let mut autopilot = Autopilot::default();
//! while position.score() < 100 {
//!     let plan = autopilot.plan(&position);
//!     assert!(plan.safe);
//!     for direction in plan.moves {
//!         seed.play(&mut position, &[direction])?;
//!     }
//! }
//! assert!(!position.is_over());
//! # Ok::<(), snake_shared::engine::MoveError>(())
//! ```

pub mod autopilot;
pub mod bots;
pub mod history;
pub mod paths;
pub mod prover;
pub mod puzzle;
pub mod retry;
pub mod review;
mod search;
pub mod stats;
mod survival;
#[cfg(test)]
mod testing;
pub mod work;
