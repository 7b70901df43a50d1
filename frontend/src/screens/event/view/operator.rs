//! The operator's buttons: start, close and export.

use snake_shared::{
    ids::EventName,
    wire::{EventFormat, EventStatus},
};
use yew::prelude::*;

use crate::{
    app::Action,
    page::{
        browser::{http, task},
        context::{use_app, use_dispatch},
        widgets::{Button, DownloadLink, Shape},
    },
    route::encode,
};

#[derive(PartialEq, Properties)]
pub struct OperatorButtonsProps {
    pub name: EventName,
    pub format: EventFormat,
    pub status: EventStatus,
}

#[component]
pub fn OperatorButtons(
    OperatorButtonsProps { name, format, status }: &OperatorButtonsProps,
) -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    let dispatch = use_dispatch();
    // A closed event cannot be opened again, so that button asks first.
    let is_asking = use_state(|| false);
    let url = format!("api/events/{}", encode(name.as_str()));
    let post = |command: &str| {
        let url = format!("{url}/{command}");
        let token = shell.connection.token().map(str::to_owned);
        let dispatch = dispatch.clone();
        Callback::from(move |()| {
            let (url, token, dispatch) = (url.clone(), token.clone(), dispatch.clone());
            task::spawn(async move {
                if let Err(notice) = http::post_for_event(&url, token.as_deref(), &()).await {
                    dispatch.emit(Action::Notify(notice).into());
                }
            });
        })
    };
    let toggle = Callback::from({
        let is_asking = is_asking.clone();
        move |()| is_asking.set(!*is_asking)
    });
    html! {
        <div class="buttons operator">
            if (*format, *status) == (EventFormat::League, EventStatus::Open) {
                <Button class="primary" icon={Shape::PLAY} label={say.events.start}
                    sends={post("start")} />
            }
            if *status != EventStatus::Closed && *is_asking {
                <Button icon={Shape::CLOSE} label={say.cancel} sends={toggle} />
                <Button class="danger" icon={Shape::STOP} label={say.events.really_close}
                    sends={post("close")} />
            } else if *status != EventStatus::Closed {
                <Button icon={Shape::STOP} label={say.events.close} sends={toggle} />
            }
            <DownloadLink url={format!("{url}/standings.csv")} file_name={format!("{name}.csv")}
                label="CSV" />
        </div>
    }
}
