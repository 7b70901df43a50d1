//! The hooks that self-contained screens are built from.

mod dismissal;
mod feed;
mod fetch;

use std::{cell::RefCell, ops::ControlFlow, rc::Rc, time::Duration};

use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, UnwrapThrowExt, closure::Closure};
use web_sys::{HtmlElement, ResizeObserver};
use yew::{platform::time::sleep, prelude::*};

pub use self::{
    dismissal::use_dismissal,
    feed::use_feed,
    fetch::{Fetched, use_fetch},
};
use super::browser::{http, input, task, wake_lock::WakeLock};
use crate::{connection::parse, shell::Notice};

const POLL_INTERVAL: Duration = Duration::from_secs(3);

/// Calls the closure that `start` returns before each frame.
///
/// The closure is dropped as soon as `deps` changes or the component goes, even in a hidden tab.
#[hook]
pub fn use_frames<D, S, F>(deps: D, start: S)
where
    D: PartialEq + 'static,
    S: FnOnce(&D) -> F + 'static,
    F: FnMut() + 'static,
{
    use_effect_with(deps, |deps| {
        let owner = Rc::new(RefCell::new(start(deps)));
        let on_frame = Rc::downgrade(&owner);
        input::on_frames(move || {
            let Some(on_frame) = on_frame.upgrade() else { return ControlFlow::Break(()) };
            on_frame.borrow_mut()();
            ControlFlow::Continue(())
        });
        move || drop(owner)
    });
}

/// Runs the future that `start` returns, and cancels it when `deps` changes or the component goes.
#[hook]
pub fn use_task<D, S, F>(deps: D, start: S)
where
    D: PartialEq + 'static,
    S: FnOnce(&D) -> F + 'static,
    F: Future<Output = ()> + 'static,
{
    use_effect_with(deps, |deps| {
        let task = task::spawn_abortable(start(deps));
        move || task.abort()
    });
}

/// A number that goes up every few seconds. As the version of a fetch, it makes that fetch poll.
#[hook]
pub fn use_poll_count() -> u32 {
    let count = use_state(|| 0);
    let setter = count.setter();
    use_task(*count, move |&count| async move {
        sleep(POLL_INTERVAL).await;
        setter.set(count + 1);
    });
    *count
}

/// Fetches the JSON at `url` with the bearer `token`, and again when `version` changes. The result
/// is `None` until the first answer, and always if there is no token.
#[hook]
pub fn use_private_fetch<T, V>(
    url: &'static str,
    token: Option<&str>,
    version: V,
) -> UseStateHandle<Option<Result<T, Notice>>>
where
    T: DeserializeOwned + 'static,
    V: PartialEq + 'static,
{
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_task((token.map(str::to_owned), version), move |(token, _)| {
        let response = token.as_deref().map(|token| http::get_as(url, Some(token)));
        async move {
            if let Some(response) = response {
                setter.set(Some(parse(&response.await)));
            }
        }
    });
    answer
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

/// Keeps the display awake for as long as the component lasts.
#[hook]
pub fn use_wake_lock() {
    use_memo((), |()| WakeLock::acquire());
}
