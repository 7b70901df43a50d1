//! The field for a player's name.

use yew::prelude::*;

use crate::{
    app::Action,
    page::{
        context::{use_app, use_dispatch},
        widgets::{Text, typed},
    },
    shell::Setting,
};

#[derive(PartialEq, Properties)]
pub struct NameFieldProps {
    pub label: AttrValue,
    pub placeholder: AttrValue,
}

#[component]
pub fn NameField(NameFieldProps { label, placeholder }: &NameFieldProps) -> Html {
    let dispatch = use_dispatch();
    let value = use_app().read().shell.settings.name.clone();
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
