//! Which of the players' notes the page shows, and the turn under which it lists a move.

use snake_shared::wire::{RecentMove, RoomState, UNREACHABLE_BOT_NOTE};

use super::Model;

/// A note in a match disappears at this age, in turns, as a move does from the Moves list.
const NOTE_LIFETIME: u32 = 12;

/// The number that the page gives a move: the turn on which it was chosen, as a review counts.
///
/// [`RecentMove::turn`] is one more, since it is the turn that the move led to.
pub fn turn_of_move(recent: &RecentMove) -> u32 {
    recent.turn.saturating_sub(1)
}

impl Model {
    /// The note to show beside a classic game's board, and the turn of its move.
    ///
    /// That is the latest note, unless the board marks a mistake that has a note of its own.
    pub fn note_beside_board(&self) -> Option<(u32, &str)> {
        let room = self.shown();
        if self.marks().mistake.is_some()
            && let Some(review) = self.review()
            && review.note_turn == Some(room.position.turn)
        {
            return Some((room.position.turn, review.note.as_deref()?));
        }
        let mut moves = room.recent().iter().rev();
        moves.find_map(|recent| Some((turn_of_move(recent), recent.note.as_deref()?)))
    }
}

/// The latest note of one seat in a match.
#[derive(Debug, PartialEq, Eq)]
pub struct SeatNote<'a> {
    pub text: &'a str,
    /// How many turns have been played since the move that carried it.
    pub age: u32,
}

impl<'a> SeatNote<'a> {
    /// `None` once the note is too old to explain the position, unless it was for a fatal move.
    pub fn of(room: &'a RoomState, snake: usize) -> Option<Self> {
        let seat = room.seats().get(snake)?;
        let text = seat.note.as_deref()?;
        // The relay writes this note once, and it stays true for the whole match.
        if text == UNREACHABLE_BOT_NOTE {
            return Some(Self { text, age: 0 });
        }
        let turn = seat.note_turn?;
        let age = room.position.turn.saturating_sub(turn);
        let was_fatal =
            room.position.snakes.get(snake)?.death.is_some_and(|death| death.turn == turn);
        (age < NOTE_LIFETIME || was_fatal).then_some(Self { text, age })
    }
}
