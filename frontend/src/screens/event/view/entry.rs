//! What this page's player can do in the event, and how they stand.

use snake_shared::wire::{EventFormat, EventStatus, PlayMethod, PlayerKind};
use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    page::{
        browser::address,
        context::Message,
        widgets::{Button, Hint, Icon, PageLink, Shape, Text},
    },
    route::Screen,
    screens::event::{EventAction, EventView, shared_result},
    shell::Shell,
};

pub fn entry(app: &AppState, view: &EventView) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    let words = &say.events;
    let EventView { report, you } = view;
    let is_open = report.status == EventStatus::Open;
    let may_play = shell.connection.is_operator() || shell.connection.membership.is_player();
    let may_enter = is_open && report.format == EventFormat::League && may_play;
    let request = match report.format {
        EventFormat::Race => words.ask_to_race,
        EventFormat::League => words.ask_to_enter,
    };
    let name = if report.name.date().is_some() { "daily" } else { report.name.as_str() };
    let plays_by_hand = view.own_standing().is_some_and(|own| own.kind == PlayerKind::Person);
    html! {
        <>
            if may_play { {attempt_button(app, view)} }
            if may_enter && you.row.is_some() {
                <Button icon={Shape::CLOSE} label={words.withdraw}
                    sends={Action::Event(EventAction::Withdraw)} />
            } else if may_enter && report.allow.contains(&PlayMethod::Hand) {
                <Button class="primary" icon={Shape::PERSON} label={words.enter}
                    sends={Action::Event(EventAction::Enter)} />
            }
            if let Some(room) = you.room.clone() {
                <PageLink class="button primary" {room}>
                    <Icon shape={Shape::PLAY} />{words.your_duel}
                </PageLink>
            }
            {copy_result_button(view, shell)}
            if is_open && may_play && report.allow.contains(&PlayMethod::Ai) {
                <Button icon={Shape::SPARK} label={words.copy_for_ai}
                    sends={Message::Copy(request(name))} />
            }
            if you.streak > 0 {
                <Text class="tag gold" of={(words.streak)(you.streak)} />
            }
            if is_open && !may_play {
                <Hint text={words.needs_join_link} />
            } else if report.status == EventStatus::Running && may_play && you.row.is_none() {
                <Hint text={words.entries_closed} />
            } else if let Some(league) = &report.league
                && plays_by_hand
                && view.has_more_duels()
            {
                <Hint text={(words.keep_page_open)(league.wait_s)} />
            }
        </>
    }
}

/// The button that starts or resumes an attempt. It is empty unless one can be made by hand.
pub fn attempt_button(app: &AppState, view: &EventView) -> Html {
    let AppState { shell, play, .. } = app;
    let EventView { report, you } = view;
    let words = &shell.phrases().events;
    let is_open_race = report.format == EventFormat::Race && report.status == EventStatus::Open;
    let none_left = if report.name.date().is_some() { words.come_back } else { words.no_attempts };
    html! {
        if play.is_in_attempt() && play.room().event.as_ref() == Some(&report.name) {
            <PageLink class="button primary" to={Screen::Play}>
                <Icon shape={Shape::PLAY} />{shell.phrases().resume}
            </PageLink>
        } else if is_open_race && you.attempts_left == 0 {
            <Hint text={none_left} />
        } else if is_open_race && report.allow.contains(&PlayMethod::Hand) {
            <Button class="primary" icon={Shape::PLAY} label={(words.play)(you.attempts_left)}
                disabled={!shell.is_online()} sends={Action::Event(EventAction::Attempt)} />
        }
    }
}

/// The button that copies one's result in a race. It is empty until there is one.
pub fn copy_result_button(view: &EventView, shell: &Shell) -> Html {
    let say = shell.phrases();
    let name = &view.report.name;
    // Whoever opens the link tomorrow should get tomorrow's challenge.
    let screen = if name.date().is_some() { Screen::daily() } else { Screen::Event(name.clone()) };
    html! {
        if view.report.format == EventFormat::Race
            && let Some(text) = shared_result(view, &address::public_link(shell, screen), say)
        {
            <Button icon={Shape::COPY} label={say.events.copy_result} sends={Message::Copy(text)} />
        }
    }
}
