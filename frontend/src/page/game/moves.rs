//! The latest moves of the game on the board, with their notes.

use yew::prelude::*;

use crate::{
    app::AppState,
    board::turn_of_move,
    page::widgets::{Icon, Shape, Text, empty},
};

pub fn moves_list(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let moves = app.shown().room.recent();
    if moves.is_empty() {
        return empty(Shape::SPARK, say.no_moves_yet);
    }
    html! {
        <ol class="moves">
            for recent in moves.iter().rev() {
                // With a key, a step adds one row and does not rewrite them all.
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
