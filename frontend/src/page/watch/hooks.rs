//! Small hooks that the watching screens share.

use wasm_bindgen::{JsCast, UnwrapThrowExt, closure::Closure};
use web_sys::{HtmlElement, ResizeObserver};
use yew::prelude::*;

use crate::{
    language::{Language, WatchPhrases},
    page::browser::{self, storage},
};

/// The boards arrive soon after the page loads. Scrolling any later would surprise the viewer.
const RESTORE_SCROLL_WITHIN_MS: f64 = 3000.0;

#[hook]
pub fn use_watch_phrases() -> &'static WatchPhrases {
    use_context::<Language>().unwrap_or_default().watch_phrases()
}

/// The width and height of an element's content, once it has been laid out.
#[hook]
pub fn use_size(element: &NodeRef) -> Option<(f64, f64)> {
    let size = use_state_eq(|| None);
    let setter = size.setter();
    use_effect_with(element.clone(), move |element| {
        let element: HtmlElement = element.cast().unwrap_throw();
        let measured = element.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || {
            setter.set(Some((measured.client_width().into(), measured.client_height().into())));
        });
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *size
}

/// Scrolls the wall back to where it was left. Returns the click handler that records that place.
#[hook]
pub fn use_kept_scroll(area: &NodeRef) -> Callback<MouseEvent> {
    let wanted = use_mut_ref(storage::take_wall_scroll);
    let give_up_at = *use_memo((), |()| browser::now() + RESTORE_SCROLL_WITHIN_MS);
    let scrolled = area.clone();
    use_effect(move || {
        let mut wanted = wanted.borrow_mut();
        let Some((top, area)) = wanted.zip(scrolled.cast::<HtmlElement>()) else { return };
        if browser::now() > give_up_at {
            *wanted = None;
        } else if area.scroll_height() - area.client_height() >= top {
            area.set_scroll_top(top);
            *wanted = None;
        }
    });
    use_callback(area.clone(), |_, area| {
        if let Some(area) = area.cast::<HtmlElement>() {
            storage::save_wall_scroll(area.scroll_top());
        }
    })
}
