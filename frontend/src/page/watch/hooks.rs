//! Small hooks that the watching screens share.

use wasm_bindgen::{JsCast, UnwrapThrowExt, closure::Closure};
use web_sys::{HtmlElement, ResizeObserver};
use yew::prelude::*;

use crate::language::{Language, WatchPhrases};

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
