//! A player's note, with what dates it.

use yew::prelude::*;

use crate::{
    board::{MoveNote, SeatNote},
    page::{
        context::{use_app, use_phrases},
        widgets::{Hint, Text},
    },
};

#[derive(PartialEq, Properties)]
pub struct ReasoningProps {
    pub note: Option<MoveNote>,
}

/// A note in a classic game, after the turn of its move.
#[component]
pub fn Reasoning(ReasoningProps { note }: &ReasoningProps) -> Html {
    let say = use_phrases();
    html! {
        if let Some(MoveNote { turn, text }) = note {
            <p class="reasoning">
                <span class="turn" translate="no">{*turn}</span>
                <bdi class="note"><Text of={text.clone()} /></bdi>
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
    let app = use_app();
    let app = app.read();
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
