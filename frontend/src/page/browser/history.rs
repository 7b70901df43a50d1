//! The browser's history. An entry whose state is a number belongs to the cover with that id.

use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::History;

use super::{address, window};
use crate::route::{Route, Screen};

/// Adds an entry for `route`, unless that is already on the screen, and scrolls to the top.
pub fn push(route: &Route) {
    if *route != address::route() || cover().is_some() {
        let _ = history().push_state_with_url(&JsValue::NULL, "", Some(&route.href()));
    }
    scroll_to_top();
}

/// Changes the address of the current entry.
pub fn replace(url: &str) {
    let state = history().state().unwrap_or(JsValue::NULL);
    let _ = history().replace_state_with_url(&state, "", Some(url));
}

/// The id of the cover that the current entry belongs to.
pub fn cover() -> Option<u32> {
    history().state().ok()?.as_f64().map(|id| id as u32)
}

/// Adds an entry at the same address. One cover takes the place of another.
pub fn push_cover(id: u32) {
    // Back restores the scroll position, and on a phone Rewind is pressed far below the board.
    if address::route().screen == Screen::Play {
        scroll_to_top();
    }
    let _ = match cover() {
        Some(_) => history().replace_state(&id.into(), ""),
        None => history().push_state(&id.into(), ""),
    };
}

/// Goes back from a cover's entry. Returns false if the browser had refused to add one.
pub fn pop_cover() -> bool {
    cover().is_some() && history().back().is_ok()
}

fn history() -> History {
    window().history().unwrap_throw()
}

fn scroll_to_top() {
    window().scroll_to_with_x_and_y(0.0, 0.0);
}
