//! Who may send each command, what it does to a room's game, and who gets the credit.
//!
//! This crate is pure: it never waits, and it has no I/O, clock or randomness of its own. It gets
//! the time, ids and seeds from an [`Environment`].
//!
//! A [`RoomGame`] is never changed in place by a command. The command is applied to a [`Draft`],
//! which is a copy. The room saves the draft, adopts it, and then broadcasts its messages:
//!
//! ```
//! use std::sync::Arc;
//!
//! use snake_game::{Accounts, Command, CommandOutcome, Draft, Environment, RoomGame, Sender};
//! use snake_shared::{engine::{Direction, Seed}, ids::GameId};
//!
//! struct Fixed;
//!
//! impl Environment for Fixed {
//!     fn now_ms(&self) -> i64 { 0 }
//!     fn new_game_id(&self) -> GameId { "g1".into() }
//!     fn new_secret(&self) -> String { "secret".into() }
//!     fn new_seed(&self) -> Seed { Seed::from_bits(7) }
//!     fn bot_names(&self) -> &[String] { &[] }
//!     fn is_built_in_bot(&self, _name: &str) -> bool { false }
//!     fn accounts(&self) -> Arc<Accounts> { Arc::default() }
//! }
//!
//! let room = RoomGame::empty("main");
//! let mut draft = Draft::of(&room, &Fixed);
//! let path = Command::Path { directions: vec![Direction::Up], note: None, expect_turn: None };
//! let outcome = draft.apply(&Sender::Observer, None, path)?;
//!
//! assert!(matches!(outcome, CommandOutcome::PathPlayed { steps_taken: 1, .. }));
//! assert_eq!(draft.game.position().turn, 1);
//! assert_eq!(room.position().turn, 0);
//! # Ok::<(), snake_game::refusal::Refusal>(())
//! ```

mod accounts;
mod arena;
mod classic;
mod command;
mod dispatch;
mod draft;
mod editor;
mod entrant;
mod environment;
mod outcome;
pub mod permission;
pub mod ranking;
pub mod refusal;
mod renaming;
mod room_game;
pub mod secret;
mod sender;
pub mod snapshot;

pub use self::{
    accounts::{Accounts, KeyHash},
    arena::{BotReport, DuelResult, DuelSetup, DuelTerms, PendingMove, TURN_TIMEOUTS_S},
    classic::{CLIENT_IDLE_TIMEOUT, DEFAULT_TICK_MS, MAX_TICK_MS, PuzzleAttempt},
    command::{Command, Guest, MatchSetup, Opening, RaceAttempt},
    draft::{Changes, Draft},
    entrant::{Entrant, EntrantId},
    environment::Environment,
    outcome::{CommandOutcome, StoppedGame},
    room_game::RoomGame,
    sender::{Fingerprint, Identity, Sender},
};
