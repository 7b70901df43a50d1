//! A match's seats in a line or two, for under the board of a phone.

use yew::prelude::*;

use crate::page::{
    context::{use_model, use_phrases},
    view::widgets::Text,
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
    let note = |index: usize| {
        Some(say.note_of(room.player_of(index)?, room.seats()[index].note.as_ref()?).to_owned())
    };
    html! {
        <ol class="rivals">
            for (index, snake) in room.game.living() {
                <li class={format!("seat-{index}")}>
                    <bdi><Text of={name(index)} /></bdi>
                    <span class="hint" translate="no">{format!("♥ {}", snake.health)}</span>
                    if let Some(note) = note(index) {
                        <bdi class="note"><Text of={note} /></bdi>
                    }
                </li>
            }
        </ol>
    }
}
