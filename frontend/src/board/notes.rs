//! Which of the players' notes the page shows, and the turn under which it lists a move.

use snake_shared::wire::{RecentMove, RoomState, UNREACHABLE_BOT_NOTE};

/// A note in a match disappears at this age, in turns, as a move does from the Moves list.
const NOTE_LIFETIME: u32 = 12;

/// The number that the page gives a move: the turn on which it was chosen, as a review counts.
///
/// [`RecentMove::turn`] is one more, since it is the turn that the move led to.
pub fn turn_of_move(recent: &RecentMove) -> u32 {
    recent.turn.saturating_sub(1)
}

/// The note that came with a move of a classic game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveNote {
    /// The turn on which the move was chosen.
    pub turn: u32,
    pub text: String,
}

impl MoveNote {
    pub fn latest(room: &RoomState) -> Option<Self> {
        let mut moves = room.recent().iter().rev();
        moves.find_map(|recent| {
            Some(Self { turn: turn_of_move(recent), text: recent.note.clone()? })
        })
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
    /// Returns `None` once the note is too old to explain the position, unless it was for a fatal
    /// move.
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
