//! A match's seats in a line or two, for under the board of a phone.

use yew::prelude::*;

use crate::{
    model::SeatNote,
    page::{
        context::{use_model, use_phrases},
        view::{notes::NoteOfSeat, widgets::Text},
    },
};

/// The strip has a fixed height, so that a note never moves the keys below it.
const LINES: usize = 3;
const NAMES_IN_A_LINE: usize = 3;

#[component]
pub fn Rivals() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let room = model.shown();
    let name = |index| match model.own_snake_index() == Some(index) {
        true => say.you.to_owned(),
        false => say.seat_name(room, index),
    };
    // Every snake is named. The lines that this leaves go to the newest notes.
    let living = Vec::from_iter(room.position.living().map(|(index, _)| index));
    let lines_with = |notes: usize| notes + (living.len() - notes).div_ceil(NAMES_IN_A_LINE);
    let mut noted = living.clone();
    noted.retain(|&index| SeatNote::of(room, index).is_some());
    noted.sort_by_key(|&index| SeatNote::of(room, index).map(|note| note.age));
    while !noted.is_empty() && lines_with(noted.len()) > LINES {
        noted.pop();
    }
    let is_tight = lines_with(noted.len()) + noted.len() > LINES;
    html! {
        <ol class={classes!("rivals", is_tight.then_some("tight"))}>
            for (index, snake) in room.position.living() {
                <li class={classes!(format!("seat-{index}"), noted.contains(&index).then_some("noted"))}>
                    <bdi><Text of={name(index)} /></bdi>
                    <span class="hint" translate="no">{format!("♥ {}", snake.health)}</span>
                    if noted.contains(&index) { <NoteOfSeat snake={index} /> }
                </li>
            }
        </ol>
    }
}
