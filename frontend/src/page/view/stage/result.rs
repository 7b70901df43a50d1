//! What the result's card says of the death and of the rankings.

use crate::model::{Action, ReplayButton, Screen};
use yew::prelude::*;

use crate::page::{
    context::{use_model, use_onclick, use_phrases},
    view::{
        name_field::NameField,
        widgets::{Hint, PageLink, Text},
    },
};

/// Why the snake died, which leads to that turn of the replay.
#[component]
pub fn Verdict() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let (model, onclick) =
        (model.read(), use_onclick(Action::Replay(ReplayButton::Mistake).into()));
    html! {
        <div class="verdict" role="status">
            if let Some(review) = model.review() {
                <button type="button" title={say.show_mistake} {onclick}>
                    <Text of={say.verdict(review, model.shown().position.turn)} />
                </button>
            } else if let Some(failure) = model.review_failure() {
                <Hint text={failure.text(say)} />
            }
        </div>
    }
}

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
    let is_match = model.shown().is_match();
    let placeholder = if is_match { say.name_for_ratings } else { say.your_name };
    html! {
        if *had_no_name && model.has_played() {
            <NameField label={say.sign_game} {placeholder} />
        }
    }
}
