//! What the result's card says of the rankings.

use snake_frontend::model::Screen;
use yew::prelude::*;

use crate::page::{
    context::{use_model, use_phrases},
    view::{
        name_field::NameField,
        widgets::{PageLink, Text},
    },
};

#[component]
pub fn Place() -> Html {
    let (model, say) = (use_model(), use_phrases());
    html! {
        if let Some((ranking, place)) = model.read().standing().and_then(|standing| standing.place) {
            <PageLink class="place" to={Screen::Rankings}>
                <Text of={(say.place_in)(place, say.ranking_title(ranking))} />
            </PageLink>
        }
    }
}

/// Asks a player with no name for one. It stays once it is answered, so that the buttons do too.
#[component]
pub fn NameRequest() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let had_no_name = use_state(|| model.settings.player().is_none());
    // A match is rated as it ends, so a name comes too late for that one.
    let is_match = model.shown().arena.is_some();
    let placeholder = if is_match { say.name_for_ratings } else { say.your_name };
    html! {
        if *had_no_name && model.has_played() {
            <NameField label={say.sign_game} {placeholder} />
        }
    }
}
