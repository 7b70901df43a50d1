//! The field for a player's name.

use crate::model::{Action, Setting};
use yew::prelude::*;

use super::widgets::{Text, typed};
use crate::page::context::{use_dispatch, use_model};

#[derive(PartialEq, Properties)]
pub struct NameFieldProps {
    pub label: AttrValue,
    pub placeholder: AttrValue,
}

#[component]
pub fn NameField(NameFieldProps { label, placeholder }: &NameFieldProps) -> Html {
    let (model, dispatch) = (use_model(), use_dispatch());
    let value = model.read().settings.name.clone();
    let oninput =
        dispatch.reform(|event: InputEvent| Action::Set(Setting::Name(typed(&event))).into());
    let onchange = dispatch.reform(|_| Action::Renamed.into());
    html! {
        <label class="field">
            <Text of={label} />
            <input type="text" maxlength="32" autocomplete="nickname" spellcheck="false"
                enterkeyhint="done" {placeholder} {value} {oninput} {onchange} />
        </label>
    }
}
