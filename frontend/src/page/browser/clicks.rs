//! What holds for every control that a mouse or a finger presses.

use std::cell::RefCell;

use web_sys::{Element, MouseEvent};

use super::{closest, focus};

/// Two presses this close in time and place are a double click.
const DOUBLE_CLICK_MS: f64 = 500.0;
const DOUBLE_CLICK_PX: i32 = 24;

/// Keeps a double click from doing more than one click does.
#[derive(Default)]
pub struct Clicks {
    /// The last click that was let through, and its control.
    last: RefCell<Option<(MouseEvent, Element)>>,
}

impl Clicks {
    /// Sees each `click` before any element does.
    pub fn screen_click(&self, event: &MouseEvent) {
        // A keyboard's clicks count as 0.
        let control = closest(event, "button, a, summary").filter(|_| event.detail() > 0);
        let Some(control) = control else { return };
        // Whoever clicks expects Space to go to the game, and not to press that control again.
        focus("#board");
        // Another control may have come under the pointer since the first click.
        let is_same = self.last.borrow().as_ref().is_some_and(|(_, last)| *last == control);
        let is_meant = match event.detail() {
            1 => true,
            2 => is_same && closest(event, ".repeats").is_some(),
            _ => is_same,
        };
        if !is_meant {
            event.stop_propagation();
            event.prevent_default();
        } else if closest(event, ".pad").is_none() {
            self.last.replace(Some((event.clone(), control)));
        }
    }

    /// Likewise each `pointerdown`, on which the arrow keys act, and which has no count.
    pub fn screen_press(&self, event: &MouseEvent) {
        let is_second = self.last.borrow().as_ref().is_some_and(|(first, _)| {
            let (dx, dy) =
                (event.client_x() - first.client_x(), event.client_y() - first.client_y());
            event.time_stamp() - first.time_stamp() < DOUBLE_CLICK_MS
                && dx.abs().max(dy.abs()) < DOUBLE_CLICK_PX
        });
        if is_second {
            event.stop_propagation();
        }
    }
}
