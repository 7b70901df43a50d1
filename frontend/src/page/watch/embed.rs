//! The board with its players and their scores, for another site's frame.

use snake_shared::wire::RoomState;
use yew::prelude::*;

use super::{parts, showing::use_feed};
use crate::{
    page::{browser::address, context::use_phrases},
    watch::{Source, figure},
};

/// With more players in a row, their names would be cut short on a phone.
const MAX_PLAYERS_IN_A_ROW: usize = 3;

#[component]
pub fn Embed() -> Html {
    let source = use_memo((), |()| match address::parameter("replay") {
        Some(game_id) => {
            let from = address::parameter("turn").and_then(|turn| turn.parse().ok());
            Source::Replay { game_id: game_id.into(), from: from.unwrap_or(0) }
        }
        None => Source::Room(address::parameter("room").unwrap_or_default()),
    });
    let main = use_node_ref();
    let canvas = use_node_ref();
    let say = use_phrases();
    let showing = use_feed(&source, &canvas);
    let showing = showing.borrow();
    let state = showing.feed.state();
    use_effect_with((main.clone(), state.map(layout)), |(main, layout)| {
        for &(name, value) in layout.iter().flatten() {
            parts::set_style(main, name, &value.to_string());
        }
    });
    let names = parts::names(showing.players().into_iter(), say);
    html! {
        <main class="embed" ref={main}>
            <div class="board-area">{parts::board(&showing, &canvas, say)}</div>
            <ol class="scoreboard" translate="no">
                if let Some(state) = state.filter(|state| state.game_id.is_some()) {
                    for (seat, name) in names.into_iter().enumerate() {
                        <li class={parts::seat_classes(&state.position, seat)}>
                            <bdi>{name}</bdi>
                            <b title={parts::figure_label(&state.position, say)}>{figure(&state.position, seat)}</b>
                        </li>
                    }
                }
            </ol>
        </main>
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
