//! The page's screens. Each folder holds one screen's state, actions and view.
//!
//! The play, replay and puzzle screens keep their state in [`AppState`](crate::app::AppState),
//! because they share the board, the keys and the sound. So does an event's screen, whose standings
//! a game's result also shows. Every other screen is a self-contained component.
//!
//! To add a screen, copy `rankings/`, give it a [`Screen`] variant with its address, and list it in
//! this file's `tabs` and `view`.

#[cfg(target_arch = "wasm32")]
mod beat;
#[cfg(target_arch = "wasm32")]
pub(crate) mod embed;
pub mod event;
#[cfg(target_arch = "wasm32")]
mod events;
#[cfg(target_arch = "wasm32")]
mod join;
pub mod play;
#[cfg(target_arch = "wasm32")]
mod profile;
pub mod puzzles;
#[cfg(target_arch = "wasm32")]
mod rankings;
pub mod replay;
#[cfg(target_arch = "wasm32")]
mod saved_games;
pub mod tv;
pub mod wall;

use crate::{route::Screen, shell::Shell};

/// The header's links, in order, each with its label.
pub fn tabs(shell: &Shell) -> Vec<(Screen, &'static str)> {
    let say = shell.phrases();
    vec![
        (Screen::Play, say.play_tab),
        (Screen::Wall(shell.watch_options), say.live),
        (Screen::Tv(shell.watch_options.on_page(None)), say.tv),
        (Screen::Events, say.events.events),
        (Screen::Puzzles { number: None }, say.puzzles),
        (Screen::SavedGames, say.replays),
        (Screen::Rankings(None), say.rankings),
    ]
}

/// The component for the screen that is in view.
#[cfg(target_arch = "wasm32")]
pub(crate) fn view(shell: &Shell) -> yew::Html {
    use yew::html;

    if let Some(admission) = &shell.admission {
        return join::admission_form(shell, admission);
    }
    match shell.route.screen.clone() {
        _ if shell.is_covered => html! { <replay::view::ReplayView /> },
        Screen::Play => html! { <play::view::PlayView /> },
        Screen::Replay { .. } => html! { <replay::view::ReplayView /> },
        Screen::Puzzles { .. } => html! { <puzzles::view::PuzzleView /> },
        Screen::SavedGames => html! { <saved_games::SavedGames /> },
        Screen::Rankings(mode) => html! { <rankings::Rankings {mode} /> },
        Screen::Profile(player_id) => html! { <profile::ProfileView {player_id} /> },
        Screen::Events => html! { <events::Events /> },
        Screen::Event(_) => html! { <event::view::EventScreen /> },
        Screen::Beat { game_id, snake } => html! { <beat::Beat {game_id} {snake} /> },
        Screen::Wall(options) => html! { <wall::view::Wall {options} /> },
        Screen::Tv(_) => html! { <tv::view::Tv /> },
    }
}
