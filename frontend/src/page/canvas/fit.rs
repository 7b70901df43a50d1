//! Keeps a canvas the size of its parent element, with one pixel for each of the screen's.

use std::{cell::Cell, rc::Rc};

use snake_shared::engine::Size;
use wasm_bindgen::{JsCast, UnwrapThrowExt, closure::Closure};
use web_sys::{Element, HtmlCanvasElement, ResizeObserver};

use crate::page::browser;

/// Measures the parent only when it is resized, because measuring forces a layout, which would cost
/// more on each frame than all of the drawing.
pub struct Fit {
    observer: ResizeObserver,
    parent: Option<Element>,
    /// The parent's width in CSS pixels.
    parent_width: i32,
    is_resized: Rc<Cell<bool>>,
}

impl Fit {
    pub fn new() -> Self {
        let is_resized = Rc::new(Cell::new(false));
        let flag = is_resized.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || flag.set(true)).into_js_value();
        let observer = ResizeObserver::new(on_resize.unchecked_ref()).unwrap_throw();
        Self { observer, parent: None, parent_width: 0, is_resized }
    }

    /// Fits a board of `size` in the parent. Returns whether the canvas changed size, which clears
    /// it.
    pub fn apply(&mut self, canvas: &HtmlCanvasElement, size: Size) -> bool {
        let Some(parent) = canvas.parent_element() else { return false };
        let is_new = self.parent.as_ref() != Some(&parent);
        if is_new {
            self.observer.disconnect();
            self.observer.observe(&parent);
        }
        if self.is_resized.take() || is_new {
            self.parent_width = parent.client_width();
            self.parent = Some(parent);
        }
        let density = browser::window().device_pixel_ratio();
        let longer_side = f64::from(size.width().max(size.height()));
        let has_changed =
            resize(canvas, size, f64::from(self.parent_width) * density / longer_side);
        if has_changed {
            let css_width = (f64::from(canvas.width()) / density).round() as u32;
            canvas.style().set_property("width", &format!("{css_width}px")).ok();
        }
        has_changed
    }
}

/// Gives the canvas `cell_px` pixels for each cell. Returns whether its size changed.
pub fn resize(canvas: &HtmlCanvasElement, size: Size, cell_px: f64) -> bool {
    let width = (cell_px * f64::from(size.width())).round() as u32;
    let height = (cell_px * f64::from(size.height())).round() as u32;
    let has_changed = canvas.width() != width || canvas.height() != height;
    if has_changed {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    has_changed
}
