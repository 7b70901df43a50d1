//! Rows of buttons of which one is chosen.

use yew::prelude::*;

use super::text::Text;
use crate::page::context::{Message, use_onclick};

#[derive(PartialEq, Properties)]
pub struct ChoiceProps {
    pub label: AttrValue,
    pub is_chosen: bool,
    pub sends: Message,
}

#[component]
pub fn Choice(ChoiceProps { label, is_chosen, sends }: &ChoiceProps) -> Html {
    let onclick = use_onclick(sends.clone());
    html! {
        <button type="button" aria-pressed={is_chosen.to_string()} {onclick}>
            <Text of={label} />
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct ChoicesProps {
    pub class: Classes,
    pub label: AttrValue,
    pub children: Html,
}

/// A row of [`Choice`]s, whose label is only for screen readers.
#[component]
pub fn Choices(ChoicesProps { class, label, children }: &ChoicesProps) -> Html {
    html! { <div class={class.clone()} role="group" aria-label={label}>{children.clone()}</div> }
}

#[derive(PartialEq, Properties)]
pub struct ChoiceFieldProps {
    pub label: AttrValue,
    pub children: Html,
}

/// A row of [`Choice`]s beside its label.
#[component]
pub fn ChoiceField(ChoiceFieldProps { label, children }: &ChoiceFieldProps) -> Html {
    html! {
        <div class="field">
            <Text of={label} />
            <Choices class="segments" {label}>{children.clone()}</Choices>
        </div>
    }
}
