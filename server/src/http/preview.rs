//! The title and picture that a chat application shows for a link to a room or a replay.

use axum::http::HeaderMap;
use html_escape::encode_quoted_attribute;
use snake_render::PREVIEW_SIZE;
use snake_shared::{
    engine::{GameKind, Ruleset},
    ids::GameId,
    names::RoomName,
    text::without_sentence_end,
    wire::Player,
};
use url::Url;

use super::{page_url::page_url, query::QueryParams};
use crate::relay::Relay;

/// What the preview of a link shows.
struct Preview {
    title: String,
    picture: Url,
}

/// The HTML for the page's title and Open Graph tags, or `None` if the link needs no preview.
pub async fn tags(relay: &Relay, query: &QueryParams, headers: &HeaderMap) -> Option<String> {
    let parameter = |name| query.get(name).map(without_sentence_end);
    let page = page_url(relay, headers);
    let preview = match (parameter("replay"), parameter("view"), parameter("room")) {
        (Some(game_id), ..) => {
            let turn = parameter("turn").and_then(|turn| turn.parse().ok());
            of_replay(relay, page, game_id.into(), turn).await?
        }
        (None, Some(_), _) => return None,
        (None, None, Some(room)) => of_room(relay, page, &RoomName::parse(room).ok()?)?,
        (None, None, None) if relay.settings.is_shared() => {
            of_room(relay, page, &RoomName::default())?
        }
        // No chat application can reach a relay that is not shared.
        (None, None, None) => return None,
    };
    let title = encode_quoted_attribute(&preview.title);
    let picture = encode_quoted_attribute(preview.picture.as_str());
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

async fn of_replay(
    relay: &Relay,
    page: Url,
    game_id: GameId,
    turn: Option<u32>,
) -> Option<Preview> {
    let game = relay.read(move |store| store.summary(&game_id)).await.ok()??;
    let mut picture = picture_url(page, "games", game.game_id.as_str())?;
    picture.set_query(turn.map(|turn| format!("turn={turn}")).as_deref());
    let progress = match game.rules.kind() {
        GameKind::Classic => format!("{} points", game.score),
        GameKind::Match => format!("turn {}", turn.unwrap_or(game.turn).min(game.turn)),
    };
    let title = format!("{}{progress} · Snake replay", names_prefix(&game.players, game.rules));
    Some(Preview { title, picture })
}

fn of_room(relay: &Relay, page: Url, room: &RoomName) -> Option<Preview> {
    let live = relay.services().live.unfinished();
    let summary = live.iter().find(|summary| summary.state.room == room.as_str());
    let game = summary.map(|summary| summary.listing());
    let names = game.map(|game| names_prefix(&game.players, game.rules)).unwrap_or_default();
    let title = format!("{names}room {room} · Snake, live");
    Some(Preview { title, picture: picture_url(page, "rooms", room.as_str())? })
}

fn picture_url(mut page: Url, collection: &str, name: &str) -> Option<Url> {
    page.path_segments_mut().ok()?.pop_if_empty().extend(["api", collection, name, "preview.png"]);
    Some(page)
}

/// The players' names with a separator after them, or nothing if no player has a name.
fn names_prefix(players: &[Player], rules: Ruleset) -> String {
    let separator = match rules.kind() {
        GameKind::Classic => ", ",
        GameKind::Match => " vs ",
    };
    let names: Vec<_> =
        players.iter().map(|player| player.name.as_str()).filter(|name| !name.is_empty()).collect();
    if names.is_empty() { String::new() } else { names.join(separator) + " · " }
}
