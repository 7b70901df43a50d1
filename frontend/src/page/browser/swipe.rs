//! Swipes on the board.

use std::cell::Cell;

use snake_shared::engine::Direction;
use wasm_bindgen::JsCast;
use web_sys::{Event, PointerEvent};

use super::{find, is_within};

/// A finger must move this far to make a swipe.
const SWIPE_PX: i32 = 20;

/// One finger on the board. It can turn several times without lifting.
#[derive(Default)]
pub struct Swipe {
    from: Cell<Option<(i32, i32)>>,
    last: Cell<Option<Direction>>,
}

impl Swipe {
    /// Takes a pointer event, and returns the direction of the swipe that it completes.
    pub fn follow(&self, event: &Event) -> Option<Direction> {
        let pointer = event.dyn_ref::<PointerEvent>()?;
        let x = pointer.client_x();
        let y = pointer.client_y();
        if event.type_() != "pointermove" {
            let begins = event.type_() == "pointerdown"
                && pointer.pointer_type() != "mouse"
                && is_within(event, ".frame")
                && !is_within(event, "input")
                && find(".frame[data-swipes]").is_some();
            self.from.set(begins.then_some((x, y)));
            self.last.set(None);
            return None;
        }
        let (from_x, from_y) = self.from.get()?;
        let direction = match (x - from_x, y - from_y) {
            (dx, dy) if dx.abs().max(dy.abs()) < SWIPE_PX => return None,
            (dx, dy) if dx > dy.abs() => Direction::Right,
            (dx, dy) if -dx > dy.abs() => Direction::Left,
            (_, dy) if dy > 0 => Direction::Down,
            _ => Direction::Up,
        };
        self.from.set(Some((x, y)));
        let is_new = self.last.replace(Some(direction)) != Some(direction);
        (is_new && is_accepted(direction)).then_some(direction)
    }
}

/// The frame names the swipes that it accepts, and the style sheet lets any other drag scroll.
fn is_accepted(direction: Direction) -> bool {
    let frame = match direction {
        Direction::Left | Direction::Right => ".frame[data-swipes]",
        Direction::Up | Direction::Down => ".frame[data-swipes=all]",
    };
    find(frame).is_some()
}
