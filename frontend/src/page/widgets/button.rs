//! Buttons. Each is told the message that it `sends`.

use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::{
    icon::{Icon, Shape},
    text::Text,
};
use crate::page::context::{Message, use_dispatch, use_onclick};

#[derive(PartialEq, Properties)]
pub struct ButtonProps {
    #[prop_or_default]
    pub class: Classes,
    pub icon: Shape,
    pub label: AttrValue,
    pub sends: Message,
    #[prop_or_default]
    pub disabled: bool,
}

#[component]
pub fn Button(ButtonProps { class, icon, label, sends, disabled }: &ButtonProps) -> Html {
    let onclick = use_onclick(sends.clone());
    html! {
        <button type="button" class={class.clone()} disabled={*disabled} {onclick}>
            <Icon shape={*icon} /><Text class="label" of={label} />
        </button>
    }
}

/// A button whose label is only for its tooltip and for screen readers.
#[component]
pub fn IconButton(ButtonProps { class, icon, label, sends, disabled }: &ButtonProps) -> Html {
    let class = classes!(class.clone(), "bare");
    let onclick = use_onclick(sends.clone());
    html! {
        <button type="button" {class} title={label} disabled={*disabled} {onclick}>
            <Icon shape={*icon} /><Text class="label" of={label} />
        </button>
    }
}

/// An [`IconButton`] that acts on `pointerdown`, because a click comes late, and never after a
/// swipe.
#[component]
pub fn KeyButton(ButtonProps { class, icon, label, sends, disabled }: &ButtonProps) -> Html {
    let class = classes!(class.clone(), "bare", "instant");
    let dispatch = use_dispatch();
    // Browsers send pointer events to a disabled button too.
    let message = (!disabled).then(|| sends.clone());
    let press_if = Callback::from(move |counts: bool| {
        if counts && let Some(message) = &message {
            dispatch.emit(message.clone());
        }
    });
    let onpointerdown = press_if.reform(|event: PointerEvent| event.button() == 0);
    // Keyboards and screen readers click with no pointer.
    let onclick = press_if.reform(|event: MouseEvent| event.detail() == 0);
    html! {
        <button type="button" {class} title={label} disabled={*disabled} {onpointerdown} {onclick}>
            <Icon shape={*icon} /><Text class="label" of={label} />
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct SwitchProps {
    pub label: AttrValue,
    pub is_on: bool,
    pub sends: Message,
    #[prop_or_default]
    pub disabled: bool,
}

#[component]
pub fn Switch(SwitchProps { label, is_on, sends, disabled }: &SwitchProps) -> Html {
    let onclick = use_onclick(sends.clone());
    html! {
        <button type="button" class="switch" role="switch" aria-checked={is_on.to_string()}
            disabled={*disabled} {onclick}>
            <Text of={label} />
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct FileButtonProps {
    #[prop_or_default]
    pub class: Classes,
    pub label: AttrValue,
    pub on_file: Callback<File>,
}

/// A button that lets the user choose a file.
#[component]
pub fn FileButton(FileButtonProps { class, label, on_file }: &FileButtonProps) -> Html {
    let on_file = on_file.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            on_file.emit(file);
        }
        // Choosing the same file again, once it has been mended, must fire another change event.
        input.set_value("");
    };
    html! {
        <label class={classes!("button", class.clone())} title={label}>
            <Icon shape={Shape::FILE} /><span class="label">{label}</span>
            <input class="unseen" type="file" {onchange} />
        </label>
    }
}
