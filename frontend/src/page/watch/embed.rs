//! The board alone, for another site's frame.

use yew::prelude::*;

use super::{hooks::use_feed, parts};
use crate::{
    page::{browser::address, context::use_phrases},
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
    html! { <main class="embed">{parts::board(&showing.borrow(), &canvas, say)}</main> }
}
