//! The components of an event's screen.

mod bracket;
mod entry;
mod operator;
mod standings;

use snake_shared::wire::{EventReport, EventStatus};
use yew::prelude::*;

pub(crate) use self::entry::{attempt_button, copy_result_button};
use self::{
    bracket::bracket,
    entry::entry,
    operator::OperatorButtons,
    standings::{podium, standings},
};
use super::{clock, facts, progress, title};
use crate::{
    app::AppState,
    connection::ConnectionStatus,
    page::{
        context::use_app,
        hooks::use_wake_lock,
        widgets::{Hint, Text, not_loaded},
    },
    route::{Query, Route, Screen},
    screens::wall::{join_link::JoinLink, view::LiveBoards},
    shell::Notice,
};

#[component]
pub fn EventScreen() -> Html {
    let app = use_app();
    let app = &*app.read();
    let AppState { shell, event, .. } = app;
    let say = shell.phrases();
    use_wake_lock();
    let Some(view) = event.load().ready() else {
        let is_offline = *shell.connection.status() == ConnectionStatus::Offline;
        let failure = event.load().failure().or(is_offline.then_some(&Notice::Unreachable));
        return html! { <main key="placeholder" class="list">{not_loaded(failure, say)}</main> };
    };
    let report = &view.report;
    let is_closed = report.status == EventStatus::Closed;
    let address = Route { room: String::new(), screen: Screen::Event(report.name.clone()) }.href();
    html! {
        <main class="event" data-status={is_closed.then_some("closed")}>
            <div class="heading">
                <div>
                    <h2 translate="no"><bdi>{title(report, say)}</bdi></h2>
                    <Hint text={facts(report, say)} />
                </div>
                <div class="progress">
                    if let Some(seconds) = event.seconds_left(shell.now()) {
                        <strong role="timer" translate="no" title={say.events.time_left}>
                            {clock(seconds)}
                        </strong>
                    } else {
                        <b><Text of={progress(report, say)} /></b>
                    }
                </div>
            </div>
            <div class="actions">
                {entry(app, view)}
                if shell.connection.is_operator() && report.name.date().is_none() {
                    <OperatorButtons name={report.name.clone()} format={report.format}
                        status={report.status} />
                }
            </div>
            <div class="tables">
                {standings(view, say)}
                <div class="side">
                    if is_closed { {podium(report, say)} }
                    {bracket(report, say)}
                    if !is_closed { {games_in_play(report)} }
                    if report.status == EventStatus::Open { <JoinLink {address} /> }
                </div>
            </div>
        </main>
    }
}

fn games_in_play(report: &EventReport) -> Html {
    let url = format!("ws/live{}", Query::default().with("event", &report.name));
    html! { <LiveBoards {url} /> }
}
