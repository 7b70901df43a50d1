//! The address bar, and absolute URLs. [`crate::route`] parses and prints the page's addresses.

use snake_shared::{ids::SeatKey, names::RoomName};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Url;

use super::{history, window};
use crate::{
    route::{LinkSecrets, Query, Route, Screen},
    shell::Shell,
};

pub fn query() -> String {
    window().location().search().unwrap_or_default()
}

pub fn route() -> Route {
    Route::parse(&query())
}

/// Whether this document is an embed.
///
/// The relay lets only `/embed` be framed. Any framed document counts as one all the same, because
/// a proxy can make the relay and the browser disagree about the path.
pub fn is_embed() -> bool {
    let is_top_level = window().top().is_ok_and(|top| top == Some(window()));
    !is_top_level || path().ends_with("/embed")
}

pub fn path() -> String {
    window().location().pathname().unwrap_or_default()
}

pub fn secrets() -> LinkSecrets {
    LinkSecrets::parse(&window().location().hash().unwrap_or_default())
}

/// Moves the secrets out of the address bar, from where they would be copied and screenshotted.
///
/// A join code stays until it has been used, so that a reload brings its form back, and a link that
/// opened inside a chat application can be passed on to a browser.
pub fn take_secrets() -> LinkSecrets {
    let secrets = secrets();
    if !secrets.is_empty() && !secrets.is_only_a_join_code() {
        clear_fragment();
    }
    secrets
}

pub fn clear_fragment() {
    history::replace(&(path() + &query()));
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

/// An absolute URL that works on other machines too, where a loopback address would not.
pub fn for_others(relative: &str, shell: &Shell) -> String {
    match shell.connection.info().and_then(|info| info.public_url.as_deref()) {
        Some(public_url) if is_loopback() => {
            format!("{public_url}{}", relative.trim_start_matches("./"))
        }
        _ => absolute(relative),
    }
}

/// The address that lets anyone watch `screen`. It never holds the token.
pub fn public_link(shell: &Shell, screen: Screen) -> String {
    let mut route = shell.route_to(screen);
    let has_players = shell.connection.info().is_some_and(|info| info.has_players);
    if route.screen.is_invitation() {
        route.room.clear();
    } else if has_players && route == Route::default() {
        route.room = RoomName::default().to_string();
    }
    for_others(&route.href(), shell)
}

/// The link that admits a guest to one seat of the page's room.
pub fn guest_link(shell: &Shell, seat: &SeatKey) -> String {
    format!("{}#seat={}", public_link(shell, Screen::Play), seat.as_str())
}

pub fn room_socket(room: &str) -> String {
    socket(&format!("ws{}", Query::default().with("room", room)))
}

pub fn socket(relative: &str) -> String {
    // This also turns `https` into `wss`.
    absolute(relative).replacen("http", "ws", 1)
}
