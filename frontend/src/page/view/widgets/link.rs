//! Links between the page's screens, and links that download a file.

use crate::model::Screen;
use yew::prelude::*;

use super::icon::{Icon, Shape};
use crate::page::{
    browser::address,
    context::{Message, use_dispatch, use_model},
};

#[derive(PartialEq, Properties)]
pub struct PageLinkProps {
    #[prop_or_default]
    pub class: Classes,
    pub to: Screen,
    pub children: Html,
}

/// A real link, which a plain click follows without loading the page again.
#[component]
pub fn PageLink(PageLinkProps { class, to, children }: &PageLinkProps) -> Html {
    let (model, dispatch) = (use_model(), use_dispatch());
    let model = model.read();
    let is_any_puzzle = *to == Screen::Puzzles { number: None } && model.route.screen.is_puzzles();
    let is_current = (*to == model.route.screen || is_any_puzzle) && model.replay.is_none();
    let route = model.route_to(to.clone());
    let href = address::href(&route);
    let onclick = move |event: MouseEvent| {
        if is_plain_click(&event) {
            event.prevent_default();
            dispatch.emit(Message::Visit(route.clone()));
        }
    };
    html! {
        <a class={class.clone()} {href} {onclick} aria-current={is_current.then_some("page")}>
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
