//! URLs. All are relative to the page, so that it works under any path.

use snake_shared::{ids::GameId, text::without_sentence_end};
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::{Url, UrlSearchParams};

use super::window;
use crate::model::{Keys, Model, Route, Screen};

pub fn parameter(name: &str) -> Option<String> {
    let query = parameters(&window().location().search().unwrap_or_default());
    Some(without_sentence_end(&query.get(name)?).to_owned())
}

pub fn route() -> Route {
    let screen = match (parameter("replay"), parameter("view").as_deref()) {
        (Some(game_id), _) => Screen::Replay {
            game_id: game_id.into(),
            turn: parameter("turn").and_then(|turn| turn.parse().ok()),
        },
        (None, Some("games")) => Screen::Games,
        (None, Some("rankings")) => Screen::Rankings,
        (None, Some("puzzles")) => {
            // What is no number is out of range, and is refused as that.
            Screen::Puzzles { number: parameter("puzzle").map(|it| it.parse().unwrap_or(u32::MAX)) }
        }
        _ => Screen::Play,
    };
    Route { room: parameter("room").unwrap_or_default(), screen }
}

pub fn href(route: &Route) -> String {
    let room = (!route.room.is_empty()).then(|| format!("room={}", encode(&route.room)));
    let (screen, detail) = match &route.screen {
        Screen::Play => (None, None),
        Screen::Games => (Some("view=games".into()), None),
        Screen::Rankings => (Some("view=rankings".into()), None),
        Screen::Puzzles { number } => {
            (Some("view=puzzles".into()), number.map(|number| format!("puzzle={number}")))
        }
        Screen::Replay { game_id, turn } => (
            Some(format!("replay={}", encode(game_id.as_str()))),
            turn.map(|turn| format!("turn={turn}")),
        ),
    };
    let query = [room, screen, detail].into_iter().flatten().collect::<Vec<_>>().join("&");
    if query.is_empty() { "./".into() } else { format!("./?{query}") }
}

/// The address with `query`, in the same room, language and theme as this one.
pub fn beside(query: &str) -> String {
    let kept = ["room", "lang", "theme"]
        .into_iter()
        .filter_map(|name| Some(format!("{name}={}", encode(&parameter(name)?))));
    let parts = Vec::from_iter(kept.chain((!query.is_empty()).then(|| query.to_owned())));
    if parts.is_empty() { "./".into() } else { format!("./?{}", parts.join("&")) }
}

/// Clears the fragment unread, so that no projector shows a token.
pub fn drop_secrets() {
    let query = window().location().search().unwrap_or_default();
    let address = window().location().pathname().unwrap_or_default() + &query;
    let _ = window().history().unwrap_throw().replace_state_with_url(
        &JsValue::NULL,
        "",
        Some(&address),
    );
}

pub fn absolute(relative: &str) -> String {
    let page = window().location().href().unwrap_or_default();
    Url::new_with_base(relative, &page).unwrap_throw().href()
}

/// Whether the page and its relay seem to be on one machine.
pub fn is_loopback() -> bool {
    let hostname = window().location().hostname().unwrap_or_default();
    matches!(hostname.as_str(), "localhost" | "127.0.0.1" | "[::1]")
}

/// As [`absolute`], but for someone else: a loopback address means nothing on another machine.
pub fn for_others(relative: &str, model: &Model) -> String {
    match model.info.as_ref().and_then(|info| info.public_url.as_deref()).filter(|_| is_loopback())
    {
        Some(public_url) => format!("{public_url}{}", relative.trim_start_matches("./")),
        None => absolute(relative),
    }
}

/// The address that lets anyone watch `screen`. It never holds the token.
pub fn public_link(model: &Model, screen: Screen) -> String {
    for_others(&href(&model.route_to(screen)), model)
}

pub fn socket(room: &str) -> String {
    as_socket(&format!("ws?room={}", encode(room)))
}

pub fn wall_socket(page: u32) -> String {
    as_socket(&format!("ws/live?paging=fixed&page={page}"))
}

fn as_socket(relative: &str) -> String {
    // `https` becomes `wss`.
    absolute(relative).replacen("http", "ws", 1)
}

pub fn game(game_id: &GameId) -> String {
    format!("api/games/{}", encode(game_id.as_str()))
}

pub fn has_secrets() -> bool {
    fragment().has("token") || fragment().has("seat")
}

/// Moves the secrets out of the address bar, from where they would be copied and screenshotted.
pub fn take_secrets(keys: &mut Keys) {
    if has_secrets() {
        let seat = fragment().get("seat").map(|key| without_sentence_end(&key).to_owned());
        keys.offered_token = fragment().get("token").or(keys.offered_token.take());
        keys.offered_seat = seat.map(Into::into).or(keys.offered_seat.take());
        let history = window().history().unwrap_throw();
        let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&href(&route())));
    }
}

fn fragment() -> UrlSearchParams {
    // A token may hold a plus sign, which in a query would mean a space.
    let hash = window().location().hash().unwrap_or_default();
    parameters(&hash.trim_start_matches('#').replace('+', "%2B"))
}

fn parameters(query: &str) -> UrlSearchParams {
    UrlSearchParams::new_with_str(query).unwrap_throw()
}

pub fn encode(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}
