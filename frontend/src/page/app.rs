//! The root component: it feeds the model, carries out its effects and has it drawn.

use std::{cell::RefCell, rc::Rc};

use yew::prelude::*;

use super::{
    browser::{
        self, address, clipboard, download, history, http, input, socket::Socket, speaker::Speaker,
        storage,
    },
    canvas::{Painter, Scene},
    context::{Contexts, Message, SharedModel},
    view::Page,
};
use crate::model::{Action, Effect, Model};

pub struct App {
    shared: SharedModel,
    socket: Socket,
    painter: Painter,
    board: NodeRef,
    dispatch: Callback<Message>,
    speaker: Speaker,
    /// What to focus and what to scroll to after the next render, which may be the one that makes them.
    focus: Option<&'static str>,
    reveal: Option<&'static str>,
    /// Whether something had the focus before that render, which may remove or disable it.
    had_focus: bool,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let on_action = context.link().callback(Message::Act);
        let route = address::route();
        let mut keys = storage::load_keys(&route.room);
        address::take_secrets(&mut keys);
        storage::save_tab_keys(&route.room, &keys);
        let model =
            Model::new(storage::load_settings(), keys, browser::language(), browser::random());
        browser::apply_look(model.language(), model.settings.dark);
        let on_gesture = context.link().callback(|()| Message::Gesture);
        input::listen(&on_action, context.link().callback(Message::Open), on_gesture);
        let mut app = Self {
            shared: SharedModel { model: Rc::new(RefCell::new(model)), revision: 0 },
            socket: Socket::default(),
            painter: Painter::new(),
            board: NodeRef::default(),
            dispatch: context.link().callback(|message: Message| message),
            speaker: Speaker::default(),
            focus: None,
            reveal: None,
            had_focus: false,
        };
        let on_text = move |text| heard(text).into_iter().for_each(|action| on_action.emit(action));
        app.socket.connect(address::socket(&route.room), on_text.into());
        app.act(Action::Hidden(browser::document().hidden()));
        app.act(Action::Compact(browser::is_compact()));
        app.act(Action::Arrived(route));
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => return self.act(action),
            Message::Visit(route) => {
                history::push(&route);
                return self.act(Action::Arrived(route));
            }
            Message::Copy(text) => clipboard::copy(text, self.on_action()),
            Message::Open(file) => http::read_file(file, self.on_action()),
            Message::Download { url, file_name } => {
                download::start(url, file_name, self.on_action())
            }
            Message::Gesture if self.shared.read().settings.muted => {}
            Message::Gesture => self.speaker.wake(),
        }
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        // A browser that translates the page takes its text out of our hands, so a new language gets new elements.
        let language = self.shared.read().language().phrases().tag;
        html! {
            <Contexts model={self.shared.clone()} dispatch={&self.dispatch}>
                <Page key={language} board={&self.board} />
            </Contexts>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let has_lost_focus = std::mem::take(&mut self.had_focus) && !browser::has_focus();
        let focus = self.focus.take().or(has_lost_focus.then_some("#board"));
        focus.into_iter().for_each(browser::focus);
        self.reveal.take().into_iter().for_each(browser::reveal);
    }
}

impl App {
    /// Applies `action`, and returns whether the document needs drawing again.
    fn act(&mut self, action: Action) -> bool {
        if matches!(action, Action::Arrived(_) | Action::Returned(_)) {
            self.act(Action::Today(browser::today()));
        }
        let (now, is_frame) = (browser::now(), action == Action::Frame);
        let may_change_look = matches!(action, Action::Stored(..) | Action::Set(_));
        let has_changed = self.shared.model.borrow_mut().update(action, now);
        self.shared.revision += u64::from(has_changed);
        self.had_focus |= has_changed && browser::has_focus();
        let effects = self.shared.model.borrow_mut().take_effects();
        for effect in effects {
            self.perform(effect);
        }
        let model = self.shared.read();
        if may_change_look {
            browser::apply_look(model.language(), model.settings.dark);
        }
        if is_frame && let Some(canvas) = self.board.cast() {
            let (game, marks) = (&model.shown().position, model.marks());
            let (own_snake, step_ms) = (model.own_snake_index(), model.step_ms());
            self.painter.paint(&canvas, Scene { game, marks, own_snake, step_ms }, now);
        }
        has_changed
    }

    fn perform(&mut self, effect: Effect) {
        let model = self.shared.read();
        match effect {
            Effect::Send(message) => self.socket.send(&message),
            Effect::Fetch(resource) => {
                http::fetch(resource, model.token(), self.on_action());
            }
            Effect::Visit(route) => self.dispatch.emit(Message::Visit(route)),
            Effect::PushCover(id) => history::push_cover(id),
            Effect::PopCover => {
                if !history::pop_cover() {
                    self.on_action().emit(Action::Returned(address::route()));
                }
            }
            Effect::Save(setting) => storage::save_setting(setting),
            Effect::SaveMatchKey(key) => storage::save_match_key(key),
            Effect::SaveToken(token) => storage::save_token(&token),
            Effect::SaveTabKeys => storage::save_tab_keys(&model.route.room, &model.keys),
            Effect::FocusBoard => self.focus = Some("#board"),
            Effect::FocusPanel => (self.focus, self.reveal) = (Some(".panel"), Some(".panels")),
            Effect::ShowBoard => self.reveal = Some(".stage"),
            Effect::Sound(cue) => self.speaker.play(cue),
            Effect::Vibrate(cue) => self.speaker.vibrate(cue),
            Effect::Reconnect => self.socket.reconnect(),
            Effect::CloseSocket => self.socket.close(),
        }
    }

    fn on_action(&self) -> Callback<Action> {
        self.dispatch.reform(Message::Act)
    }
}

/// What a socket's message, or its loss, means.
fn heard(text: Option<String>) -> Option<Action> {
    let Some(text) = text else { return Some(Action::Disconnected) };
    serde_json::from_str(&text).ok().map(Action::Received)
}
