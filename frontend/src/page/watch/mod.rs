//! The page that only watches, in a browser. Each of its addresses is loaded afresh.

mod embed;
mod header;
mod hooks;
mod parts;
mod tile;
mod tv;
mod wall;

use yew::prelude::*;

use self::{embed::Embed, header::Header, tv::Tv, wall::Wall};
use super::browser::{self, address, storage};
use crate::{
    language::Language,
    model::{Setting, Settings},
};

pub fn start() {
    address::drop_secrets();
    yew::Renderer::<App>::new().render();
}

#[component]
fn App() -> Html {
    let settings = use_state(first_settings);
    let language = settings.language.unwrap_or_else(browser::language);
    browser::apply_look(language, settings.dark);
    let on_set = {
        let settings = settings.clone();
        Callback::from(move |setting: Setting| {
            let mut changed = (*settings).clone();
            changed.apply(setting.clone());
            settings.set(changed);
            storage::save_setting(setting);
        })
    };
    let is_embed = browser::window().location().pathname().is_ok_and(|it| it.ends_with("/embed"));
    let is_tv = address::parameter("view").is_some_and(|view| view == "tv");
    html! {
        // A new language gets new elements, as in the other page.
        <ContextProvider<Language> key={language.phrases().tag} context={language}>
            if is_embed {
                <Embed />
            } else {
                <Header {is_tv} is_dark={browser::is_dark(&settings)} {on_set} />
                if is_tv { <Tv /> } else { <Wall /> }
            }
        </ContextProvider<Language>>
    }
}

/// An address can set these for a screen at which nobody sits.
fn first_settings() -> Settings {
    let mut settings = storage::load_settings();
    settings.language =
        address::parameter("lang").map(|tag| Language::of(&tag)).or(settings.language);
    settings.dark = address::parameter("theme").map(|theme| theme == "dark").or(settings.dark);
    settings
}
