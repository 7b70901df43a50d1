//! The note that the wall shows under a board.

use snake_shared::wire::{Game, RoomState};

/// A note that a player sent with a move.
#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub text: &'a str,
    pub turn: u32,
    /// The author's snake, in a match.
    pub snake: Option<usize>,
}

impl<'a> Note<'a> {
    /// The latest note of any player in the room.
    pub fn latest_in(state: &'a RoomState) -> Option<Self> {
        match &state.game {
            Game::Classic(classic) => classic.recent.iter().rev().find_map(|step| {
                Some(Self { text: step.note.as_ref()?, turn: step.turn, snake: None })
            }),
            Game::Match(arena) => {
                let notes = arena.seats.iter().enumerate().filter_map(|(snake, seat)| {
                    Some(Self {
                        text: seat.note.as_ref()?,
                        turn: seat.note_turn?,
                        snake: Some(snake),
                    })
                });
                notes.max_by_key(|note| note.turn)
            }
        }
    }
}
