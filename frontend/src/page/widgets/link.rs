//! Links between the page's screens, and links that download a file.

use yew::prelude::*;

use super::icon::{Icon, Shape};
use crate::{
    app::Action,
    page::context::{Message, use_app, use_dispatch},
    route::{Route, Screen},
};

#[derive(PartialEq, Properties)]
pub struct PageLinkProps {
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub to: Screen,
    /// The room whose play screen the link leads to, instead of `to` in the page's own room.
    #[prop_or_default]
    pub room: Option<String>,
    /// Whether the link is marked as leading to the screen in view.
    #[prop_or_default]
    pub is_current: bool,
    #[prop_or_default]
    pub title: Option<AttrValue>,
    pub children: Html,
}

/// A real link, which a plain click follows without loading the page again.
#[component]
pub fn PageLink(
    PageLinkProps { class, to, room, is_current, title, children }: &PageLinkProps,
) -> Html {
    let dispatch = use_dispatch();
    let app = use_app();
    let (route, action) = match room {
        Some(room) => (Route::play_in(room), Action::Enter(room.clone())),
        None => (app.read().shell.route_to(to.clone()), Action::Visit(to.clone())),
    };
    let href = route.href();
    let onclick = move |event: MouseEvent| {
        if is_plain_click(&event) {
            event.prevent_default();
            dispatch.emit(action.clone().into());
        }
    };
    html! {
        <a class={class.clone()} {href} {title} {onclick}
            aria-current={is_current.then_some("page")}>
            {children.clone()}
        </a>
    }
}

#[derive(PartialEq, Properties)]
pub struct DownloadLinkProps {
    pub url: String,
    pub file_name: String,
    pub label: AttrValue,
}

/// A real link, which a plain click downloads through the page, so that a failure is reported.
#[component]
pub fn DownloadLink(DownloadLinkProps { url, file_name, label }: &DownloadLinkProps) -> Html {
    let dispatch = use_dispatch();
    let message = Message::Download { url: url.clone(), file_name: file_name.clone() };
    let onclick = move |event: MouseEvent| {
        if is_plain_click(&event) {
            event.prevent_default();
            dispatch.emit(message.clone());
        }
    };
    html! {
        <a class="button" href={url.clone()} download={file_name.clone()} {onclick}>
            <Icon shape={Shape::DOWNLOAD} />{label}
        </a>
    }
}

/// A click with a modifier key asks the browser for a new tab or window.
fn is_plain_click(event: &MouseEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.shift_key())
}
