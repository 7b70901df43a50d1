//! What the headers of both pages have.

use yew::prelude::*;

use crate::{
    language::{Language, Phrases},
    model::Setting,
};

pub fn brand(say: &Phrases) -> Html {
    html! {
        <h1 class="brand" translate="no">
            <img src="icon.svg" alt="" width="30" height="30" />
            <span>{say.snake}<span>{" MCP"}</span></span>
        </h1>
    }
}

/// One for each language but that of `say`.
pub fn language_buttons(say: &Phrases, on_set: &Callback<Setting>) -> Html {
    html! {
        for &language in Language::ALL.iter().filter(|other| other.phrases().tag != say.tag) {
            <button type="button" class="quiet" lang={language.phrases().tag} translate="no"
                title={language.phrases().language_name}
                onclick={on_set.reform(move |_| Setting::Language(language))}>
                {language.phrases().language_button}
            </button>
        }
    }
}
