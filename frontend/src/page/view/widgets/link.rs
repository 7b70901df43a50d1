//! Links between the page's screens.

use crate::model::Screen;
use yew::prelude::*;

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
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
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
