//! The card that controls a classic game, and the parts of it that a match's card shares.

use crate::{
    live::Speed,
    model::{AUTOPILOT_TICK_MS, Action, Connection, Key, Phase, Play, ReplayButton, Setting},
};
use yew::prelude::*;

use super::{
    driver::Driver,
    name_field::NameField,
    widgets::{Button, Choice, ChoiceField, IconButton, Shape, Switch, Text},
};
use crate::page::context::{use_model, use_phrases};

const SIDES: [u8; 5] = [10, 15, 20, 30, 40];

#[component]
pub fn ControlsCard() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    html! {
        <section class="card">
            if !model.is_compact {
                <Driver />
            }
            <div class="stack">
                if model.can_play() || model.connection == Connection::Connecting {
                    <GameButtons />
                    <SpeedField />
                    <BoardField />
                    <NameField label={say.name} placeholder={say.name_placeholder} />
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
    html! {
        <div class="buttons even">
            <Button icon={Shape::RESTART} label={say.new_game} sends={Action::Play(Play::NewGame)}
                disabled={!model.can_play()} />
            if !model.is_compact {
                <PauseButton />
            }
            <RewindButton />
        </div>
    }
}

#[component]
pub fn PauseButton() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let (icon, label) = match model.phase() {
        Phase::Paused | Phase::Unattended => (Shape::PLAY, say.resume),
        _ => (Shape::PAUSE, say.pause),
    };
    let (sends, disabled) = (Action::Key(Key::Space), !model.can_pause());
    html! {
        if model.is_compact {
            <IconButton class="pause" {icon} {label} {sends} {disabled} />
        } else {
            <Button {icon} {label} {sends} {disabled} />
        }
    }
}

#[component]
pub fn RewindButton() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let has_past = model.is_online() && !model.is_local() && model.room().position.turn > 0;
    // Nothing would steer the snake meanwhile.
    let is_needed_live = model.is_playing_in_match() && model.room().is_real_time();
    html! {
        <Button icon={Shape::REWIND} label={say.rewind} disabled={!has_past || is_needed_live}
            sends={Action::Replay(ReplayButton::Rewind)} />
    }
}

/// The pace of whichever clock is running: the autopilot's, or this page's.
#[component]
fn SpeedField() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let room = &model.live().confirmed;
    let is_autopilots = model.is_autopilot_driving() && model.is_online();
    let choices = if is_autopilots {
        [(AUTOPILOT_TICK_MS, "1×"), (25, "4×"), (5, "20×"), (0, say.speed_max)].map(
            |(tick_ms, label)| {
                let action = Action::Play(Play::AutopilotTick(tick_ms));
                (label, room.control().tick_ms == Some(tick_ms), action)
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

/// Why a page on a shared relay has no controls.
#[component]
pub fn WatchOnly() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let reason = if model.token().is_some() { say.token_refused } else { say.watch_only };
    html! {
        if model.is_online() {
            <p class="callout"><Text of={reason} /></p>
        }
    }
}

#[component]
fn AutopilotSwitches() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let (is_on, shows_route) = (model.is_autopilot_driving(), model.settings.show_plan);
    html! {
        <div class="switches">
            <Switch label={say.autopilot} {is_on} disabled={!model.can_command()}
                sends={Action::Play(Play::Autopilot(!is_on))} />
            <Switch label={say.show_route} is_on={shows_route}
                sends={Action::Set(Setting::ShowPlan(!shows_route))} />
        </div>
    }
}
