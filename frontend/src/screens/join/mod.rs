//! The screen of a join link, which asks for a name, and that of a personal link.

use snake_shared::{
    ids::PlayerKey,
    wire::{Account, AccountWithKey, JoinRequest, RefusalCode},
};
use yew::prelude::*;

use crate::{
    app::{AccountAction, Action},
    connection::{ConnectionStatus, Login},
    page::{
        browser::{self, http, task},
        context::{use_app, use_dispatch, use_phrases},
        hooks::use_private_fetch,
        widgets::{Button, Hint, Icon, PageLink, Shape, Text, typed},
    },
    route::{Admission, Screen, WatchOptions},
    shell::{Notice, Shell},
};

pub fn admission_form(shell: &Shell, admission: &Admission) -> Html {
    let connection = &shell.connection;
    // What to do depends on whether the key that this browser already has is still valid.
    let is_checking_key =
        connection.membership.is_player() && connection.membership.account.is_none();
    let content = match admission {
        _ if is_checking_key && *connection.status() == ConnectionStatus::Offline => {
            html! { <Hint text={shell.phrases().unreachable} /> }
        }
        _ if is_checking_key => html! { <Hint text={shell.phrases().now_connecting} /> },
        Admission::JoinCode(code) => html! { <JoinForm code={code.clone()} /> },
        Admission::Key(key) => html! { <PersonalLink offered={key.clone()} /> },
    };
    html! { <main class="admission"><section class="card">{content}</section></main> }
}

fn sign_in(key: PlayerKey, account: Account) -> Action {
    Action::Account(AccountAction::SetLogin(Some(Login { key, room: Some(account.room) })))
}

#[derive(PartialEq, Properties)]
struct JoinFormProps {
    code: String,
}

#[component]
fn JoinForm(JoinFormProps { code }: &JoinFormProps) -> Html {
    let say = use_phrases();
    let dispatch = use_dispatch();
    let name = use_state(String::new);
    let is_sending = use_state(|| false);
    let failure = use_state(|| None::<Notice>);
    use_effect_with((), |()| browser::focus("#name"));

    let oninput = {
        let name = name.setter();
        move |event: InputEvent| name.set(typed(&event))
    };
    let onsubmit = {
        let request = JoinRequest { code: code.clone(), name: (*name).clone() };
        let is_sending = is_sending.clone();
        let failure = failure.setter();
        move |event: SubmitEvent| {
            event.prevent_default();
            if *is_sending {
                return;
            }
            is_sending.set(true);
            let request = request.clone();
            let dispatch = dispatch.clone();
            let is_sending = is_sending.setter();
            let failure = failure.clone();
            task::spawn(async move {
                match http::post_json("api/players", None, &request).await {
                    Ok(AccountWithKey { account, key }) => {
                        dispatch.emit(sign_in(key, account).into())
                    }
                    Err(notice) => failure.set(Some(notice)),
                }
                is_sending.set(false);
            });
        }
    };
    html! {
        <form class="stack" {onsubmit}>
            <h2>{say.join_title}</h2>
            <p>{say.join_detail}</p>
            <input id="name" type="text" maxlength="32" required=true autocomplete="nickname"
                spellcheck="false" enterkeyhint="go" aria-label={say.your_name}
                placeholder={say.your_name} value={(*name).clone()} {oninput} />
            if let Some(failure) = &*failure {
                <p class="problem" role="alert"><Text of={failure.text(say)} /></p>
            }
            <button type="submit" class="primary" aria-busy={is_sending.to_string()}>
                <Icon shape={Shape::PLAY} />{say.join}
            </button>
            <PageLink class="button quiet" to={Screen::Wall(WatchOptions::default())}>
                <Icon shape={Shape::EYE} />{say.just_watch}
            </PageLink>
            <Hint text={say.joined_before} />
        </form>
    }
}

#[derive(PartialEq, Properties)]
struct PersonalLinkProps {
    offered: PlayerKey,
}

/// Takes the key at once, unless that would replace the key of another player.
#[component]
fn PersonalLink(PersonalLinkProps { offered }: &PersonalLinkProps) -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    let dispatch = use_dispatch();
    let answer =
        use_private_fetch::<Account, _>("api/me", Some(offered.as_str()), shell.is_online());
    let current = shell.connection.membership.account.as_ref();
    let accepted = answer.as_ref().and_then(|answer| answer.as_ref().ok());
    let replaced = current
        .filter(|current| accepted.is_some_and(|other| other.player_id != current.player_id));
    let switch = accepted.map(|account| sign_in(offered.clone(), account.clone()));
    use_effect_with(switch.clone().filter(|_| replaced.is_none()), move |switch| {
        if let Some(switch) = switch.clone() {
            dispatch.emit(switch.into());
        }
    });
    let text = match (&*answer, replaced) {
        (Some(Ok(other)), Some(current)) => (say.switch_player)(&current.name, &other.name),
        (Some(Err(Notice::Problem(problem))), _)
            if matches!(problem.code, RefusalCode::Unauthorized | RefusalCode::Forbidden) =>
        {
            say.key_refused.to_owned()
        }
        (Some(Err(failure)), _) => failure.text(say),
        _ => say.now_connecting.to_owned(),
    };
    html! {
        <div class="stack">
            <h2>{say.personal_link}</h2>
            <p role="status"><Text of={text} /></p>
            if let Some((account, sends)) = accepted.zip(switch) {
                <Button class="primary" icon={Shape::PERSON}
                    label={(say.play_as)(&account.name)} {sends} />
            }
            <Button icon={Shape::CLOSE} label={say.cancel}
                sends={Action::Account(AccountAction::DismissAdmission)} />
        </div>
    }
}
