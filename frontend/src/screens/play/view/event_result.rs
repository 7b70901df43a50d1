//! The card after an attempt at a race, or after a league's duel.

use snake_shared::{ids::EventName, wire::DuelEnding};
use yew::prelude::*;

use super::result::NameRequest;
use crate::{
    app::AppState,
    language::Phrases,
    page::widgets::{Hint, Icon, PageLink, Shape, Text},
    route::Screen,
    screens::event::{
        EventView,
        view::{attempt_button, copy_result_button},
    },
};

pub fn event_result(app: &AppState, event: &EventName) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let view = app.event.load().ready();
    html! {
        <div class="after" inert={shell.is_compact && play.is_result_new(shell)}>
            if let Some(view) = view {
                if let Some(own) = view.own_standing() {
                    <p class="place">
                        <Text of={(say.events.place_of)(own.place, view.report.standings.len())} />
                    </p>
                }
                if let Some(text) = duel_ending(app, view, say) { <Hint {text} /> }
            }
            if play.room().is_attempt() { <NameRequest /> }
            <div class="buttons">
                if let Some(view) = view { {attempt_button(app, view)} }
                <PageLink class="button" to={Screen::Event(event.clone())}>
                    <Icon shape={Shape::TROPHY} />{say.events.standings}
                </PageLink>
                if let Some(view) = view { {copy_result_button(view, shell)} }
            </div>
        </div>
    }
}

/// What the league has made of the duel, which the board does not show after a forfeit or a stop.
fn duel_ending(app: &AppState, view: &EventView, say: &Phrases) -> Option<String> {
    let words = &say.events;
    let game_id = &app.play.room().game_id;
    let duel = view.report.league.as_ref()?.duels.iter().find(|duel| duel.game_id == *game_id)?;
    view.you.row.filter(|row| duel.rows.contains(row))?;
    let ending = match (duel.result?, duel.winner == view.you.row) {
        (DuelEnding::Void, _) => say.refusals.event_closed,
        (DuelEnding::Draw, _) => words.counts_as_draw,
        (DuelEnding::Forfeit, true) => words.rival_forfeited,
        (_, true) => words.counts_as_win,
        (_, false) => words.counts_as_loss,
    };
    let next = if view.has_more_duels() { words.next_duel_follows } else { words.no_more_duels };
    Some([ending, next].concat())
}
