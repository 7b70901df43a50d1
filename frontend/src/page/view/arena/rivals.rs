//! A match's seats in a line or two, for under the board of a phone.

use yew::prelude::*;

use crate::{
    model::SeatNote,
    page::{
        context::{use_model, use_phrases},
        view::{notes::NoteOfSeat, widgets::Text},
    },
};

#[component]
pub fn Rivals() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let room = model.shown();
    let name = |index| match model.own_snake_index() == Some(index) {
        true => say.you.to_owned(),
        false => say.seat_name(room, index),
    };
    html! {
        <ol class="rivals">
            for (index, snake) in room.game.living() {
                <li class={classes!(format!("seat-{index}"), SeatNote::of(room, index).map(|_| "noted"))}>
                    <bdi><Text of={name(index)} /></bdi>
                    <span class="hint" translate="no">{format!("♥ {}", snake.health)}</span>
                    <NoteOfSeat snake={index} />
                </li>
            }
        </ol>
    }
}
