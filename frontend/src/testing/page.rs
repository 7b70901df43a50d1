//! A page without a browser. A test plays the parts of the user and of the relay.

use snake_shared::{
    engine::{Cell, Direction, Position},
    wire::{ClientMessage, Problem, RefusalCode, RoomState, ServerMessage},
};

use super::VIEWER;
use crate::{
    app::{Action, AppState, Key, Startup},
    route::Route,
    screens::play::Phase,
    shell::{ActionTime, Effect, Notice},
};

const FRAME_MS: u32 = 10;

pub struct Page {
    pub app: AppState,
    pub time: ActionTime,
    /// What the page has asked of the browser, except for the messages that [`Self::act`] returns.
    pub effects: Vec<Effect>,
    /// Whether each job for the worker is done at once. Otherwise it is left in `effects`.
    pub has_worker: bool,
}

impl Page {
    /// A page on the play screen, whose socket has yet to open.
    pub fn new(startup: Startup) -> Self {
        let mut page = Self {
            app: AppState::new(startup),
            time: ActionTime::default(),
            effects: Vec::new(),
            has_worker: true,
        };
        page.act(Action::Loaded(Route::default()));
        page
    }

    pub fn offline() -> Self {
        let mut page = Self::new(Startup::default());
        page.act(Action::Disconnected);
        page
    }

    /// A page that has been greeted in a room, and that may drive.
    pub fn joining(state: RoomState) -> Self {
        let mut page = Self::new(Startup::default());
        page.hear(ServerMessage::State(state.into()));
        page.welcome(true);
        page
    }

    /// Applies `action`, and returns the messages that the page sent.
    ///
    /// The messages that [`is_counted_apart`] names are left out, for [`Self::count_sent`].
    pub fn act(&mut self, action: Action) -> Vec<ClientMessage> {
        self.app.update(action, self.time);
        let mut sent = Vec::new();
        for effect in self.app.take_effects() {
            match effect {
                Effect::Send(message) if !is_counted_apart(&message) => sent.push(message),
                Effect::PopCover => {
                    let route = self.app.shell.route.clone();
                    sent.extend(self.act(Action::Returned { route, cover: None }));
                }
                Effect::Compute(id, job) if self.has_worker => {
                    sent.extend(self.act(Action::Computed(id, snake_analyst::answer(&job))));
                }
                other => self.effects.push(other),
            }
        }
        sent
    }

    pub fn press(&mut self, direction: Direction) -> Vec<ClientMessage> {
        self.act(Action::Key(Key::Arrow(direction)))
    }

    /// Lets `ms` milliseconds of frames go by.
    pub fn wait(&mut self, ms: u32) -> Vec<ClientMessage> {
        let mut sent = Vec::new();
        for _ in 0..ms / FRAME_MS {
            self.time.now += f64::from(FRAME_MS);
            sent.extend(self.act(Action::Frame));
        }
        sent
    }

    pub fn hear(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        self.act(message.into())
    }

    /// Answers the page's `hello`.
    pub fn welcome(&mut self, can_drive: bool) -> Vec<ClientMessage> {
        self.hear(ServerMessage::Welcome {
            viewer: VIEWER,
            can_drive,
            is_operator: can_drive,
            player: None,
        });
        self.pong()
    }

    /// Ends the answer to the page's oldest request.
    pub fn pong(&mut self) -> Vec<ClientMessage> {
        self.hear(ServerMessage::Pong)
    }

    pub fn refuse(&mut self, code: RefusalCode) -> Vec<ClientMessage> {
        self.hear(ServerMessage::Error(Problem::new(code, "No.")))
    }

    /// How often the page has asked for `effect` since it was last counted.
    pub fn count(&mut self, effect: &Effect) -> usize {
        self.effects.extract_if(.., |own| own == effect).count()
    }

    pub fn count_sent(&mut self, message: ClientMessage) -> usize {
        self.count(&Effect::Send(message))
    }

    /// The position on the board.
    pub fn position(&self) -> &Position {
        &self.app.shown().room.position
    }

    pub fn head(&self) -> Cell {
        self.position().snakes[0].head()
    }

    pub fn phase(&self) -> Phase {
        self.app.play.phase(&self.app.shell)
    }

    pub fn can_steer(&self) -> bool {
        self.app.play.can_steer(&self.app.shell)
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.app.shell.notices.current()
    }
}

/// Whether most tests ignore `message`, so that the few which care about it count it.
fn is_counted_apart(message: &ClientMessage) -> bool {
    use ClientMessage::*;
    matches!(
        message,
        Pace { .. }
            | Follow { .. }
            | Tab { .. }
            | Ping
            | GetStanding { .. }
            | PauseAutopilot { .. }
            | InviteClient
            | GetKeptSeats
            | FindSeat
            | FreeSeat { .. }
            | EndMatch { .. }
            | Rematch { .. }
            | StartFrom { .. }
    )
}
