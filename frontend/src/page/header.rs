//! The bar on every screen: navigation, the room, the connection and preferences.

use std::mem::discriminant;

use yew::prelude::*;

use super::{
    browser,
    context::{use_app, use_onclick, use_phrases},
    hooks::use_dismissal,
    share::ShareButton,
    widgets::{Icon, IconButton, PageLink, Shape, Text, typed},
};
use crate::{
    app::{Action, AppState},
    connection::ConnectionStatus,
    language::Language,
    route::{Route, Screen},
    screens,
    shell::{Setting, Shell},
};

pub fn header(app: &AppState) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    let play_room = app.room_for_play_tab().map(str::to_owned);
    let tab = match &shell.route.screen {
        Screen::Event(_) => &Screen::Events,
        screen => screen,
    };
    let current = (!shell.is_covered).then(|| discriminant(tab));
    let has_room_field = !shell.connection.membership.is_player() && shell.admission.is_none();
    let is_in_room = !shell.route.screen.is_relay_wide();
    let (in_menu, tabs): (Vec<_>, Vec<_>) = screens::tabs(shell)
        .into_iter()
        .partition(|(screen, _)| shell.is_compact && matches!(screen, Screen::Tv(_)));
    html! {
        <header>
            <h1 class="brand" translate="no">
                <img src="icon.svg" alt="" width="30" height="30" />
                <span>{say.snake}<span>{" MCP"}</span></span>
            </h1>
            <nav>
                for (screen, label) in tabs {
                    <PageLink key={label} is_current={current == Some(discriminant(&screen))}
                        room={play_room.clone().filter(|_| screen == Screen::Play)}
                        to={screen.clone()}>
                        {label}
                    </PageLink>
                }
            </nav>
            if is_in_room {
                <div class="where">
                    if let Some(account) = &shell.connection.membership.account {
                        <PageLink class="button quiet me" title={say.your_profile}
                            to={Screen::Profile(account.player_id.clone())}>
                            <Icon shape={Shape::PERSON} /><bdi translate="no">{&account.name}</bdi>
                        </PageLink>
                    } else if has_room_field && !shell.is_compact {
                        <RoomField key={shell.route.room.clone()} />
                    }
                    {connection_indicator(app)}
                </div>
            }
            <div class="preferences">
                if is_in_room { <ShareButton /> }
                if !shell.is_compact { {language_buttons(shell)} }
                if is_in_room { {sound_button(app)} }
                {theme_button(app)}
                if shell.is_compact {
                    // The key closes the menu when one of its links is followed.
                    <Menu key={shell.route.href()}>
                        if has_room_field && is_in_room {
                            <RoomField key={shell.route.room.clone()} />
                        }
                        for (to, label) in in_menu {
                            <PageLink class="button" {to}>
                                <Icon shape={Shape::EYE} />{label}
                            </PageLink>
                        }
                        <div class="buttons even">{language_buttons(shell)}</div>
                    </Menu>
                }
            </div>
        </header>
    }
}

#[derive(PartialEq, Properties)]
struct MenuProps {
    children: Html,
}

/// What a phone's header has no room for.
#[component]
fn Menu(MenuProps { children }: &MenuProps) -> Html {
    let say = use_phrases();
    let is_open = use_state(|| false);
    let setter = is_open.setter();
    use_dismissal(*is_open, "#menu, .menu", Callback::from(move |()| setter.set(false)));
    let onclick = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <>
            <button type="button" class="quiet bare menu" aria-expanded={is_open.to_string()}
                {onclick}>
                <Icon shape={Shape::MENU} /><span class="label">{say.menu}</span>
            </button>
            if *is_open { <div id="menu" class="card">{children.clone()}</div> }
        </>
    }
}

fn language_buttons(shell: &Shell) -> Html {
    html! {
        for &language in Language::ALL.iter().filter(|&&other| other != shell.language()) {
            <LanguageButton {language} is_named_in_full={shell.is_compact} />
        }
    }
}

#[component]
fn RoomField() -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let name = use_state(|| shell.route.room.clone());
    let value = (*name).clone();
    let oninput = move |event: InputEvent| name.set(typed(&event));
    // Loading the page again brings back any seat that this tab has in that room.
    let onchange = |event: Event| {
        let route = Route::play_in(typed(&event));
        let _ = browser::window().location().assign(&route.href());
    };
    html! {
        <label class="room">
            <span>{shell.phrases().room}</span>
            <input type="text" placeholder="main" spellcheck="false" autocapitalize="off"
                {value} {oninput} {onchange} />
        </label>
    }
}

fn connection_indicator(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let (state, label) = match app.shell.connection.status() {
        ConnectionStatus::Closed | ConnectionStatus::Connecting => ("connecting", say.connecting),
        ConnectionStatus::Online => ("online", say.connected),
        ConnectionStatus::Offline | ConnectionStatus::Refused(_) => ("offline", say.disconnected),
    };
    html! {
        <>
            <span id="connection" role="status" data-state={state}><Text of={label} /></span>
            if app.shell.is_online() {
                <span class="viewers">
                    <Icon shape={Shape::EYE} />
                    <span>
                        <span translate="no">{app.play.room().viewers}</span>
                        <span class="label">{say.after_viewer_count}</span>
                    </span>
                </span>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct LanguageButtonProps {
    language: Language,
    is_named_in_full: bool,
}

#[component]
fn LanguageButton(
    &LanguageButtonProps { language, is_named_in_full }: &LanguageButtonProps,
) -> Html {
    let onclick = use_onclick(Action::Set(Setting::Language(language)).into());
    let say = language.phrases();
    html! {
        <button type="button" class={(!is_named_in_full).then_some("quiet")} lang={say.tag}
            translate="no" title={say.language_name} {onclick}>
            {if is_named_in_full { say.language_name } else { say.language_button }}
        </button>
    }
}

fn sound_button(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let (icon, label) =
        if app.is_sound_on() { (Shape::SOUND, say.mute) } else { (Shape::MUTED, say.unmute) };
    html! { <IconButton class="quiet" {icon} {label} sends={Action::ToggleSound} /> }
}

fn theme_button(app: &AppState) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    let is_dark = browser::is_dark(shell.dark());
    let (icon, label) =
        if is_dark { (Shape::SUN, say.light_theme) } else { (Shape::MOON, say.dark_theme) };
    html! {
        <IconButton class="quiet" {icon} {label} sends={Action::Set(Setting::Dark(!is_dark))} />
    }
}
