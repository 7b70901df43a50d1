//! What the result's card says of the death and of the rankings.

use yew::prelude::*;

use super::name_field::ClaimedNameField;
use crate::{
    app::{Action, AppState},
    live::Ghost,
    page::{
        context::{use_app, use_onclick},
        widgets::{Hint, Icon, PageLink, Shape, Text},
    },
    route::Screen,
};

/// Why the snake died, which leads to that turn of the replay.
#[component]
pub fn Verdict() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    let shown = play.shown(shell);
    let onclick = use_onclick(Action::ReviewLiveGame.into());
    html! {
        <div class="verdict" role="status">
            if let Some(review) = play.review() {
                <button type="button" title={say.show_mistake} {onclick}>
                    <Icon shape={Shape::EYE} />
                    <Text of={match play.explained_death(shell) {
                        Some(death) if Some(death.snake) == play.own_snake() => say.mistake(death),
                        Some(death) => say.mistake_of(shown.room, death),
                        None => say.verdict(review, shown.room.position.turn),
                    }} />
                </button>
            } else if let Some(failure) = play.review_failure() {
                <Hint text={failure.text(say)} />
            }
        </div>
    }
}

pub fn place(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let mode = play.room().position.rules;
    html! {
        if let Some((ranking, place)) = play.standing().and_then(|standing| standing.place) {
            <PageLink class="place" to={Screen::rankings_of(mode)}>
                <Text of={say.in_mode(mode, &(say.place_in)(place, say.ranking_title(ranking)))} />
            </PageLink>
        } else if play.standing().is_some_and(|standing| standing.is_unrated)
            && !play.room().is_called_off()
        {
            <Hint text={say.match_not_rated} />
        }
    }
}

/// Whether the game has beaten its ghost.
pub fn against_ghost(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let shown = app.play.shown(&app.shell);
    let Some(ghost) = app.play.ghost() else { return html! {} };
    let name = Ghost::name_in(&ghost.record, ghost.seat, say);
    let text = if ghost.is_beaten_by(&shown.room.position, shown.own_snake.unwrap_or(0)) {
        (say.events.has_beaten)(&name)
    } else {
        (say.events.has_not_beaten)(&name, &ghost.achievement.text(say))
    };
    html! { <p class="place"><Text of={text} /></p> }
}

/// Asks someone who has no name for one. The field stays once it is filled, so that no button
/// moves.
#[component]
pub fn NameRequest() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    let had_no_name = use_state(|| shell.settings.player().is_none());
    let room = play.shown(shell).room;
    let is_anonymous = *had_no_name && !shell.connection.membership.is_player();
    html! {
        if play.signature.is_requested(room) {
            <ClaimedNameField label={say.sign_game} placeholder={say.your_name}
                sends={Action::Signed} />
        } else if room.is_match() && is_anonymous && play.has_played() {
            // A match is rated as it ends, so a name comes too late for this one.
            <ClaimedNameField label={say.sign_game} placeholder={say.name_for_ratings}
                sends={Action::Renamed} />
        }
    }
}
