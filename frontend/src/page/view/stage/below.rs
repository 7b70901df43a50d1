//! What play needs right below the board. On a phone that is all that is in view.

use crate::model::{Action, Key, Model, Phase};
use snake_shared::{
    engine::Direction,
    wire::{PlayerKind, RecentMove},
};
use yew::prelude::*;

use super::{caption::Caption, overlay::Overlay};
use crate::page::{
    context::{use_model, use_phrases},
    view::{
        arena::Rivals,
        controls::PauseButton,
        driver::Driver,
        widgets::{Hint, KeyButton, Shape, Text},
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
                if model.is_compact && model.shown().arena.is_none() {
                    <div class="strip">
                        <Driver />
                        if model.can_play() { <PauseButton /> }
                    </div>
                } else if model.is_compact && model.phase() != Phase::Lobby {
                    <Rivals />
                }
                if let Some(RecentMove { turn, note: Some(note), .. }) = latest_reasoning(&model) {
                    <p class="reasoning">
                        <span class="turn" translate="no">{*turn}</span>
                        <bdi class="note"><Text of={note.clone()} /></bdi>
                    </p>
                } else if is_in_match || model.can_play() && !has_no_use_for_keys {
                    <ArrowKeys enabled={if model.can_steer() { KEYS.to_vec() } else { Vec::new() }} />
                    <Hint text={if is_in_match { say.match_keys } else { say.game_keys }} />
                }
            }
        </div>
    }
}

/// The last move that had a note, while an AI has the snake.
fn latest_reasoning(model: &Model) -> Option<&RecentMove> {
    let driver = model.live().confirmed.control.driver.as_ref();
    let is_ais = model.is_online() && driver.is_some_and(|it| it.kind == PlayerKind::Client);
    model.shown().recent.iter().rfind(|recent| is_ais && recent.note.is_some())
}

#[derive(PartialEq, Properties)]
pub struct ArrowKeysProps {
    pub enabled: Vec<Direction>,
}

#[component]
pub fn ArrowKeys(ArrowKeysProps { enabled }: &ArrowKeysProps) -> Html {
    let say = use_phrases();
    html! {
        <div class="pad">
            for direction in KEYS {
                <KeyButton icon={Shape::arrow(direction)} label={(say.direction)(direction)}
                    sends={Action::Key(Key::Arrow(direction))} disabled={!enabled.contains(&direction)} />
            }
        </div>
    }
}
