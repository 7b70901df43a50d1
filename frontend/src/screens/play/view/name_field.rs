//! The fields for the name that a person plays under.

use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    page::{
        account_name::AccountNameField,
        context::{use_app, use_dispatch},
        widgets::{Text, typed},
    },
    shell::Setting,
};

/// The field beside the board: for a player's own name, or else for the one that the page claims.
pub fn name_field(app: &AppState) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    html! {
        if shell.connection.membership.is_player() {
            <AccountNameField />
        } else {
            <ClaimedNameField label={say.name} placeholder={say.name_placeholder}
                sends={Action::Renamed} />
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ClaimedNameFieldProps {
    pub label: AttrValue,
    pub placeholder: AttrValue,
    /// The action for a name that is complete.
    pub sends: Action,
}

#[component]
pub fn ClaimedNameField(
    ClaimedNameFieldProps { label, placeholder, sends }: &ClaimedNameFieldProps,
) -> Html {
    let dispatch = use_dispatch();
    let value = use_app().read().shell.settings.name.clone();
    let oninput =
        dispatch.reform(|event: InputEvent| Action::Set(Setting::Name(typed(&event))).into());
    let sends = sends.clone();
    let onchange = dispatch.reform(move |_| sends.clone().into());
    html! {
        <label class="field">
            <Text of={label} />
            <input type="text" maxlength="32" autocomplete="nickname" spellcheck="false"
                enterkeyhint="done" {placeholder} {value} {oninput} {onchange} />
        </label>
    }
}
