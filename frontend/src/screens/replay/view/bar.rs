//! The buttons and the scrub bar below a replay's board.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::strip::Strip;
use crate::{
    app::{Action, AppState},
    page::{
        context::{use_dispatch, use_phrases},
        game::{reasoning, rivals},
        widgets::{IconButton, Shape, Text, typed},
    },
    screens::replay::ReplayAction,
};

pub fn replay_bar(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let Some(screen) = app.replay() else { return html! {} };
    let Some(replay) = screen.replay() else { return html! {} };
    let first = replay.first_turn();
    let turn = replay.turn();
    let last = replay.last_turn();
    let (icon, label) = if replay.is_playing() {
        (Shape::PAUSE, say.pause)
    } else {
        (Shape::PLAY, say.start_replay)
    };
    html! {
        <div class="below transport">
            // A wide screen has these in the cards beside the board.
            if app.shell.is_compact && let Some(death) = screen.marked_death() {
                <p class="rivals mistake"><Text of={say.mistake_of(replay.state(), death)} /></p>
            } else if app.shell.is_compact && replay.state().is_match() {
                {rivals(app)}
            } else if app.shell.is_compact && replay.has_notes() {
                <div class="turn-note">{reasoning(screen.note(), say)}</div>
            }
            <div class="keys">
                <IconButton class="quiet" icon={Shape::FIRST} label={say.first_turn}
                    sends={seek(0)} />
                <IconButton class="quiet repeats" icon={Shape::BACK} label={say.previous_turn}
                    sends={seek(turn.saturating_sub(1))} />
                <IconButton class="primary" {icon} {label}
                    sends={Action::Replay(ReplayAction::TogglePlay)} />
                <IconButton class="quiet repeats" icon={Shape::FORWARD} label={say.next_turn}
                    sends={seek(turn + 1)} />
                <IconButton class="quiet" icon={Shape::LAST} label={say.last_turn}
                    sends={seek(last)} />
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
    let input = use_node_ref();
    let say = use_phrases();
    let oninput =
        use_dispatch().reform(|event: InputEvent| seek(typed(&event).parse().unwrap_or(0)).into());
    // Yew sets `value` before `max`, and the browser would clamp it to the old range.
    let field = input.clone();
    use_effect(move || {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_value(&turn.to_string());
        }
    });
    let min = first.to_string();
    let max = last.to_string();
    html! { <input ref={input} type="range" {min} {max} aria-label={say.turn} {oninput} /> }
}

fn seek(turn: u32) -> Action {
    Action::Replay(ReplayAction::Seek(turn))
}
