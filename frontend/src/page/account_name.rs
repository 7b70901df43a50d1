//! The field in which a player changes their name.

use snake_shared::wire::{Account, RenameRequest};
use yew::prelude::*;

use super::{
    browser::{http, task},
    context::{use_app, use_dispatch},
    widgets::typed,
};
use crate::{
    app::{AccountAction, Action},
    shell::Notice,
};

#[component]
pub fn AccountNameField() -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let dispatch = use_dispatch();
    // This is what has been typed and not yet answered. Otherwise the field shows the true name.
    let draft = use_state(|| None);
    let membership = &shell.connection.membership;
    let Some((account, key)) = membership.account.as_ref().zip(membership.key().cloned()) else {
        return html! {};
    };
    let value = (*draft).clone().unwrap_or_else(|| account.name.clone());
    let oninput = {
        let draft = draft.setter();
        move |event: InputEvent| draft.set(Some(typed(&event)))
    };
    let onchange = move |event: Event| {
        let request = RenameRequest { name: typed(&event) };
        let key = key.clone();
        let dispatch = dispatch.clone();
        let draft = draft.setter();
        task::spawn(async move {
            let answer: Result<Account, Notice> =
                http::post_json("api/me", Some(key.as_str()), &request).await;
            let renamed = |account| Action::Account(AccountAction::Renamed(account));
            dispatch.emit(answer.map_or_else(Action::Notify, renamed).into());
            draft.set(None);
        });
    };
    html! {
        <label class="field">
            <span>{shell.phrases().name}</span>
            <input type="text" maxlength="32" autocomplete="nickname" spellcheck="false"
                enterkeyhint="done" {value} {oninput} {onchange} />
        </label>
    }
}
