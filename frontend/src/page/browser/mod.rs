//! The browser's services, each behind a few plain functions.

pub mod address;
mod clicks;
pub mod clipboard;
pub mod download;
pub mod history;
pub mod http;
pub mod input;
pub mod socket;
pub mod speaker;
pub mod storage;
mod swipe;

use crate::{
    language::{Language, Phrases},
    model::Settings,
};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{
    Document, Element, Event, FocusOptions, HtmlElement, MediaQueryList, ScrollIntoViewOptions,
    ScrollLogicalPosition, Window,
};

pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn now() -> f64 {
    window().performance().unwrap_throw().now()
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
    find(selector).inspect(focus_in_place);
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
    find(selector)
        .inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}

/// Whether the focus is on an element that can use it.
pub fn has_focus() -> bool {
    document().active_element().is_some_and(|it| matches!(it.matches("body, :disabled"), Ok(false)))
}

fn is_within(event: &Event, selector: &str) -> bool {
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

pub fn is_dark(settings: &Settings) -> bool {
    settings.dark.unwrap_or_else(|| media("(prefers-color-scheme: dark)").matches())
}

/// Sets the language and theme on the root element, which is outside the component tree.
pub fn apply_look(language: Language, dark: Option<bool>) {
    let root = document().document_element().unwrap_throw();
    let say = language.phrases();
    let _ = root.set_attribute("lang", say.tag);
    if let Some(dark) = dark {
        root.set_class_name(if dark { "dark" } else { "light" });
    }
    document().set_title(say.page_title);
}

/// A Unix time in milliseconds, as a date and time.
pub fn date_text(unix_ms: i64, say: &Phrases) -> String {
    let options = js_sys::JSON::parse(r#"{"dateStyle":"medium","timeStyle":"short"}"#);
    date(unix_ms).to_locale_string(say.tag, &options.unwrap_throw()).into()
}

/// A Unix time in milliseconds, on a 24-hour clock.
pub fn time_text(unix_ms: i64) -> String {
    date(unix_ms).to_locale_time_string("en-GB").into()
}

/// A number to one decimal place. Rust's own code for that would add kilobytes to the page.
pub fn tenths(value: f64) -> String {
    let rounded = js_sys::Number::from((value * 10.0).round() / 10.0);
    String::from(rounded.to_fixed(1).unwrap_throw()).replace('-', "−")
}

/// The local date, in days since 1970.
pub fn today() -> u32 {
    let now = js_sys::Date::new_0();
    ((now.get_time() / 60_000.0 - now.get_timezone_offset()) / (24.0 * 60.0)) as u32
}

fn date(unix_ms: i64) -> js_sys::Date {
    js_sys::Date::new(&JsValue::from_f64(unix_ms as f64))
}
