//! The root component, which owns the app's state and the browser's resources.

use std::{cell::RefCell, ops::ControlFlow, rc::Rc};

use snake_shared::{names::RoomName, wire::ServerMessage};
use yew::prelude::*;

use super::{
    browser::{
        self, address, clipboard, download, files, history, http, input, socket::Socket,
        speaker::Speaker, storage, task, worker::Worker,
    },
    canvas::{BoardFrame, Painter},
    context::{AppHandle, Message, use_app, with_contexts},
    header::header,
    prompts::prompts,
    web_mcp::WebMcp,
    widgets::Text,
};
use crate::{
    app::{Action, AppState, Startup},
    language::Language,
    route::{LinkSecrets, Query, Screen},
    screens::{
        self,
        play::{Panel, PanelAction},
    },
    shell::{Effect, Shell},
};

pub struct Root {
    app: AppHandle,
    dispatch: Callback<Message>,
    socket: Option<Socket>,
    painter: Painter,
    speaker: Speaker,
    worker: Worker,
    /// The language and theme that the document has.
    look: Option<(Language, Option<bool>)>,
    after_render: AfterRender,
}

/// Work that must wait for the next render, which may be the one that creates its element.
#[derive(Default)]
struct AfterRender {
    focus: Option<&'static str>,
    reveal: Option<&'static str>,
    /// Whether some element had the focus before the render, which may remove or disable it.
    had_focus: bool,
}

impl Component for Root {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let mut route = address::route();
        let panel = Query::parse(&address::query()).get("panel").and_then(Panel::named);
        let mut secrets = address::take_secrets();
        let admission = secrets.admission.take();
        let login = storage::load_login();
        // A guest link that names no room is for the default room, and not for a player's home.
        if secrets.seat.is_some() && login.is_some() && route.room.is_empty() {
            route.room = RoomName::default().to_string();
            history::replace(&route.href());
        }
        // A projector has no use for a token, so the wall and TV do not keep one.
        let secrets = if route.screen.is_relay_wide() { LinkSecrets::default() } else { secrets };
        storage::save_offers(&route.room, &secrets);
        let state = AppState::new(Startup {
            settings: storage::load_settings(),
            watch_options: storage::load_watch_options(),
            credentials: storage::load_credentials(&route.room, secrets.token),
            login,
            admission,
            seat_keys: storage::load_seat_keys(&route.room, secrets.seat),
            browser_language: browser::language(),
            entropy: browser::random(),
        });
        let mut root = Self {
            app: AppHandle {
                state: Rc::new(RefCell::new(state)),
                revision: 0,
                canvas: NodeRef::default(),
            },
            dispatch: context.link().callback(|message: Message| message),
            socket: None,
            painter: Painter::new(),
            speaker: Speaker::default(),
            worker: Worker::default(),
            look: None,
            after_render: AfterRender::default(),
        };
        input::listen(&root.dispatch);
        root.act(Action::Loaded(route));
        root.act(Action::Hidden(browser::document().hidden()));
        root.act(Action::Compact(browser::is_compact()));
        if let Some(panel) = panel {
            root.act(Action::Panel(PanelAction::JumpTo(panel)));
        }
        root
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => return self.act(action),
            Message::Render => {
                self.app.revision += 1;
                return true;
            }
            Message::Call(callback) => callback.emit(()),
            Message::Copy(text) => clipboard::copy(text, self.on_action()),
            Message::Open(file) => files::read(file, self.on_action().reform(Action::OpenFile)),
            Message::Download { url, file_name } => {
                download::start(url, file_name, self.on_action());
            }
            Message::Gesture => {
                if !self.app.read().shell.settings.muted {
                    self.speaker.wake();
                }
                self.worker.warm_up(&self.on_action());
            }
        }
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        // A browser that translates the page replaces its text nodes, so a change of language must
        // create new elements. The key is on a component, because Yew ignores an element's key when
        // it compares props.
        let language = self.app.read().shell.phrases().tag;
        with_contexts(&self.app, &self.dispatch, html! { <Layout key={language} /> })
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let AfterRender { focus, reveal, had_focus } = std::mem::take(&mut self.after_render);
        let has_lost_focus = had_focus && !browser::has_focus();
        if let Some(selector) = focus.or(has_lost_focus.then_some("#board")) {
            browser::focus(selector);
        }
        if let Some(selector) = reveal {
            browser::reveal(selector);
        }
        // A file can be dropped here without any gesture in the page.
        if self.app.read().shell.route.screen == Screen::SavedGames {
            self.worker.warm_up(&self.on_action());
        }
    }
}

impl Root {
    /// Applies `action`, and returns whether the document must be rendered again.
    fn act(&mut self, action: Action) -> bool {
        let time = browser::time();
        let is_frame = action == Action::Frame;
        let has_changed = self.app.state.borrow_mut().update(action, time);
        if has_changed {
            self.app.revision += 1;
            self.after_render.had_focus |= browser::has_focus();
            self.apply_look();
        }
        let effects = self.app.state.borrow_mut().take_effects();
        for effect in effects {
            self.perform(effect);
        }
        if is_frame {
            self.paint(time.now);
        }
        has_changed
    }

    fn apply_look(&mut self) {
        let shell = &self.app.read().shell;
        let look = (shell.language(), shell.dark());
        if self.look.replace(look) != Some(look) {
            browser::apply_look(shell.language(), shell.dark());
        }
    }

    fn paint(&mut self, now: f64) {
        let Some(canvas) = self.app.canvas.cast() else { return };
        let app = self.app.read();
        let shown = app.shown();
        let frame = BoardFrame {
            position: &shown.room.position,
            marks: app.marks(),
            own_snake: shown.own_snake,
            step_ms: shown.step_ms,
        };
        self.painter.paint(&canvas, frame, now);
    }

    fn perform(&mut self, effect: Effect) {
        let on_action = self.on_action();
        let shell = &self.app.read().shell;
        match effect {
            Effect::OpenSocket => self.socket = Some(open_socket(&shell.route.room, on_action)),
            Effect::CloseSocket => self.socket = None,
            Effect::Reconnect => {
                if let Some(socket) = &self.socket {
                    socket.reconnect();
                }
            }
            Effect::Send(message) => {
                if let Some(socket) = &self.socket {
                    socket.send(&message);
                }
            }
            Effect::Fetch(resource) => {
                let response =
                    http::get_as(&resource.url(), shell.connection.bearer_for(&resource));
                task::spawn(async move {
                    on_action.emit(Action::Fetched(resource, response.await));
                });
            }
            Effect::Compute(id, job) => self.worker.send(id, &job, &on_action),

            Effect::PushAddress(route) => history::push(&route),
            Effect::ReplaceAddress(route) => history::replace(&route.href()),
            Effect::PushCover(id) => history::push_cover(id),
            Effect::PopCover => {
                if !history::pop_cover() {
                    on_action.emit(Action::Returned { route: address::route(), cover: None });
                }
            }

            Effect::SaveSetting(setting) => storage::save_setting(setting),
            Effect::SaveWatchOptions(options) => storage::save_watch_options(options),
            Effect::SaveToken(token) => storage::save_token(&token),
            Effect::SaveLogin(login) => storage::save_login(login.as_ref()),
            Effect::SaveMatchKey(key) => storage::save_match_key(key),
            Effect::SaveSeatKeys { own, offered } => {
                storage::save_seat_keys(&shell.route.room, own.as_ref(), offered.as_ref());
            }

            Effect::FocusBoard => self.after_render.focus = Some("#board"),
            Effect::FocusName => self.after_render.focus = Some("aside .field input"),
            Effect::CopyInvitation(seat) => {
                clipboard::copy(address::guest_link(shell, &seat), on_action)
            }
            Effect::ShowBoard => self.after_render.reveal = Some(".stage"),
            Effect::ShowPanel => {
                self.after_render.focus = Some(".panel");
                self.after_render.reveal = Some(".panels");
            }
            Effect::ShowResponse => self.after_render.reveal = Some(".console .response"),
            Effect::Copy(text) => clipboard::copy(text, self.on_action()),
            Effect::Sound(cue) => self.speaker.play(cue),
            Effect::Vibrate(cue) => self.speaker.vibrate(cue),
        }
    }

    fn on_action(&self) -> Callback<Action> {
        self.dispatch.reform(Message::Act)
    }
}

fn open_socket(room: &str, on_action: Callback<Action>) -> Socket {
    Socket::open(address::room_socket(room), move |message: Option<ServerMessage>| {
        on_action.emit(message.map_or(Action::Disconnected, Action::from));
        ControlFlow::Continue(())
    })
}

#[component]
fn Layout() -> Html {
    let app = use_app();
    let app = &*app.read();
    let shell = &app.shell;
    let screen = &shell.route.screen;
    let is_for_projector = screen.is_relay_wide() || matches!(screen, Screen::Event(_));
    let is_full_screen = is_for_projector && !shell.is_covered && shell.admission.is_none();
    html! {
        // upgrade.js does not reload the page while that would lose something.
        <div class={is_full_screen.then_some("full-screen")}
            data-unsaved={app.would_lose_work().then_some("")}>
            {header(app)}
            {screens::view(shell)}
            {prompts(app)}
            <WebMcp />
            {toast(shell)}
        </div>
    }
}

fn toast(shell: &Shell) -> Html {
    html! {
        <div id="notice" class="toasts" role="status">
            if let Some(notice) = shell.notices.current() {
                <p class={classes!("toast", notice.is_bad().then_some("bad"))}>
                    <Text of={notice.text(shell.phrases())} />
                </p>
            }
        </div>
    }
}
