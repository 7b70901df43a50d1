//! What play needs right below the board. On a phone that is all that is in view.

use crate::model::{Action, Key, Model, Phase};
use snake_shared::{engine::Direction, wire::PlayerKind};
use yew::prelude::*;

use super::{caption::Caption, overlay::Overlay};
use crate::page::{
    context::{use_model, use_phrases},
    view::{
        arena::Rivals,
        controls::PauseButton,
        driver::Driver,
        notes::MoveNote,
        widgets::{Hint, IconButton, KeyButton, Shape},
    },
};

const KEYS: [Direction; 4] = [Direction::Left, Direction::Up, Direction::Down, Direction::Right];

/// Whether the result's card goes here, since on a small board it would hide how the game ended.
pub fn holds_the_result(model: &Model) -> bool {
    model.is_compact && model.phase() == Phase::Over
}

#[component]
pub fn BelowBoard() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_in_match = model.own_snake_index().is_some() && model.is_playing_in_match();
    let has_no_use_for_keys =
        model.is_compact && model.is_online() && model.live().has_other_driver();
    html! {
        <div class="below">
            if holds_the_result(&model) {
                <Overlay caption={Caption::of(&model, say)} />
            } else {
                if model.is_compact && !model.shown().is_match() {
                    <div class="strip">
                        <Driver />
                        if model.can_play() { <PauseButton /> }
                    </div>
                } else if model.is_compact && model.phase() != Phase::Lobby {
                    <Rivals />
                }
                if has_reasoning(&model) {
                    <MoveNote />
                } else if is_in_match || model.can_play() && !has_no_use_for_keys {
                    <ArrowKeys enabled={if model.can_steer() { KEYS.to_vec() } else { Vec::new() }} />
                    <Hint text={if is_in_match { say.match_keys } else { say.game_keys }} />
                }
            }
        </div>
    }
}

/// Whether an AI has the snake, and a move has had a note.
fn has_reasoning(model: &Model) -> bool {
    let driver = model.live().confirmed.control().driver.as_ref();
    let is_ais = model.is_online() && driver.is_some_and(|it| it.kind == PlayerKind::Client);
    is_ais && model.shown().recent().iter().any(|recent| recent.note.is_some())
}

#[derive(PartialEq, Properties)]
pub struct ArrowKeysProps {
    pub enabled: Vec<Direction>,
    /// Makes the keys act on a click, so that a drag which starts on one scrolls the page.
    /// Otherwise they act as they go down, which steering needs.
    #[prop_or_default]
    pub waits_for_click: bool,
}

#[component]
pub fn ArrowKeys(ArrowKeysProps { enabled, waits_for_click }: &ArrowKeysProps) -> Html {
    let say = use_phrases();
    let key = |direction| {
        let icon = Shape::arrow(direction);
        let label = (say.direction)(direction);
        let sends = Action::Key(Key::Arrow(direction));
        let disabled = !enabled.contains(&direction);
        if *waits_for_click {
            html! { <IconButton {icon} {label} {sends} {disabled} /> }
        } else {
            html! { <KeyButton {icon} {label} {sends} {disabled} /> }
        }
    };
    html! { <div class="pad">{for KEYS.map(key)}</div> }
}
