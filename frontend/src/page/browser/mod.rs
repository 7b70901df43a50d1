//! The browser's services, each behind a few plain functions.

pub mod address;
mod clicks;
pub mod clipboard;
pub mod download;
pub mod files;
pub mod history;
pub mod http;
pub mod input;
pub mod listener;
pub mod socket;
pub mod speaker;
pub mod storage;
mod swipe;
pub mod task;
pub mod wake_lock;
pub mod worker;

use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{
    Document, Element, Event, FocusOptions, HtmlElement, MediaQueryList, ScrollIntoViewOptions,
    ScrollLogicalPosition, Window,
};
use yew::NodeRef;

use crate::{language::Language, shell::ActionTime};

pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn now() -> f64 {
    window().performance().unwrap_throw().now()
}

pub fn time() -> ActionTime {
    let date = js_sys::Date::new_0();
    let local_minutes = date.get_time() / 60_000.0 - date.get_timezone_offset();
    ActionTime { now: now(), today: (local_minutes / (24.0 * 60.0)) as u32 }
}

pub fn media(query: &str) -> MediaQueryList {
    window().match_media(query).unwrap_throw().unwrap_throw()
}

pub fn random() -> u64 {
    (js_sys::Math::random() * u64::MAX as f64) as u64
}

/// Whether the screen is a phone's, either way up. `layout.css` has the same two sizes.
pub fn is_compact() -> bool {
    media("(max-width: 52rem), (max-height: 30rem)").matches()
}

/// Moves the focus, and does not scroll.
pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        focus_in_place(&element);
    }
}

fn focus_in_place(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

/// Scrolls as little as brings the element into view.
pub fn reveal(selector: &str) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    if let Some(element) = find(selector) {
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Whether the focus is on an element that can use it.
pub fn has_focus() -> bool {
    document()
        .active_element()
        .is_some_and(|element| matches!(element.matches("body, :disabled"), Ok(false)))
}

/// Whether the target of `event` is inside an element that matches `selector`.
pub fn is_within(event: &Event, selector: &str) -> bool {
    closest(event, selector).is_some()
}

fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

pub fn language() -> Language {
    Language::of(&window().navigator().language().unwrap_or_default())
}

/// Whether the theme is dark. `choice` is the user's, which takes precedence over the browser's.
pub fn is_dark(choice: Option<bool>) -> bool {
    choice.unwrap_or_else(|| media("(prefers-color-scheme: dark)").matches())
}

/// Sets the language and theme on the root element, which is outside the component tree.
pub fn apply_look(language: Language, dark: Option<bool>) {
    let root = document().document_element().unwrap_throw();
    let say = language.phrases();
    let _ = root.set_attribute("lang", say.tag);
    root.set_class_name(match dark {
        Some(true) => "dark",
        Some(false) => "light",
        None => "",
    });
    document().set_title(say.page_title);
}

/// Sets a CSS property on an element. The content security policy forbids a `style` attribute.
pub fn set_style(element: &NodeRef, name: &str, value: &str) {
    if let Some(element) = element.cast::<HtmlElement>() {
        let _ = element.style().set_property(name, value);
    }
}
