//! A player's note, with what dates it.

use yew::prelude::*;

use crate::{
    app::AppState,
    board::{MoveNote, SeatNote},
    language::Phrases,
    page::widgets::{Hint, Text},
};

/// A note in a classic game, after the turn of its move.
pub fn reasoning(note: Option<MoveNote>, say: &Phrases) -> Html {
    match note {
        Some(MoveNote { turn, text }) => quoted_note(text, Some(turn)),
        None => html! { <Hint text={say.no_note_yet} /> },
    }
}

/// A note as a paragraph of its own, after its `turn` if one is given.
pub fn quoted_note(note: String, turn: Option<u32>) -> Html {
    html! {
        <p class="reasoning">
            if let Some(turn) = turn {
                <span class="turn" translate="no">{turn}</span>
            }
            <bdi class="note"><Text of={note} /></bdi>
        </p>
    }
}

/// A seat's note in the match on the board, after its age unless it is for the latest move.
pub fn note_of_seat(app: &AppState, snake: usize) -> Html {
    let say = app.shell.phrases();
    let room = app.shown().room;
    let Some((note, player)) = SeatNote::of(room, snake).zip(room.player_of(snake)) else {
        return html! {};
    };
    html! {
        <span class="note">
            if note.age > 0 {
                <Text class="age" of={(say.turns_ago)(note.age)} />
            }
            <bdi><Text of={say.note_of(player, note.text).to_owned()} /></bdi>
        </span>
    }
}
