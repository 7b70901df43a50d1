//! Closing a panel that floats over the screen.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::page::browser;

/// While a panel is open, calls `close` on Escape, which then does nothing more, and on a press
/// outside the elements that `selector` matches.
#[hook]
pub fn use_dismissal(is_open: bool, selector: &'static str, close: Callback<()>) {
    use_effect_with(is_open, move |&is_open| {
        let listeners = is_open.then(|| listen(selector, close));
        move || drop(listeners)
    });
}

fn listen(selector: &'static str, close: Callback<()>) -> [EventListener; 2] {
    let window = browser::window();
    let on_escape = {
        let close = close.clone();
        move |event: &Event| {
            if event.dyn_ref::<KeyboardEvent>().is_some_and(|event| event.key() == "Escape") {
                event.stop_propagation();
                close.emit(());
            }
        }
    };
    let on_press = move |event: &Event| {
        if !browser::is_within(event, selector) {
            close.emit(());
        }
    };
    let capture = EventListenerOptions::run_in_capture_phase();
    [
        EventListener::new_with_options(&window, "keydown", capture, on_escape),
        EventListener::new(&window, "pointerdown", on_press),
    ]
}
