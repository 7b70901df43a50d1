//! The list of events, with the form in which the operator makes one.

mod form;

use snake_shared::wire::{EventList, EventStatus, EventSummary};
use yew::prelude::*;

use self::form::NewEventForm;
use crate::{
    connection::{Load, OnReturn},
    language::Phrases,
    page::{
        context::use_app,
        hooks::use_fetch,
        widgets::{Hint, PageLink, Text, heading, not_loaded},
    },
    route::Screen,
};

#[component]
pub fn Events() -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    let words = &say.events;
    let list = use_fetch::<EventList>("api/events", OnReturn::Refresh);
    let list = list.read();
    html! {
        <main class="list">
            {heading(words.events, words.events_detail, html! {})}
            if let Load::Ready(EventList { events }) = &*list {
                <section class="card games">
                    <ol class="rows">
                        {row(Screen::daily(), words.daily, words.daily_detail.into(), html! {})}
                        for event in events { {event_row(event, say)} }
                    </ol>
                </section>
                if shell.connection.is_greeted() && shell.connection.is_operator() {
                    <NewEventForm />
                }
            } else {
                {not_loaded(list.failure(), say)}
            }
        </main>
    }
}

fn event_row(event: &EventSummary, say: &Phrases) -> Html {
    let words = &say.events;
    let detail =
        format!("{} · {}", words.format(event.format), (words.entrant_count)(event.entrants));
    let class = if event.status == EventStatus::Closed { "hint" } else { "tag" };
    let status = html! { <Text {class} of={words.status(event.format, event.status)} /> };
    row(Screen::Event(event.name.clone()), &event.title, detail, status)
}

fn row(to: Screen, title: &str, detail: String, status: Html) -> Html {
    html! {
        <li>
            <PageLink class="row" {to}>
                <div class="who">
                    <bdi class="name" translate="no">{title}</bdi><Hint text={detail} />
                </div>
                {status}
            </PageLink>
        </li>
    }
}
