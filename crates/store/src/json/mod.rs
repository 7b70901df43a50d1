//! The shapes of the JSON that is stored in columns, with conversions to and from the domain types.
//!
//! These types are the stored format, so the domain types are free to change. A field here is never
//! renamed or removed, and one that is added needs a default, because every earlier store must
//! open. Cells and plain enums, such as a direction, are stored as the export format spells them.

mod arena;
mod event;
mod player;
mod position;
mod receipt;
mod session;
mod step;
#[cfg(test)]
mod tests;

pub use self::{
    event::{OutcomeJson, SettingsJson},
    player::{PlaceJson, PlayerJson},
    position::PositionJson,
    receipt::ReceiptJson,
    session::SessionJson,
    step::StepJson,
};

/// Converts each item of a list to or from its stored shape.
pub fn convert_all<A, B: From<A>>(items: impl IntoIterator<Item = A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}
