//! The buttons and the scrub bar below a replay's board.

use crate::model::{Action, Key, ReplayButton};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::strip::Strip;
use crate::page::{
    context::{use_dispatch, use_model, use_phrases},
    view::{
        arena::Rivals,
        notes::MoveNote,
        widgets::{IconButton, Shape, typed},
    },
};

#[component]
pub fn ReplayBar() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let Some(replay) = model.open_replay() else { return html! {} };
    let (first, turn, last) = (replay.first_turn(), replay.turn(), replay.last_turn());
    let (icon, label) = match replay.is_playing() {
        true => (Shape::PAUSE, say.pause),
        false => (Shape::PLAY, say.start_replay),
    };
    html! {
        <div class="below transport">
            // A wide screen has these in the cards beside the board.
            if model.is_compact && replay.state().is_match() {
                <Rivals />
            } else if model.is_compact && replay.has_notes() {
                <div class="turn-note"><MoveNote /></div>
            }
            <div class="keys">
                <IconButton class="quiet" icon={Shape::FIRST} label={say.first_turn} sends={seek(0)} />
                <IconButton class="quiet repeats" icon={Shape::BACK} label={say.previous_turn}
                    sends={seek(turn.saturating_sub(1))} />
                <IconButton class="primary" {icon} {label} sends={Action::Key(Key::Space)} />
                <IconButton class="quiet repeats" icon={Shape::FORWARD} label={say.next_turn}
                    sends={seek(turn + 1)} />
                <IconButton class="quiet" icon={Shape::LAST} label={say.last_turn} sends={seek(last)} />
            </div>
            <div class="scrub">
                <Scrubber {first} {turn} {last} />
                if let Some(study) = &replay.study {
                    <Strip timeline={study.timeline.clone()} />
                }
            </div>
            <span class="position" translate="no">{format!("{turn} / {last}")}</span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ScrubberProps {
    first: u32,
    turn: u32,
    last: u32,
}

#[component]
fn Scrubber(&ScrubberProps { first, turn, last }: &ScrubberProps) -> Html {
    let (input, say) = (use_node_ref(), use_phrases());
    let oninput =
        use_dispatch().reform(|event: InputEvent| seek(typed(&event).parse().unwrap_or(0)).into());
    // Yew sets `value` before `max`, and the browser would clamp it to the old range.
    let field = input.clone();
    use_effect(move || {
        field.cast::<HtmlInputElement>().inspect(|field| field.set_value(&turn.to_string()));
    });
    let (min, max) = (first.to_string(), last.to_string());
    html! { <input ref={input} type="range" {min} {max} aria-label={say.turn} {oninput} /> }
}

fn seek(turn: u32) -> Action {
    Action::Replay(ReplayButton::Seek(turn))
}
