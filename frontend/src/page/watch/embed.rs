//! The board alone, for another site's frame.

use snake_shared::engine::Size;
use yew::prelude::*;

use super::{hooks::use_feed, parts};
use crate::{
    page::{
        browser::{self, address},
        context::use_phrases,
    },
    watch::Source,
};

#[component]
pub fn Embed() -> Html {
    let source = use_memo((), |()| match address::parameter("replay") {
        Some(game_id) => {
            let from = address::parameter("turn").and_then(|turn| turn.parse().ok());
            Source::Replay { game_id, from: from.unwrap_or(0) }
        }
        None => Source::Room(address::parameter("room").unwrap_or_default()),
    });
    let (canvas, say) = (use_node_ref(), use_phrases());
    let showing = use_feed(&source, &canvas);
    let size = showing.borrow().feed.state().map(|state| state.game.size);
    use_effect_with(size, |size| size.iter().for_each(tell_style_sheet));
    html! { <main class="embed">{parts::board(&showing.borrow(), &canvas, say)}</main> }
}

/// So that a board of any shape fills its frame.
fn tell_style_sheet(size: &Size) {
    let Some(body) = browser::document().body() else { return };
    for (name, cells) in [("--columns", size.width()), ("--rows", size.height())] {
        let _ = body.style().set_property(name, &cells.to_string());
    }
}
