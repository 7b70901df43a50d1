//! The events that belong to the whole window: frames, keys, clicks, swipes, drops and history.

use std::{ops::ControlFlow, rc::Rc};

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use snake_shared::engine::Direction;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{DragEvent, Event, KeyboardEvent, MouseEvent, PageTransitionEvent};
use yew::Callback;

use super::{
    address, clicks::Clicks, document, focus, history, is_compact, is_within, storage,
    swipe::Swipe, window,
};
use crate::{
    app::{AccountAction, Action, Key},
    page::context::Message,
};

const TEXT_FIELD: &str = "input[type=text], input[type=password], select";
/// The code of an Enter key that is not picking a word in an input method.
const ENTER: u32 = 13;

/// Turns the window's events into messages, for as long as the page lasts.
pub fn listen(dispatch: &Callback<Message>) {
    let clicks = Rc::new(Clicks::default());
    let filter = |name, filter: fn(&Clicks, &MouseEvent)| {
        let clicks = clicks.clone();
        add_listener(name, EventListenerPhase::Capture, move |event| {
            filter(&clicks, event.unchecked_ref());
        });
    };
    filter("pointerdown", Clicks::filter_pointer_down);
    filter("mousedown", Clicks::filter_mouse_down);
    filter("click", Clicks::filter_click);

    let actions = &dispatch.reform(Message::Act);
    forward("keydown", actions, |event| key(event.dyn_ref()?).map(Action::Key));
    forward("visibilitychange", actions, |_| Some(Action::Hidden(document().hidden())));
    forward("resize", actions, |_| Some(Action::Compact(is_compact())));
    forward("focusin", actions, |event| is_within(event, TEXT_FIELD).then_some(Action::Typing));
    forward("popstate", actions, |_| Some(read_history_entry()));
    forward("pageshow", actions, |event| {
        event.dyn_ref::<PageTransitionEvent>()?.persisted().then_some(Action::Restored)
    });
    forward("storage", actions, |_| {
        Some(Action::Stored(storage::load_settings(), storage::load_match_keys()))
    });
    forward("storage", actions, |_| {
        Some(Action::Account(AccountAction::LoginStored(storage::load_login())))
    });
    let swipe = Rc::new(Swipe::default());
    for name in ["pointerdown", "pointermove", "pointerup", "pointercancel"] {
        let swipe = swipe.clone();
        forward(name, actions, move |event| Some(Action::Key(Key::Arrow(swipe.follow(event)?))));
    }
    for name in ["dragover", "drop"] {
        forward(name, dispatch, |event| {
            event.prevent_default();
            event.dyn_ref::<DragEvent>()?.data_transfer()?.files()?.get(0).map(Message::Open)
        });
    }
    // These listeners come last, so that a gesture follows the action that it causes.
    for name in ["keydown", "pointerup", "click"] {
        forward(name, dispatch, |_| Some(Message::Gesture));
    }
    let actions = actions.clone();
    on_frames(move || {
        actions.emit(Action::Frame);
        ControlFlow::Continue(())
    });
}

/// Passes whatever `read` makes of each event called `name` to `callback`.
fn forward<T: 'static>(
    name: &'static str,
    callback: &Callback<T>,
    read: impl Fn(&Event) -> Option<T> + 'static,
) {
    let callback = callback.clone();
    add_listener(name, EventListenerPhase::Bubble, move |event| {
        if let Some(value) = read(event) {
            callback.emit(value);
        }
    });
}

fn add_listener(
    name: &'static str,
    phase: EventListenerPhase,
    listener: impl Fn(&Event) + 'static,
) {
    let options = EventListenerOptions { phase, passive: false };
    EventListener::new_with_options(&window(), name, options, listener).forget();
}

/// Calls `draw` before each frame, until it returns `Break`.
pub fn on_frames(mut draw: impl FnMut() -> ControlFlow<()> + 'static) {
    let frame = Closure::once_into_js(move || {
        if draw().is_continue() {
            on_frames(draw);
        }
    });
    let _ = window().request_animation_frame(frame.unchecked_ref());
}

fn read_history_entry() -> Action {
    // A link with a secret that is pasted into an open page changes only the fragment, which loads
    // nothing.
    if !address::secrets().is_empty() {
        let _ = window().location().reload();
    }
    Action::Returned { route: address::route(), cover: history::cover() }
}

/// The game key that `event` stands for. Its default action, such as scrolling, is prevented.
fn key(event: &KeyboardEvent) -> Option<Key> {
    let is_shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
    if is_shortcut || is_within(event, TEXT_FIELD) {
        // In a form, Enter submits, and the focus stays for what is typed next.
        if event.key_code() == ENTER && !is_within(event, "form") {
            focus("#board");
        }
        return None;
    }
    let board = document().get_element_by_id("board")?;
    let is_replay = board.get_attribute("data-phase")? == "replay";
    // Letters go by position, so that WASD is the same cluster on any layout.
    let key = match (event.key().as_str(), event.code().as_str()) {
        ("ArrowUp", _) | (_, "KeyW") => Key::Arrow(Direction::Up),
        ("ArrowDown", _) | (_, "KeyS") => Key::Arrow(Direction::Down),
        ("ArrowLeft", _) | (_, "KeyA") => Key::Arrow(Direction::Left),
        ("ArrowRight", _) | (_, "KeyD") => Key::Arrow(Direction::Right),
        (" ", _) | (_, "Space") if !is_within(event, "button, summary, [type=file]") => Key::Space,
        ("Escape", _) => Key::Escape,
        ("Home", _) if is_replay => Key::Home,
        ("End", _) if is_replay => Key::End,
        ("PageUp", _) if is_replay => Key::PageUp,
        ("PageDown", _) if is_replay => Key::PageDown,
        _ => return None,
    };
    event.prevent_default();
    // Whoever steers will expect Space to pause, not to press the button that they last pressed.
    if matches!(key, Key::Arrow(_)) && is_within(event, "button") {
        focus("#board");
    }
    // A held key scrubs through a replay, but is one press in a game.
    let repeats = is_replay && !matches!(key, Key::Space | Key::Escape);
    (!event.repeat() || repeats).then_some(key)
}
