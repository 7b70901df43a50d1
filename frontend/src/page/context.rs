//! What every component can reach without props: the model, the phrases, and a way to act.

use std::{
    cell::{Ref, RefCell},
    rc::Rc,
};

use crate::{
    language::{Language, Phrases},
    model::{Action, Model, Route},
};
use yew::{html::IntoPropValue, prelude::*};

/// What a component can send to the app: an action, or browser work that leads to one.
#[derive(Clone, PartialEq)]
pub enum Message {
    Act(Action),
    Visit(Route),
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

/// The model, as components read it. Only the app changes it.
///
/// It changes on every frame and may hold a long replay, so it is never copied or compared.
/// A component that uses it is drawn again when `revision` changes.
#[derive(Clone)]
pub struct SharedModel {
    pub(super) model: Rc<RefCell<Model>>,
    pub(super) revision: u64,
}

impl SharedModel {
    pub fn read(&self) -> Ref<'_, Model> {
        self.model.borrow()
    }
}

impl PartialEq for SharedModel {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

#[derive(PartialEq, Properties)]
pub struct ContextsProps {
    pub model: SharedModel,
    pub dispatch: Callback<Message>,
    pub children: Html,
}

/// Makes the hooks below work in its children.
#[component]
pub fn Contexts(ContextsProps { model, dispatch, children }: &ContextsProps) -> Html {
    html! {
        <ContextProvider<Callback<Message>> context={dispatch.clone()}>
            <ContextProvider<Language> context={model.read().language()}>
                <ContextProvider<SharedModel> context={model.clone()}>
                    {children.clone()}
                </ContextProvider<SharedModel>>
            </ContextProvider<Language>>
        </ContextProvider<Callback<Message>>>
    }
}

#[hook]
pub fn use_model() -> SharedModel {
    use_context().expect("every component is inside `Contexts`")
}

#[hook]
pub fn use_phrases() -> &'static Phrases {
    use_context::<Language>().unwrap_or_default().phrases()
}

#[hook]
pub fn use_dispatch() -> Callback<Message> {
    use_context().expect("every component is inside `Contexts`")
}

/// A click handler that sends `message`.
#[hook]
pub fn use_onclick(message: Message) -> Callback<MouseEvent> {
    use_dispatch().reform(move |_| message.clone())
}
