//! The title and picture that a chat shows for a link to a room or a replay.

use axum::http::HeaderMap;
use html_escape::encode_quoted_attribute;
use snake_render::PREVIEW_SIZE;
use snake_shared::{
    engine::{GameKind, Ruleset},
    names::RoomName,
    text::without_sentence_end,
    wire::{GameSummary, Player},
};
use url::Url;

use super::{page_url::page_url, query::Parameters};
use crate::relay::Relay;

/// The page's tags for previews, or `None` if it is as good without.
///
/// No chat can reach a relay that is not shared, so there the bare address gets none.
pub async fn tags(relay: &Relay, query: &Parameters, headers: &HeaderMap) -> Option<String> {
    let named = |name| query.get(name).map(without_sentence_end);
    let mut picture = page_url(relay, headers);
    let title = if let Some(game_id) = named("replay") {
        let id = game_id.into();
        let game = relay.read(move |store| store.summary(&id)).await.ok()??;
        name_picture(&mut picture, "games", game_id)?;
        let turn = named("turn").and_then(|turn| turn.parse::<u32>().ok());
        picture.set_query(turn.map(|turn| format!("turn={turn}")).as_deref());
        game_title(&GameSummary { turn: turn.unwrap_or(game.turn).min(game.turn), ..game })
    } else if named("view").is_some() {
        return None;
    } else {
        let room = named("room").or(relay.settings.is_shared().then_some(""))?;
        let room = RoomName::parse(room).ok()?;
        name_picture(&mut picture, "rooms", room.as_str())?;
        room_title(relay, &room)
    };
    let (title, picture) =
        (encode_quoted_attribute(&title), encode_quoted_attribute(picture.as_str()));
    let (width, height) = PREVIEW_SIZE;
    Some(format!(
        r#"<title>{title}</title>
    <meta property="og:title" content="{title}" />
    <meta property="og:type" content="website" />
    <meta property="og:image" content="{picture}" />
    <meta property="og:image:width" content="{width}" />
    <meta property="og:image:height" content="{height}" />
    <meta name="twitter:card" content="summary_large_image" />"#
    ))
}

fn name_picture(url: &mut Url, kind: &str, name: &str) -> Option<()> {
    url.path_segments_mut().ok()?.pop_if_empty().extend(["api", kind, name, "preview.png"]);
    Some(())
}

fn game_title(GameSummary { rules, players, score, turn, .. }: &GameSummary) -> String {
    let figure = match rules.kind() {
        GameKind::Classic => format!("{score} points"),
        GameKind::Match => format!("turn {turn}"),
    };
    format!("{}{figure} · Snake replay", names(players, *rules))
}

fn room_title(relay: &Relay, room: &RoomName) -> String {
    let live = relay.services().live.unfinished();
    let game =
        live.iter().find(|summary| summary.state.room == room.as_str()).map(|it| it.listing());
    let names = game.map(|game| names(&game.players, game.rules)).unwrap_or_default();
    format!("{names}room {room} · Snake, live")
}

/// With a separator after them, unless there are none.
fn names(players: &[Player], rules: Ruleset) -> String {
    let names = players.iter().map(|player| &*player.name).filter(|name| !name.is_empty());
    let names = Vec::from_iter(names).join(if rules.is_match() { " vs " } else { ", " });
    if names.is_empty() { names } else { names + " · " }
}
