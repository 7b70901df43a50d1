//! An embed: one board with its players and their scores, for another site's frame.
//!
//! This is a root component of its own, and it must stay harmless in a page that anyone controls.
//! It therefore has no `AppState`: it loads no token or key, has no input handlers, and its socket
//! is a `Listener`, which cannot send a command.

use snake_shared::wire::RoomState;
use yew::prelude::*;

use crate::{
    board::{Source, summary},
    language::Language,
    page::{
        browser::{self, address, storage},
        game::spectator,
        hooks::use_feed,
    },
    route::{Query, Screen, WatchOptions},
};

/// With more players in a row, their names would be cut short on a phone.
const MAX_PLAYERS_IN_A_ROW: usize = 3;

#[component]
pub fn Embed() -> Html {
    let say = use_memo((), |()| prepare_document()).phrases();
    let source = use_memo((), |()| source());
    let main = use_node_ref();
    let canvas = use_node_ref();
    let feed = use_feed(&source, &canvas);
    let feed = feed.borrow();
    use_effect_with((main.clone(), feed.state().map(layout)), |(main, layout)| {
        for &(name, value) in layout.iter().flatten() {
            browser::set_style(main, name, &value.to_string());
        }
    });
    let names = summary::names(&feed.players(), say);
    html! {
        <main class="embed" ref={main}>
            <div class="board-area">{spectator::board(&feed, &canvas, say)}</div>
            <ol class="scoreboard" translate="no">
                if let Some(state) = feed.state().filter(|state| state.game_id.is_some()) {
                    for (seat, name) in names.into_iter().enumerate() {
                        <li class={spectator::seat_classes(&state.position, seat)}>
                            {spectator::name_and_figure(&name, &state.position, seat, say)}
                        </li>
                    }
                }
            </ol>
        </main>
    }
}

/// Gives the document its language, its theme and a transparent background. Returns the language.
fn prepare_document() -> Language {
    address::clear_fragment();
    if let Some(root) = browser::document().document_element() {
        root.set_id("embedded");
    }
    let options = WatchOptions::read(&Query::parse(&address::query()));
    let settings = storage::load_settings();
    let language = options.language.or(settings.language).unwrap_or_else(browser::language);
    browser::apply_look(language, options.dark.or(settings.dark));
    language
}

fn source() -> Source {
    let route = address::route();
    match route.screen {
        Screen::Replay { game_id, turn } => Source::Replay { game_id, from: turn.unwrap_or(0) },
        _ => Source::Room(route.room),
    }
}

/// What the style sheet needs in order to fit a board of any shape, and its players, in the frame.
fn layout(state: &RoomState) -> [(&'static str, usize); 4] {
    let players = state.position.snakes.len();
    let player_rows = players.div_ceil(MAX_PLAYERS_IN_A_ROW).max(1);
    [
        ("--columns", state.position.board.width().into()),
        ("--rows", state.position.board.height().into()),
        ("--player-columns", players.div_ceil(player_rows)),
        ("--player-rows", player_rows),
    ]
}
