//! The rules of events: who may enter a race or a league, who meets whom, and the standings.
//!
//! This crate is pure. An [`Event`] is a value that the store loads, and everything else is derived
//! from it, so a relay that restarts in mid-round has nothing to recover.
//!
//! ```
//! use snake_events::Event;
//! use snake_game::Accounts;
//! use snake_shared::{engine::Seed, wire::{EventStatus, NewEvent}};
//!
//! let request = NewEvent {
//!     name: "Class 7B".to_owned(),
//!     bots: vec!["greedy".to_owned()],
//!     closes_in_s: Some(60),
//!     ..NewEvent::default()
//! };
//! let race = Event::new(&request, Seed::from_bits(7), 0)?;
//! assert_eq!(race.name.as_str(), "class-7b");
//!
//! let open = race.table(&Accounts::default(), 59_000).report;
//! assert_eq!((open.standings[0].name.as_str(), open.seed), ("greedy", None));
//!
//! let closed = race.table(&Accounts::default(), 60_000).report;
//! assert_eq!((closed.status, closed.seed), (EventStatus::Closed, Some(Seed::from_bits(7))));
//! # Ok::<(), snake_game::refusal::Refusal>(())
//! ```

pub mod daily;
mod event;
mod league;
mod race;
mod settings;
mod table;

pub use self::{
    event::{Event, Format},
    league::{Duel, Entry, League, LeagueSettings, NextStep, Outcome, Pairing},
    race::{Attempt, Race},
    settings::event_name,
    table::Table,
};
