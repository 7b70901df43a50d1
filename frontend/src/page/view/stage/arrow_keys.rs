//! The on-screen keys below the board.

use snake_frontend::model::{Action, Key, Phase};
use snake_shared::engine::Direction;
use yew::prelude::*;

use crate::page::{
    context::{use_model, use_phrases},
    view::widgets::{KeyButton, Shape},
};

const KEYS: [Direction; 4] = [Direction::Left, Direction::Up, Direction::Down, Direction::Right];

#[component]
pub fn ArrowKeys() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_in_match = model.is_playing_in_match();
    let can_steer =
        is_in_match || !model.live().has_other_driver() || model.phase() == Phase::Offline;
    html! {
        if is_in_match || model.can_play() {
            <div class="below">
                <div class="pad">
                    for direction in KEYS {
                        <KeyButton icon={Shape::arrow(direction)} label={(say.direction)(direction)}
                            sends={Action::Key(Key::Arrow(direction))} disabled={!can_steer} />
                    }
                </div>
                <p class="hint">{if is_in_match { say.match_keys } else { say.game_keys }}</p>
            </div>
        }
    }
}
