//! The page that only watches, in a browser. Each of its addresses is loaded afresh.

mod embed;
mod header;
mod hooks;
mod listener;
mod parts;
mod showing;
mod tile;
mod tv;
mod wake_lock;
mod wall;

use wasm_bindgen::prelude::*;
use web_sys::Url;
use yew::prelude::*;

use self::{embed::Embed, header::Header, tv::Tv, wall::Wall};
use super::browser::{self, address, storage};
use crate::{language::Language, model::Setting, watch::ScreenOptions};

pub fn start() {
    address::drop_secrets();
    if is_embed() {
        let _ = browser::document().document_element().map(|root| root.set_id("embedded"));
    } else {
        wake_lock::keep_screen_awake();
        remember_options();
        // Back can restore the page from the browser's cache, without starting it again.
        let remember = Closure::<dyn Fn()>::new(remember_options).into_js_value();
        let _ = browser::window()
            .add_event_listener_with_callback("pageshow", remember.unchecked_ref());
    }
    yew::Renderer::<App>::new().render();
}

#[component]
fn App() -> Html {
    let options = read_options();
    let settings = use_state(|| options.apply_to(storage::load_settings()));
    let language = settings.language.unwrap_or_else(browser::language);
    browser::apply_look(language, settings.dark);
    let on_set = {
        let settings = settings.clone();
        Callback::from(move |setting: Setting| {
            // Otherwise Back and Reload would undo the choice.
            if let Some(parameter) = read_options().clear_override(&setting) {
                let _ = remove_from_address(parameter);
                remember_options();
            }
            let mut changed = (*settings).clone();
            changed.apply(setting.clone());
            storage::save_setting(setting);
            settings.set(changed);
        })
    };
    let is_tv = is_tv();
    html! {
        // A new language gets new elements, as in the other page.
        <ContextProvider<Language> key={language.phrases().tag} context={language}>
            if is_embed() {
                <Embed />
            } else {
                <Header {is_tv} {options} is_dark={browser::is_dark(&settings)} {on_set} />
                if is_tv { <Tv /> } else { <Wall {options} /> }
            }
        </ContextProvider<Language>>
    }
}

fn is_embed() -> bool {
    browser::window().location().pathname().is_ok_and(|path| path.ends_with("/embed"))
}

fn is_tv() -> bool {
    address::parameter("view").is_some_and(|view| view == "tv")
}

/// TV has no pages, so it keeps the wall's page for the way back.
fn read_options() -> ScreenOptions {
    let mut options = ScreenOptions::read(address::parameter);
    if is_tv() {
        options.page = storage::load_wall_options().page;
    }
    options
}

/// Lets a room that is opened from here look the same, and link back to this page of the wall.
fn remember_options() {
    storage::save_wall_options(&read_options());
}

fn remove_from_address(parameter: &str) -> Result<(), JsValue> {
    let url = Url::new(&browser::window().location().href()?)?;
    url.search_params().delete(parameter);
    browser::window().history()?.replace_state_with_url(&JsValue::NULL, "", Some(&url.href()))
}
