//! The bar on every screen: navigation, the room, the connection and preferences.

use crate::model::{Action, Connection, Field, Route, Screen, Setting};
use yew::prelude::*;

use super::{
    share::share_button,
    widgets::{Icon, IconButton, PageLink, Shape, Text, brand, language_buttons, typed},
};
use crate::page::{
    browser::{self, address},
    context::{use_dispatch, use_model, use_phrases},
};

#[component]
pub fn Header() -> Html {
    let say = use_phrases();
    let live = browser::storage::wall_link();
    html! {
        <header>
            {brand(say)}
            <nav>
                <PageLink to={Screen::Play}>{say.play_tab}</PageLink>
                <a href={live}>{say.live}</a>
                <PageLink to={Screen::Puzzles { number: None }}>{say.puzzles}</PageLink>
                <PageLink to={Screen::Games}>{say.replays}</PageLink>
                <PageLink to={Screen::Rankings}>{say.rankings}</PageLink>
            </nav>
            <div class="where">
                <RoomField />
                <ConnectionStatus />
            </div>
            <Preferences />
        </header>
    }
}

#[component]
fn RoomField() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let value = model.forms.room.as_ref().unwrap_or(&model.route.room).clone();
    let oninput =
        use_dispatch().reform(|event: InputEvent| Action::Fill(Field::Room(typed(&event))).into());
    // Another room is another socket, so entering one loads the page again.
    let onchange = |event: Event| {
        let route = Route { room: typed(&event), screen: Screen::Play };
        let _ = browser::window().location().assign(&address::href(&route));
    };
    html! {
        <label class="room">
            <span>{say.room}</span>
            <input type="text" placeholder="main" spellcheck="false" autocapitalize="off"
                {value} {oninput} {onchange} />
        </label>
    }
}

#[component]
fn ConnectionStatus() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let (state, label) = match model.connection {
        Connection::Connecting => ("connecting", say.connecting),
        Connection::Online => ("online", say.connected),
        Connection::Offline | Connection::Refused(_) => ("offline", say.disconnected),
    };
    html! {
        <>
            <span id="connection" role="status" data-state={state}><Text of={label} /></span>
            if model.is_online() {
                <span class="viewers">
                    <Icon shape={Shape::EYE} />
                    <span>
                        <span translate="no">{model.room().viewers}</span>
                        <span class="label">{say.after_viewer_count}</span>
                    </span>
                </span>
            }
        </>
    }
}

#[component]
fn Preferences() -> Html {
    let (model, say, dispatch) = (use_model(), use_phrases(), use_dispatch());
    let model = model.read();
    let is_dark = browser::is_dark(&model.settings);
    let (icon, label) =
        if is_dark { (Shape::SUN, say.light_theme) } else { (Shape::MOON, say.dark_theme) };
    html! {
        <div class="preferences">
            {share_button(&model, say, &dispatch)}
            {language_buttons(say, &dispatch.reform(|setting| Action::Set(setting).into()))}
            <SoundButton />
            <IconButton class="quiet" {icon} {label} sends={Action::Set(Setting::Dark(!is_dark))} />
        </div>
    }
}

#[component]
fn SoundButton() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let is_on = model.read().is_sound_on();
    let (icon, label) = if is_on { (Shape::SOUND, say.mute) } else { (Shape::MUTED, say.unmute) };
    html! { <IconButton class="quiet" {icon} {label} sends={Action::ToggleSound} /> }
}
