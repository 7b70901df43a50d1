//! The card that controls a classic game, and the parts of it that a match's card shares.

use snake_shared::engine::GameKind;
use yew::prelude::*;

use super::name_field::name_field;
use crate::{
    app::{Action, AppState, Key},
    connection::ConnectionStatus,
    live::Speed,
    page::{
        game::{describe_driver, driver_row},
        widgets::{Button, Choice, ChoiceField, IconButton, Shape, Switch, Text},
    },
    screens::play::{AUTOPILOT_TICK_MS, ClassicAction},
    shell::Setting,
};

const SIDES: [u8; 5] = [10, 15, 20, 30, 40];

pub fn controls_card(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let is_connecting = *shell.connection.status() == ConnectionStatus::Connecting;
    html! {
        <section class="card">
            if !shell.is_compact {
                {driver(app)}
            }
            <div class="stack">
                if play.can_play(shell) || is_connecting {
                    {game_buttons(app)}
                    {speed_field(app)}
                    <ChoiceField label={shell.phrases().mode}>{mode_choices(app)}</ChoiceField>
                    {board_field(app)}
                    {name_field(app)}
                } else {
                    {watch_only(app)}
                    <div class="buttons">{rewind_button(app)}</div>
                }
            </div>
            {autopilot_switches(app)}
        </section>
    }
}

/// Who has the snake, and the button with which this page can get it.
pub fn driver(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let games = &play.games;
    let mut row = describe_driver(games.live().confirmed(), say);
    if games.is_local() || games.live().is_driver() {
        row.name = say.you.into();
        row.detail = if games.is_local() { say.local_game } else { say.driving }.into();
    } else if play.room().is_autopilot_paused() {
        row.detail = say.paused.into();
    }
    row.button = html! {
        if games.is_local() && shell.is_online() {
            <Button icon={Shape::PLUG} label={say.rejoin}
                sends={Action::Classic(ClassicAction::Rejoin)} />
        } else if games.can_command(shell) && games.live().has_other_driver() {
            <Button icon={Shape::PERSON} label={say.take_over}
                sends={Action::Classic(ClassicAction::TakeOver)} />
        }
    };
    driver_row(row)
}

fn game_buttons(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    html! {
        <div class="buttons even">
            <Button icon={Shape::RESTART} label={say.new_game}
                sends={Action::Classic(ClassicAction::NewGame)}
                disabled={!play.can_play(shell)} />
            if !shell.is_compact {
                {pause_button(app)}
            }
            {rewind_button(app)}
        </div>
    }
}

pub fn pause_button(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let (icon, label) = if play.phase(shell).is_halted() {
        (Shape::PLAY, say.resume)
    } else {
        (Shape::PAUSE, say.pause)
    };
    let sends = Action::Key(Key::Space);
    let disabled = !play.can_pause(shell);
    html! {
        if shell.is_compact {
            <IconButton class="pause" {icon} {label} {sends} {disabled} />
        } else {
            <Button {icon} {label} {sends} {disabled} />
        }
    }
}

pub fn rewind_button(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let has_past = shell.is_online()
        && !play.games.is_local()
        && play.room().position.turn > 0
        && !play.room().is_on_first_turn();
    // A real-time match goes on during a replay, and nothing would steer the snake.
    let is_needed_live = play.seating.is_playing(play.room()) && play.room().is_real_time();
    html! {
        <Button icon={Shape::REWIND} label={say.rewind} disabled={!has_past || is_needed_live}
            sends={Action::Rewind} />
    }
}

/// The pace of whichever clock is running: the autopilot's, or this page's.
fn speed_field(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let room = play.games.live().confirmed();
    let is_autopilot_clock = play.games.is_autopilot_driving() && shell.is_online();
    let choices = if is_autopilot_clock {
        [(AUTOPILOT_TICK_MS, "1×"), (25, "4×"), (5, "20×"), (0, say.speed_max)].map(
            |(tick_ms, label)| {
                let action = Action::Classic(ClassicAction::AutopilotTick(tick_ms));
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
            (label, shell.settings.speed == speed, Action::Set(Setting::Speed(speed)))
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

/// The modes of the next classic game.
pub fn mode_choices(app: &AppState) -> Html {
    let chosen = app.shell.settings.mode();
    html! {
        for mode in GameKind::Classic.rulesets() {
            <Choice label={app.shell.phrases().mode_name(mode)} is_chosen={mode == chosen}
                sends={Action::Set(Setting::Mode(mode))} />
        }
    }
}

fn board_field(app: &AppState) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    let chosen = shell.settings.side;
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
pub fn watch_only(app: &AppState) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    let reason = if shell.connection.membership.is_player() {
        say.not_your_room
    } else if shell.connection.token().is_some() {
        say.token_refused
    } else {
        say.watch_only
    };
    html! {
        if shell.is_online() {
            <p class="callout"><Text of={reason} /></p>
        }
    }
}

fn autopilot_switches(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let is_on = play.games.is_autopilot_driving();
    let is_in_race = play.room().is_attempt() && play.games.remote().is_running();
    let shows_route = shell.settings.show_plan;
    html! {
        <div class="switches">
            <Switch label={say.autopilot} {is_on}
                disabled={!play.games.can_command(shell) || is_in_race}
                sends={Action::Classic(ClassicAction::Autopilot(!is_on))} />
            <Switch label={say.show_route} is_on={shows_route}
                sends={Action::Set(Setting::ShowPlan(!shows_route))} />
        </div>
    }
}
