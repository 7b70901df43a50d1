//! What every component can reach without props: the app's state, the phrases, and a way to act.

use std::{
    cell::{Ref, RefCell},
    rc::Rc,
};

use yew::{html::IntoPropValue, prelude::*};

use crate::{
    app::{Action, AppState},
    language::{Language, Phrases},
};

/// What a component can send to the root: an action, or work for the browser.
#[derive(Clone, PartialEq)]
pub enum Message {
    Act(Action),
    /// Calls back into a component that keeps its own state.
    Call(Callback<()>),
    /// Renders the page again, because data that a screen fetched has changed.
    Render,
    Copy(String),
    Open(web_sys::File),
    Download {
        url: String,
        file_name: String,
    },
    /// The user has pressed something, which lets sound begin.
    Gesture,
}

impl From<Action> for Message {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}

impl IntoPropValue<Message> for Action {
    fn into_prop_value(self) -> Message {
        self.into()
    }
}

impl IntoPropValue<Message> for Callback<()> {
    fn into_prop_value(self) -> Message {
        Message::Call(self)
    }
}

/// The app's state, as components read it. Only the root component changes it.
///
/// The state changes on every frame and may hold a long replay, so it is never copied or compared.
/// A component that uses it is rendered again when `revision` changes.
#[derive(Clone)]
pub struct AppHandle {
    pub(super) state: Rc<RefCell<AppState>>,
    pub(super) revision: u64,
    /// The canvas that the root component paints the shown game on.
    pub(super) canvas: NodeRef,
}

impl AppHandle {
    pub fn read(&self) -> Ref<'_, AppState> {
        self.state.borrow()
    }
}

impl PartialEq for AppHandle {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

/// Makes the hooks below work in `children`.
pub fn with_contexts(app: &AppHandle, dispatch: &Callback<Message>, children: Html) -> Html {
    html! {
        <ContextProvider<Callback<Message>> context={dispatch.clone()}>
            <ContextProvider<Language> context={app.read().shell.language()}>
                <ContextProvider<AppHandle> context={app.clone()}>
                    {children}
                </ContextProvider<AppHandle>>
            </ContextProvider<Language>>
        </ContextProvider<Callback<Message>>>
    }
}

#[hook]
pub fn use_app() -> AppHandle {
    use_context().expect("every component is inside `with_contexts`")
}

#[hook]
pub fn use_phrases() -> &'static Phrases {
    use_context::<Language>().unwrap_or_default().phrases()
}

#[hook]
pub fn use_dispatch() -> Callback<Message> {
    use_context().expect("every component is inside `with_contexts`")
}

/// A click handler that sends `message`.
#[hook]
pub fn use_onclick(message: Message) -> Callback<MouseEvent> {
    use_dispatch().reform(move |_| message.clone())
}
