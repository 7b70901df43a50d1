//! The rules, as pure functions.
//!
//! A [`Position`] lies on a [`Board`], which answers every question of geometry, and advances by
//! the stages of its [`Ruleset`]. Advancing needs no randomness, so a viewer can replay each turn
//! without learning the future. Only the owner of a game has its [`Seed`], which places the food.

mod board;
mod cell;
mod ending;
mod food;
mod layout;
mod position;
mod rng;
mod ruleset;
mod seed;
mod size;
mod snake;
mod stages;

pub use self::{
    board::{Board, Topology},
    cell::{Cell, Direction},
    ending::{Cause, Death, EndReason},
    position::{MoveError, Position},
    rng::Rng,
    ruleset::{GameKind, Ruleset},
    seed::Seed,
    size::{Size, SizeError},
    snake::Snake,
};

/// The points for one food.
pub const FOOD_SCORE: u32 = 10;
/// A snake's health at the start and after eating.
pub const FULL_HEALTH: u8 = 100;
/// How many snakes a match can have.
pub const ARENA_SEATS: std::ops::RangeInclusive<usize> = 2..=8;
/// The smallest side of a match's board.
pub const ARENA_MIN_SIDE: u8 = 7;
/// The turn on which a match that nobody has won goes to the longest snake.
pub const ARENA_MAX_TURNS: u32 = 1000;
