//! What a player can do on their own profile: change their name, move to another device, and sign
//! out.

use yew::prelude::*;

use crate::{
    app::{AccountAction, Action},
    page::{
        account_name::AccountNameField,
        browser::address,
        context::use_app,
        widgets::{Button, Hint, QrCode, Shape, Snippet},
    },
};

/// The personal link is hidden until it is asked for, because a screen may be in a class's view.
#[derive(Clone, Copy, PartialEq)]
enum Disclosure {
    OtherDevice,
    SignOut,
}

#[component]
pub fn OwnCard() -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    let open = use_state(|| None);
    let Some(key) = shell.connection.membership.key() else { return html! {} };
    let link = format!("{}#key={}", address::for_others("./", shell), key.as_str());
    let toggle = |disclosure| {
        let open = open.clone();
        Callback::from(move |()| open.set((*open != Some(disclosure)).then_some(disclosure)))
    };
    html! {
        <section class="card own">
            <AccountNameField />
            <div class="buttons">
                <Button icon={Shape::LINK} label={say.other_device}
                    sends={toggle(Disclosure::OtherDevice)} />
                <Button icon={Shape::CLOSE} label={say.sign_out}
                    sends={toggle(Disclosure::SignOut)} />
            </div>
            if *open == Some(Disclosure::OtherDevice) {
                <Hint text={say.personal_link_warning} />
                <QrCode text={link.clone()} label={say.personal_link} />
                <Snippet class="code" text={link} copy_label={say.copy_personal_link} />
            } else if *open == Some(Disclosure::SignOut) {
                <Hint text={say.sign_out_warning} />
                <Snippet class="code" text={link} copy_label={say.copy_personal_link} />
                <Button class="danger" icon={Shape::CLOSE} label={say.really_sign_out}
                    sends={Action::Account(AccountAction::SetLogin(None))} />
            }
        </section>
    }
}
