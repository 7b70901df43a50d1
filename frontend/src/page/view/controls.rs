//! The card that controls a classic game, and the parts of it that a match's card shares.

use snake_frontend::{
    live::Speed,
    model::{Action, Connection, Key, Phase, Play, ReplayButton, Setting},
};
use yew::prelude::*;

use super::{
    driver::Driver,
    widgets::{Button, Choice, ChoiceField, Shape, Switch, typed},
};
use crate::page::context::{use_dispatch, use_model, use_phrases};

const SIDES: [u8; 5] = [10, 15, 20, 30, 40];
const AUTOPILOT_TICK_MS: u32 = 100;

#[component]
pub fn ControlsCard() -> Html {
    let model = use_model();
    let model = model.read();
    html! {
        <section class="card">
            <Driver />
            <div class="stack">
                if model.can_play() || model.connection == Connection::Connecting {
                    <GameButtons />
                    <SpeedField />
                    <BoardField />
                    <NameField />
                } else {
                    <WatchOnly />
                    <div class="buttons"><RewindButton /></div>
                }
            </div>
            <AutopilotSwitches />
        </section>
    }
}

#[component]
fn GameButtons() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_paused = matches!(model.phase(), Phase::Paused | Phase::Unattended);
    let (icon, label) =
        if is_paused { (Shape::PLAY, say.resume) } else { (Shape::PAUSE, say.pause) };
    html! {
        <div class="buttons even">
            <Button icon={Shape::RESTART} label={say.new_game} sends={Action::Play(Play::NewGame)}
                disabled={!model.can_play()} />
            <Button {icon} {label} sends={Action::Key(Key::Space)}
                disabled={!is_paused && model.phase() != Phase::Playing} />
            <RewindButton />
        </div>
    }
}

#[component]
pub fn RewindButton() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let has_past = model.is_online() && !model.is_local() && model.room().game.turn > 0;
    html! {
        <Button icon={Shape::REWIND} label={say.rewind} disabled={!has_past}
            sends={Action::Replay(ReplayButton::Rewind)} />
    }
}

/// The pace of whichever clock is running: the autopilot's, or this page's.
#[component]
fn SpeedField() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let room = &model.live().confirmed;
    let choices = if room.is_on_autopilot() {
        [(AUTOPILOT_TICK_MS, "1×"), (25, "4×"), (5, "20×"), (0, say.speed_max)].map(
            |(tick_ms, label)| {
                let action = Action::Play(Play::Autopilot(Some(tick_ms)));
                (label, room.control.tick_ms == Some(tick_ms), action)
            },
        )
    } else {
        let speeds = [
            (Speed::Step, say.speed_step),
            (Speed::Slow, say.speed_slow),
            (Speed::Normal, say.speed_normal),
            (Speed::Fast, say.speed_fast),
        ];
        speeds.map(|(speed, label)| {
            (label, model.settings.speed == speed, Action::Set(Setting::Speed(speed)))
        })
    };
    html! {
        <ChoiceField label={say.speed}>
            for (label, is_chosen, sends) in choices {
                <Choice {label} {is_chosen} {sends} />
            }
        </ChoiceField>
    }
}

#[component]
fn BoardField() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let chosen = model.read().settings.side;
    html! {
        <ChoiceField label={say.board}>
            for side in SIDES {
                <Choice label={side.to_string()} is_chosen={side == chosen}
                    sends={Action::Set(Setting::Side(side))} />
            }
        </ChoiceField>
    }
}

#[component]
pub fn NameField() -> Html {
    let (model, say, dispatch) = (use_model(), use_phrases(), use_dispatch());
    let value = model.read().settings.name.clone();
    let oninput =
        dispatch.reform(|event: InputEvent| Action::Set(Setting::Name(typed(&event))).into());
    let onchange = dispatch.reform(|_| Action::Renamed.into());
    html! {
        <label class="field">
            <span>{say.name}</span>
            <input type="text" maxlength="32" autocomplete="nickname" spellcheck="false"
                placeholder={say.name_placeholder} {value} {oninput} {onchange} />
        </label>
    }
}

/// Why a page on a shared relay has no controls.
#[component]
pub fn WatchOnly() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let reason = if model.keys.token.is_some() { say.token_refused } else { say.watch_only };
    html! {
        if model.is_online() {
            <p class="callout">{reason}</p>
        }
    }
}

#[component]
fn AutopilotSwitches() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let (is_on, shows_route) = (model.live().confirmed.is_on_autopilot(), model.settings.show_plan);
    html! {
        <div class="switches">
            <Switch label={say.autopilot} {is_on} disabled={!model.can_command()}
                sends={Action::Play(Play::Autopilot((!is_on).then_some(AUTOPILOT_TICK_MS)))} />
            <Switch label={say.show_route} is_on={shows_route}
                sends={Action::Set(Setting::ShowPlan(!shows_route))} />
        </div>
    }
}
