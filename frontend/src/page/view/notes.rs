//! A player's note, with what dates it.

use yew::prelude::*;

use super::widgets::{Hint, Text};
use crate::{
    model::SeatNote,
    page::context::{use_model, use_phrases},
};

/// The note for the classic game on the board, after the turn of its move.
#[component]
pub fn MoveNote() -> Html {
    let model = use_model();
    let say = use_phrases();
    let model = model.read();
    html! {
        if let Some((turn, note)) = model.note_beside_board() {
            <p class="reasoning">
                <span class="turn" translate="no">{turn}</span>
                <bdi class="note"><Text of={note.to_owned()} /></bdi>
            </p>
        } else {
            <Hint text={say.no_note_yet} />
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct NoteOfSeatProps {
    pub snake: usize,
}

/// A seat's note in the match on the board, after its age unless it is for the latest move.
#[component]
pub fn NoteOfSeat(&NoteOfSeatProps { snake }: &NoteOfSeatProps) -> Html {
    let model = use_model();
    let say = use_phrases();
    let model = model.read();
    let room = model.shown();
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
