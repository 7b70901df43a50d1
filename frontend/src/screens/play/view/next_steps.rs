//! The buttons on the board's card: what a person can do next.

use snake_shared::{engine::Ruleset, ids::GameId};
use snake_solver::bots::BuiltInBot;
use yew::prelude::*;

use super::{
    controls::mode_choices,
    event_result::event_result,
    result::{NameRequest, Verdict, against_ghost, place},
};
use crate::{
    app::{Action, AppState},
    page::{
        browser::address,
        context::{Message, use_app, use_onclick},
        widgets::{Button, Choices, Hint, Icon, IconButton, PageLink, Shape, Text},
    },
    route::{Route, Screen},
    screens::play::{AskAction, ClassicAction, MatchAction, Panel, PanelAction, Phase},
    shell::Shell,
};

pub fn next_steps(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let new_game = |label| {
        html! {
            <Button class="primary" icon={Shape::PLAY} {label}
                sends={Action::Classic(ClassicAction::NewGame)} />
        }
    };
    let buttons = match play.phase(shell) {
        Phase::Over => {
            if let Some(event) = &play.shown(shell).room.event
                && (play.has_played() || !play.can_play(shell))
            {
                return event_result(app, event);
            }
            let game_id = play.shown(shell).room.game_id.as_ref().map_or("", GameId::as_str);
            return html! { <AfterGame key={game_id} /> };
        }
        Phase::Refused => {
            html! {
                <a class="button primary" href={Route::default().href()}>{say.go_to_main_room}</a>
            }
        }
        Phase::Offline => new_game(say.play_offline),
        Phase::Ready if play.can_play(shell) => html! {
            <>
                {new_game(say.start_game)}
                if play.may_call_tools(shell) && !play.panels.ask.is_unavailable() {
                    <Button icon={Shape::SPARK} label={say.ask.ask_an_ai}
                        sends={Action::Panel(PanelAction::JumpTo(Panel::Ask))} />
                } else {
                    <Button icon={Shape::PLUG} label={say.connect_an_ai}
                        sends={Action::Panel(PanelAction::JumpTo(Panel::Connect))} />
                }
            </>
        },
        Phase::Lobby | Phase::Watching => html! { <TakeSeatButtons /> },
        _ => html! {},
    };
    html! {
        <>
            if play.phase(shell) == Phase::Ready && play.can_play(shell) {
                <Choices class="segments modes" label={say.mode}>{mode_choices(app)}</Choices>
            }
            <div class="buttons">{buttons}</div>
            if play.phase(shell) == Phase::Ready && play.games.can_command(shell) {
                {daily_link(shell)}
                {duel_buttons(app)}
            }
        </>
    }
}

#[component]
fn TakeSeatButtons() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    html! {
        <>
            for snake in play.seating.resumable_snakes(play.room()) {
                <Button class="primary" icon={Shape::PERSON}
                    sends={Action::Match(MatchAction::Resume(snake))}
                    label={(say.resume_as)(&say.seat_name(play.room(), snake))} />
            }
            if play.can_take_a_seat(shell) {
                <Button class="primary" icon={Shape::PERSON} label={say.take_a_seat}
                    sends={Action::Match(MatchAction::Join)} />
            }
            if let Some(request) = play.request_to_play(shell) {
                <Button icon={Shape::SPARK} label={say.ask.ask_to_play}
                    sends={Action::Panel(PanelAction::Ask(AskAction::Say(request)))} />
            }
        </>
    }
}

#[component]
fn AfterGame() -> Html {
    let app = use_app();
    let app = &*app.read();
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let is_match = play.shown(shell).room.is_match();
    let game_id = if play.games.is_local() { None } else { play.room().game_id.clone() };
    let was_played = play.has_played() && play.room().position.turn > 0;
    let challenge = game_id
        .clone()
        .filter(|_| was_played)
        .map(|game_id| Screen::Beat { game_id, snake: play.own_snake() });
    let replay = game_id.map(|game_id| Screen::Replay { game_id, turn: None });
    // A player's next game belongs at home, and not in the room of a duel or of a classmate.
    let is_away = is_match || !play.can_play(shell);
    let way_home = shell
        .connection
        .membership
        .home()
        .filter(|&home| is_away && home != play.room().room)
        .map(str::to_owned);
    let replay_class = (is_match && (play.can_play(shell) || way_home.is_some())).then_some("bare");
    html! {
        // On a phone this takes the place of the keys, which a thumb may still be tapping.
        <div class="after" inert={shell.is_compact && play.is_result_new(shell)}>
            if play.shown(shell).room.has_a_death_to_review() {
                <Verdict />
            }
            {place(app)}
            {against_ghost(app)}
            <NameRequest />
            if play.games.is_local() && shell.is_online() && !play.is_room_free(shell) {
                <Hint text={say.next_game_is_local} />
            }
            <div class="buttons">
                if let Some(rematch) = play.rematch(shell) {
                    <Button class="primary" icon={Shape::RESTART} label={say.rematch}
                        sends={Action::Match(rematch)} />
                }
                if let Some(home) = way_home.clone() {
                    <PageLink class="button" room={home}>
                        <Icon shape={Shape::PLAY} />{say.my_room}
                    </PageLink>
                } else if let Some(ghost) = play.ghost() && !is_match {
                    <Button class="primary" icon={Shape::RESTART} label={say.play_again}
                        sends={Action::Beat(ghost.record.clone(), ghost.seat)} />
                } else if play.can_play(shell) {
                    <Button class="primary" icon={Shape::PLAY}
                        sends={Action::Classic(ClassicAction::NewGame)}
                        label={if is_match { say.classic_game } else { say.play_again }} />
                }
                // A phone's result card takes the place of the driver's strip, which has this
                // button.
                if play.games.is_local() && shell.is_online() && shell.is_compact {
                    <Button icon={Shape::PLUG} label={say.rejoin}
                        sends={Action::Classic(ClassicAction::Rejoin)} />
                }
                if let Some(replay) = replay {
                    <PageLink class={classes!("button", replay_class)} to={replay.clone()}>
                        <Icon shape={Shape::REWIND} /><Text class="label" of={say.replay} />
                    </PageLink>
                    // A fourth button would not fit, and the replay has this one too.
                    if way_home.is_none() && !is_match {
                        <IconButton icon={Shape::LINK} label={say.copy_replay_link}
                            sends={Message::Copy(address::public_link(shell, replay))} />
                    }
                }
            </div>
            <div class="buttons">
                if let Some(screen) = challenge {
                    <Button class="quiet" icon={Shape::GHOST} label={say.events.beat_my_game}
                        sends={Message::Copy(address::public_link(shell, screen))} />
                }
                if play.games.can_command(shell) { {daily_link(shell)} }
            </div>
            if play.games.can_command(shell) && way_home.is_none() {
                {duel_buttons(app)}
            }
        </div>
    }
}

fn daily_link(shell: &Shell) -> Html {
    html! {
        <PageLink class="button quiet daily" to={Screen::daily()}>
            <Icon shape={Shape::TROPHY} />{shell.phrases().events.daily}
        </PageLink>
    }
}

/// A duel in one click, with a bot of each of four strengths, or with the model.
fn duel_buttons(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let mode = play.duel_mode(shell);
    let has_model = play.may_call_tools(shell) && play.panels.ask.model().is_some();
    html! {
        <>
            <div class="bots" role="group" aria-label={say.play_a_bot}>
                <span class="hint"><Icon shape={Shape::ROBOT} />{say.play_a_bot}</span>
                <BotButton bot={BuiltInBot::Greedy} {mode} label={say.easy} />
                <BotButton bot={BuiltInBot::Careful} {mode} label={say.medium} />
                <BotButton bot={BuiltInBot::Strong} {mode} label={say.hard} />
                <BotButton bot={BuiltInBot::Champion} {mode} label={say.champion} />
            </div>
            if has_model {
                <Button class="play-model" icon={Shape::SPARK} label={say.ask.play_the_model}
                    sends={Action::Match(MatchAction::PlayModel(mode))} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct BotButtonProps {
    bot: BuiltInBot,
    mode: Ruleset,
    label: AttrValue,
}

#[component]
fn BotButton(BotButtonProps { bot, mode, label }: &BotButtonProps) -> Html {
    let onclick = use_onclick(Action::Match(MatchAction::PlayBot(*bot, *mode)).into());
    html! { <button type="button" title={bot.name()} {onclick}>{label}</button> }
}
