//! One press of a mouse button or a finger does one thing, to the control that it landed on.
//!
//! A browser sends a tap's `click` to whatever is under the finger when it lifts, and a double
//! click's second half to whatever the first half brought there. Both are dropped here.

use std::cell::RefCell;

use web_sys::{Element, MouseEvent};

use super::{closest, focus, is_within};

const CONTROLS: &str = "button, a, summary, label, [type=range], #board";
/// The controls that do not keep the focus after a click.
const BUTTONS: &str = "button, a, summary";
/// The controls that act on `pointerdown`, and not on `click`.
const INSTANT_KEYS: &str = ".instant";
/// The controls on which a double click counts twice.
const REPEATING: &str = ".repeats";

/// Two presses this close in time and place are a double click.
const DOUBLE_CLICK_MS: f64 = 500.0;
const DOUBLE_CLICK_PX: i32 = 24;
/// A pointer that moves this far over the board is dragging, and not clicking a cell.
const DRAG_PX: i32 = 10;

/// A `pointerdown` or a `click`, and the control that it was on.
struct Press {
    event: MouseEvent,
    control: Element,
}

impl Press {
    fn of(event: &MouseEvent) -> Option<Self> {
        Some(Self { event: event.clone(), control: closest(event, CONTROLS)? })
    }

    fn distance_to(&self, other: &MouseEvent) -> i32 {
        let across = other.client_x() - self.event.client_x();
        let down = other.client_y() - self.event.client_y();
        across.abs().max(down.abs())
    }

    fn is_on(&self, selector: &str) -> bool {
        self.control.matches(selector).unwrap_or(false)
    }
}

/// A filter that sees each `pointerdown`, `mousedown` and `click` before any element does.
#[derive(Default)]
pub struct Clicks {
    /// The `pointerdown` whose click has yet to come.
    held: RefCell<Option<Press>>,
    /// The last click that was let through.
    last_click: RefCell<Option<Press>>,
}

impl Clicks {
    /// Keeps the second half of a double click from an instant key. A `pointerdown` has no click
    /// count, so time and distance identify it.
    pub fn filter_pointer_down(&self, event: &MouseEvent) {
        self.held.replace(Press::of(event));
        let is_second_half = self.last_click.borrow().as_ref().is_some_and(|first| {
            event.time_stamp() - first.event.time_stamp() < DOUBLE_CLICK_MS
                && first.distance_to(event) < DOUBLE_CLICK_PX
        });
        if is_second_half && is_within(event, INSTANT_KEYS) {
            event.stop_propagation();
        }
    }

    /// A tap's `mousedown` comes when the finger lifts, and would focus a field that is there by
    /// then.
    pub fn filter_mouse_down(&self, event: &MouseEvent) {
        if Press::of(event).is_some_and(|press| self.has_strayed(&press)) {
            event.prevent_default();
        }
    }

    pub fn filter_click(&self, event: &MouseEvent) {
        // A keyboard's clicks have a count of 0.
        if event.detail() == 0 {
            return;
        }
        let Some(click) = Press::of(event) else { return };
        // Whoever clicks expects Space to go to the game, and not to press that control again.
        if click.is_on(BUTTONS) {
            focus("#board");
        }
        let is_spent = self.held.borrow().as_ref().is_some_and(|held| held.is_on(INSTANT_KEYS));
        if is_spent || self.has_strayed(&click) || self.is_unwanted_repeat(&click) {
            event.stop_propagation();
            event.prevent_default();
        } else if !click.is_on(INSTANT_KEYS) {
            self.last_click.replace(Some(click));
        }
        self.held.take();
    }

    /// Whether the pointer went down on something other than what it has come up on.
    fn has_strayed(&self, release: &Press) -> bool {
        self.held.borrow().as_ref().is_some_and(|held| {
            let is_drag = held.is_on("#board") && held.distance_to(&release.event) > DRAG_PX;
            held.control != release.control || is_drag
        })
    }

    fn is_unwanted_repeat(&self, click: &Press) -> bool {
        let last_click = self.last_click.borrow();
        let is_same_control = last_click.as_ref().is_some_and(|last| last.control == click.control);
        match click.event.detail() {
            1 => false,
            2 => !(is_same_control && click.is_on(REPEATING)),
            _ => !is_same_control,
        }
    }
}
