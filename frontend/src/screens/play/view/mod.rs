//! The components of the play screen.

mod below;
mod controls;
mod event_result;
mod match_card;
mod name_field;
mod next_steps;
mod panels;
mod result;
mod room_bar;

use snake_shared::wire::Game;
use yew::prelude::*;

use self::{
    below::below_board,
    controls::controls_card,
    match_card::MatchCard,
    next_steps::next_steps,
    panels::panels_card,
    room_bar::{event_link, room_bar},
};
use crate::{
    app::AppState,
    page::{
        context::use_app,
        game::{Overlay, Stage, figure, game_figures},
    },
};

#[component]
pub fn PlayView() -> Html {
    let app = use_app();
    let app = &*app.read();
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let room = play.shown(shell).room;
    let caption = play.caption(shell);
    let announcement = caption.spoken(room, say);
    let (last_figure, card) = match room.game {
        Game::Classic(_) => {
            let (label, best) = match play.ghost() {
                Some(ghost) => (say.events.score_to_beat, ghost.record.result.score),
                None => (say.your_best, shell.best_score(room.position.rules)),
            };
            (figure(Some("best"), label, best), controls_card(app))
        }
        Game::Match(_) => (time_left(app), html! { <MatchCard /> }),
    };
    let figures = html! { <>{game_figures(&room.position, say)}{last_figure}</> };
    let overlay = html! {
        if !below::holds_the_result(play, shell) {
            <Overlay {caption}>{next_steps(app)}</Overlay>
        }
    };
    html! {
        <main class="game">
            <Stage phase={play.phase(shell).name()} swipes={play.swipes(shell)}
                {figures} {overlay} {announcement}>
                {below_board(app)}
            </Stage>
            <aside>
                {event_link(app)}
                {room_bar(app)}
                if !play.panels.is_enlarged || shell.is_compact
                    || play.open_panel(shell).is_none() {
                    {card}
                }
                {panels_card(app)}
            </aside>
        </main>
    }
}

/// The seconds that remain of a lockstep turn.
fn time_left(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    match play.seating.seconds_left(play.room(), shell.now()) {
        Some(value) if !play.room().is_real_time() => {
            figure(Some("time-left"), shell.phrases().time_left, value)
        }
        _ => html! {},
    }
}
