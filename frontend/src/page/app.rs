//! The root component: it feeds the model, carries out its effects and has it drawn.

use std::{cell::RefCell, rc::Rc};

use snake_frontend::{
    language::Language,
    model::{Action, Effect, Model, Settings},
};
use yew::prelude::*;

use super::{
    browser::{self, address, clipboard, http, input, socket::Socket, storage},
    canvas::Painter,
    context::{Contexts, Message, SharedModel},
    view::Page,
};

pub struct App {
    shared: SharedModel,
    socket: Socket,
    painter: Painter,
    board: NodeRef,
    dispatch: Callback<Message>,
    /// What to focus after the next render, which may be the one that makes it.
    focus: Option<&'static str>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let on_action = context.link().callback(Message::Act);
        let route = address::route();
        let mut keys = storage::load_keys(&route.room);
        address::take_secrets(&mut keys);
        let entropy = (js_sys::Math::random() * u64::MAX as f64) as u64;
        keys.tab.get_or_insert_with(|| entropy.to_string());
        storage::save_keys(&route.room, &keys);
        let language = browser::window().navigator().language().unwrap_or_default();
        let settings = Settings::read(&storage::load_settings());
        let model = Model::new(settings, keys, Language::of(&language), entropy);
        browser::apply_preferences(&model);
        input::listen(&on_action, context.link().callback(Message::Open));
        let mut app = Self {
            shared: SharedModel { model: Rc::new(RefCell::new(model)), revision: 0 },
            socket: Socket::open(address::socket(&route.room), on_action),
            painter: Painter::new(),
            board: NodeRef::default(),
            dispatch: context.link().callback(|message: Message| message),
            focus: None,
        };
        app.act(Action::Hidden(browser::document().hidden()));
        app.act(Action::Arrived(route));
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => return self.act(action),
            Message::Visit(route) => {
                address::push(&route);
                return self.act(Action::Arrived(route));
            }
            Message::Copy(text) => clipboard::copy(text, self.on_action()),
            Message::Open(file) => http::read_file(file, self.on_action()),
        }
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! {
            <Contexts model={self.shared.clone()} dispatch={&self.dispatch}>
                <Page board={&self.board} />
            </Contexts>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.focus.take().into_iter().for_each(browser::focus);
    }
}

impl App {
    /// Applies `action`, and returns whether the document needs drawing again.
    fn act(&mut self, action: Action) -> bool {
        let (now, is_frame) = (browser::now(), action == Action::Frame);
        let has_changed = self.shared.model.borrow_mut().update(action, now);
        self.shared.revision += u64::from(has_changed);
        let effects = self.shared.model.borrow_mut().take_effects();
        for effect in effects {
            self.perform(effect);
        }
        if is_frame && let Some(canvas) = self.board.cast() {
            self.painter.paint(&canvas, &self.shared.read(), now);
        }
        has_changed
    }

    fn perform(&mut self, effect: Effect) {
        let model = self.shared.read();
        match effect {
            Effect::Send(message) => self.socket.send(&message),
            Effect::SendExtra(message) => self.socket.send(&message),
            Effect::Fetch(resource) => {
                http::fetch(resource, model.keys.token.clone(), self.on_action());
            }
            Effect::SaveSettings => {
                storage::save_settings(&model.settings);
                browser::apply_preferences(&model);
            }
            Effect::SaveKeys => storage::save_keys(&model.route.room, &model.keys),
            Effect::FocusBoard => self.focus = Some("#board"),
            Effect::FocusPanel => self.focus = Some(".tabs [aria-pressed=true]"),
            Effect::Reconnect => self.socket.reconnect(),
            Effect::CloseSocket => self.socket.close(),
        }
    }

    fn on_action(&self) -> Callback<Action> {
        self.dispatch.reform(Message::Act)
    }
}
