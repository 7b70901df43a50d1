//! The rules, as pure functions.
//!
//! A [`Position`] lies on a [`Board`], which answers every question of geometry, and advances by
//! the stages of its [`Ruleset`]. Advancing needs no randomness, so a viewer can replay each turn
//! without learning the future. Only the owner of a game has its [`Seed`], which places the food,
//! the walls and the hazards.

mod board;
mod cell;
mod ending;
mod food;
mod hazards;
mod layer;
mod layout;
mod modes;
mod position;
mod position_json;
mod rng;
mod ruleset;
mod seed;
mod size;
mod snake;
mod stages;
mod walls;

pub use self::{
    board::{Board, Topology},
    cell::{Cell, Direction},
    ending::{Cause, Death, EndReason},
    position::{MoveError, Position},
    rng::Rng,
    ruleset::{GameKind, Ruleset, UnknownMode},
    seed::Seed,
    size::{Size, SizeError},
    snake::Snake,
};
pub(crate) use self::{food::FoodRule, hazards::HazardRule};

/// The points for one food.
pub const FOOD_SCORE: u32 = 10;
/// A snake's health at the start and after eating.
pub const FULL_HEALTH: u8 = 100;
/// The health that a hazard takes in a turn.
pub const HAZARD_DAMAGE: i16 = 14;
/// The most snakes that a match can have.
pub const MAX_SEATS: usize = 8;
/// The smallest side of a match's board.
pub const ARENA_MIN_SIDE: u8 = 7;
/// The turn on which a match that nobody has won goes to the longest snake.
pub const ARENA_MAX_TURNS: u32 = 1000;
