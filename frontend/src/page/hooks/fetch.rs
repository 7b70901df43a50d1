//! Fetching a screen's data from the relay.

use std::{
    any::Any,
    cell::{Ref, RefCell},
    collections::HashMap,
    rc::Rc,
};

use serde::de::DeserializeOwned;
use yew::prelude::*;

use crate::{
    app::Action,
    connection::{Fetch, Load, OnReturn},
    page::{
        browser::{http, task},
        context::{Message, use_app, use_dispatch},
    },
};

thread_local! {
    /// The latest data of each URL. It outlives its component, so that a screen which is visited
    /// again has its content at once, and the browser can restore the scroll position.
    static CACHE: RefCell<HashMap<String, Rc<dyn Any>>> = RefCell::default();
}

/// The data that [`use_fetch`] returns.
#[derive(Clone)]
pub struct Fetched<T> {
    fetch: Rc<RefCell<Fetch<T>>>,
    dispatch: Callback<Message>,
}

impl<T> Fetched<T> {
    pub fn read(&self) -> Ref<'_, Load<T>> {
        Ref::map(self.fetch.borrow(), |fetch| &fetch.load)
    }

    /// Changes the data, if it has arrived, and renders the screen again.
    pub fn modify<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        let result = self.fetch.borrow_mut().load.ready_mut().map(change);
        self.dispatch.emit(Message::Render);
        result
    }
}

/// Fetches the JSON at `url` on each visit to the screen, and again after an outage that made it
/// fail.
///
/// The request carries no token, so it gets what any viewer would. For `api/info`, whose answer
/// depends on the token, read `shell.connection.info()` instead.
#[hook]
pub fn use_fetch<T>(url: &str, on_return: OnReturn) -> Fetched<T>
where
    T: DeserializeOwned + 'static,
{
    let app = use_app();
    let shell = &app.read().shell;
    let dispatch = use_dispatch();
    let fetch = cached::<T>(url);

    use_effect_with((url.to_owned(), shell.visit, shell.is_online()), {
        let fetch = fetch.clone();
        let dispatch = dispatch.clone();
        move |(url, visit, is_online)| {
            let is_wanted = fetch.borrow_mut().follow(*visit, *is_online, on_return);
            dispatch.emit(Message::Render);
            if is_wanted {
                let response = http::get_as(url, None);
                task::spawn(async move {
                    let body = response.await;
                    fetch.borrow_mut().receive(&body);
                    dispatch.emit(Message::Render);
                });
            }
        }
    });

    use_waiting(fetch.borrow().load.is_pending());

    Fetched { fetch, dispatch }
}

/// Reports that the user is waiting, so that the watchdog notices a relay that hangs sooner.
#[hook]
fn use_waiting(is_waiting: bool) {
    let report = use_dispatch().reform(|is_waiting| Action::Waiting(is_waiting).into());
    use_effect_with(is_waiting, move |&is_waiting| {
        if is_waiting {
            report.emit(true);
        }
        move || {
            if is_waiting {
                report.emit(false);
            }
        }
    });
}

fn cached<T: 'static>(url: &str) -> Rc<RefCell<Fetch<T>>> {
    CACHE.with_borrow_mut(|cache| {
        let new = || Rc::new(RefCell::new(Fetch::<T>::default())) as Rc<dyn Any>;
        let entry = cache.entry(url.to_owned()).or_insert_with(new);
        entry.clone().downcast().expect("a URL is always read as the same type")
    })
}
