//! Pieces of content that several cards show.

use yew::prelude::*;

use super::{
    button::IconButton,
    icon::{Icon, Shape},
    text::Text,
};
use crate::page::context::Message;

pub fn avatar(icon: Shape, is_active: bool) -> Html {
    html! {
        <span class={classes!("avatar", is_active.then_some("active"))}>
            <Icon shape={icon} />
        </span>
    }
}

/// What stands in for a list that has nothing to show.
pub fn empty(icon: Shape, text: impl Into<AttrValue>) -> Html {
    html! { <div class="empty"><Icon shape={icon} /><p><Text of={text.into()} /></p></div> }
}

#[derive(PartialEq, Properties)]
pub struct SnippetProps {
    #[prop_or_default]
    pub class: Classes,
    pub text: AttrValue,
    pub copy_label: AttrValue,
}

/// Text to be copied, with the button that does it.
#[component]
pub fn Snippet(SnippetProps { class, text, copy_label }: &SnippetProps) -> Html {
    html! {
        <div class="snippet">
            <pre class={class.clone()} translate="no">{text}</pre>
            <IconButton icon={Shape::COPY} label={copy_label}
                sends={Message::Copy(text.to_string())} />
        </div>
    }
}
