//! The latest moves of the game on the board, with their notes.

use yew::prelude::*;

use crate::{
    model::turn_of_move,
    page::{
        context::{use_model, use_phrases},
        view::widgets::{Empty, Icon, Shape, Text},
    },
};

#[component]
pub fn MovesPanel() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let moves = model.shown().recent();
    if moves.is_empty() {
        return html! { <Empty icon={Shape::SPARK} text={say.no_moves_yet} /> };
    }
    html! {
        <ol class="moves">
            for recent in moves.iter().rev() {
                // Keyed, so that a step adds one row and does not rewrite them all.
                <li key={recent.turn}>
                    <span class="turn" translate="no">{turn_of_move(recent)}</span>
                    <Icon shape={Shape::arrow(recent.direction)} />
                    if let Some(note) = &recent.note {
                        <bdi class="note"><Text of={note.clone()} /></bdi>
                    } else {
                        <Text class="hint" of={(say.direction)(recent.direction)} />
                    }
                </li>
            }
        </ol>
    }
}
