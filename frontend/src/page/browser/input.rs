//! The events that belong to the whole window: frames, keys, clicks, swipes, drops and history.

use std::rc::Rc;

use crate::model::{Action, Key};
use snake_shared::engine::Direction;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{DragEvent, Event, File, KeyboardEvent, MouseEvent};
use yew::Callback;

use super::{
    address, clicks::Clicks, document, find, focus, history, is_compact, is_within, storage,
    swipe::Swipe, window,
};

const TEXT_FIELD: &str = "input[type=text]";
const SHARE_PANEL: &str = "#sharing";
/// The code of an Enter key that is not picking a word in an input method.
const ENTER: u32 = 13;

type Reader = Box<dyn Fn(&Event) -> Option<Action>>;

/// `on_gesture` follows each key, click and tap, after the action that it makes.
pub fn listen(dispatch: &Callback<Action>, open_file: Callback<File>, on_gesture: Callback<()>) {
    let on = |name, read: Reader| {
        let dispatch = dispatch.clone();
        add_listener(name, false, move |event| {
            read(&event).into_iter().for_each(|it| dispatch.emit(it))
        });
    };
    let clicks = Rc::new(Clicks::default());
    let filter = |name, filter: fn(&Clicks, &MouseEvent)| {
        let clicks = clicks.clone();
        add_listener(name, true, move |event| filter(&clicks, event.unchecked_ref()));
    };
    filter("pointerdown", Clicks::filter_pointer_down);
    filter("mousedown", Clicks::filter_mouse_down);
    filter("click", Clicks::filter_click);
    on("pointerdown", Box::new(dismiss_share));
    on("keydown", Box::new(|event| key_action(event.dyn_ref()?)));
    on("visibilitychange", Box::new(|_| Some(Action::Hidden(document().hidden()))));
    on("popstate", Box::new(|_| go_back()));
    on("popstate", Box::new(|_| history::cover().map(Action::ReturnedToCover)));
    on("resize", Box::new(|_| Some(Action::Compact(is_compact()))));
    on("focusin", Box::new(|event| is_within(event, TEXT_FIELD).then_some(Action::Typing)));
    on(
        "storage",
        Box::new(|_| Some(Action::Stored(storage::load_settings(), storage::load_match_keys()))),
    );
    let swipe = Rc::new(Swipe::default());
    for name in ["pointerdown", "pointermove", "pointerup", "pointercancel"] {
        let swipe = swipe.clone();
        on(name, Box::new(move |event| Some(Action::Key(Key::Arrow(swipe.follow(event)?)))));
    }
    for name in ["dragover", "drop"] {
        let open_file = open_file.clone();
        let take_file = move |event: &Event| {
            event.prevent_default();
            open_file.emit(event.dyn_ref::<DragEvent>()?.data_transfer()?.files()?.get(0)?);
            None
        };
        on(name, Box::new(take_file));
    }
    for name in ["keydown", "pointerup", "click"] {
        let on_gesture = on_gesture.clone();
        add_listener(name, false, move |_| on_gesture.emit(()));
    }
    let dispatch = dispatch.clone();
    on_frames(move || {
        dispatch.emit(Action::Frame);
        true
    });
}

/// Listens for as long as the page lasts. One that `goes_first` is called before any element's.
fn add_listener(name: &str, goes_first: bool, listener: impl Fn(Event) + 'static) {
    let listener = Closure::<dyn Fn(Event)>::new(listener).into_js_value();
    let _ = window().add_event_listener_with_callback_and_bool(
        name,
        listener.unchecked_ref(),
        goes_first,
    );
}

/// Calls `draw` before each frame, until it returns false.
pub fn on_frames(mut draw: impl FnMut() -> bool + 'static) {
    let frame = Closure::once_into_js(move || {
        if draw() {
            on_frames(draw);
        }
    });
    let _ = window().request_animation_frame(frame.unchecked_ref());
}

fn go_back() -> Option<Action> {
    // A play link pasted into an open page changes only the fragment, which loads nothing.
    if address::has_secrets() {
        let _ = window().location().reload();
    }
    Some(Action::Returned(address::route()))
}

/// A press anywhere but on the Share panel or its button closes the panel.
fn dismiss_share(event: &Event) -> Option<Action> {
    let is_outside = !is_within(event, SHARE_PANEL) && !is_within(event, ".share");
    (is_outside && find(SHARE_PANEL).is_some()).then_some(Action::ShowShare(false))
}

fn key_action(event: &KeyboardEvent) -> Option<Action> {
    if event.key() == "Escape" && find(SHARE_PANEL).is_some() {
        return Some(Action::ShowShare(false));
    }
    key(event).map(Action::Key)
}

fn key(event: &KeyboardEvent) -> Option<Key> {
    let is_shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
    if is_shortcut || is_within(event, TEXT_FIELD) {
        if event.key_code() == ENTER {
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
