//! The components that show a game, which several screens share.

mod arrow_keys;
mod driver;
mod figures;
mod moves;
mod notes;
mod overlay;
mod rivals;
mod seats;
pub mod spectator;
mod stage;

pub use self::{
    arrow_keys::{ARROW_KEYS, arrow_keys},
    driver::{describe_driver, driver_row},
    figures::{figure, game_figures},
    moves::moves_list,
    notes::{quoted_note, reasoning},
    overlay::Overlay,
    rivals::rivals,
    seats::seat_row,
    stage::Stage,
};
