//! The page's whole state, and the one reducer that changes it.

mod action;
mod notice;
mod play;
mod replay;
mod saved_games;
mod settings;
mod socket;
#[cfg(test)]
mod tests;
mod watchdog;

use std::rc::Rc;

use snake_shared::{
    connect::Application,
    engine::{Rng, Size},
    wire::{GameList, Problem, Rankings, RelayInfo, RoomState, ToolCallLog},
};

use self::watchdog::Watchdog;
pub use self::{
    action::{
        Action, Effect, Key, Match, Panel, Play, ReplayButton, Resource, Route, Screen, Setting,
    },
    notice::{Load, Notice},
    play::Phase,
    replay::{REPLAY_SPEEDS, Replay},
    settings::Settings,
};
use crate::{
    language::Language,
    live::{LiveGame, LocalGame, OwnSnake},
};

const NOTICE_MS: f64 = 4000.0;

/// The state of the page's socket.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Connection {
    #[default]
    Connecting,
    Online,
    Offline,
    /// The relay will not have this page, however often it asks.
    Refused(Problem),
}

/// The secrets that this page holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    pub token: Option<String>,
    pub seat: Option<String>,
    /// What ends the match that this page opened.
    pub host_key: Option<String>,
    /// The key of the seat that a guest link offers this page.
    pub offered_seat: Option<String>,
    /// What the relay knows this tab by, when it connects again.
    pub tab: Option<String>,
}

/// Choices that last only until the page closes.
#[derive(Debug)]
pub struct Forms {
    /// What has been typed over the room's name.
    pub room: Option<String>,
    pub panel: Panel,
    pub client: Application,
    pub over_http: bool,
    pub match_seats: usize,
    pub match_side: u8,
}

/// All that the page knows. Only [`Model::update`] changes it.
#[derive(Debug)]
pub struct Model {
    pub route: Route,
    pub settings: Settings,
    pub forms: Forms,
    pub keys: Keys,
    pub connection: Connection,
    /// False on a shared relay without the token.
    pub can_drive: bool,
    pub info: Option<RelayInfo>,
    /// This page's snake, if it has a seat in the room's match.
    pub own_snake: Option<OwnSnake>,
    /// The seat key that this page last reserved for a guest.
    pub invitation: Option<String>,
    /// Oldest first.
    pub traffic: Vec<Rc<ToolCallLog>>,
    /// Covers the screen that `route` names while it is open.
    pub replay: Option<Load<Replay>>,
    pub games: Load<GameList>,
    pub rankings: Load<Rankings>,
    pub notice: Option<Notice>,
    remote: LiveGame,
    local: Option<LocalGame>,
    /// The game whose record `replay` is waiting for or showing; none for a file.
    replay_id: Option<String>,
    /// Whether the relay's next answer about a seat is to a question that the user did not ask.
    is_resuming_seat: bool,
    browser_language: Language,
    is_hidden: bool,
    notice_until: f64,
    watchdog: Watchdog,
    rng: Rng,
    now: f64,
    effects: Vec<Effect>,
}

impl Model {
    /// A page that has yet to be told its route. `entropy` seeds its local games.
    pub fn new(settings: Settings, keys: Keys, browser_language: Language, entropy: u64) -> Self {
        Self {
            route: Route::default(),
            settings,
            forms: Forms {
                room: None,
                panel: Panel::default(),
                client: Application::ClaudeDesktop,
                over_http: false,
                match_seats: 2,
                match_side: Size::ARENA.width(),
            },
            keys,
            connection: Connection::default(),
            can_drive: true,
            info: None,
            own_snake: None,
            invitation: None,
            traffic: Vec::new(),
            replay: None,
            games: Load::Pending,
            rankings: Load::Pending,
            notice: None,
            remote: LiveGame::default(),
            local: None,
            replay_id: None,
            is_resuming_seat: false,
            browser_language,
            is_hidden: false,
            notice_until: 0.0,
            watchdog: Watchdog::default(),
            rng: Rng::new(entropy),
            now: 0.0,
            effects: Vec::new(),
        }
    }

    /// Applies `action`. Returns whether anything but the canvas needs drawing again.
    pub fn update(&mut self, action: Action, now: f64) -> bool {
        let (is_frame, is_stream) = (matches!(action, Action::Frame), action.is_stream());
        let before = self.visible_summary();
        self.now = now;
        match action {
            Action::Frame => {}
            Action::Hidden(is_hidden) => {
                self.is_hidden = is_hidden;
                self.live_mut().pause();
            }
            Action::Key(key) if self.replay.is_some() => self.replay_key(key),
            Action::Key(key) if self.route.screen == Screen::Play => self.play_key(key),
            Action::Key(_) => {}
            Action::Arrived(route) => self.arrive(route),
            Action::Received(message) => self.receive(message),
            Action::Disconnected => self.disconnect(),
            Action::Fetched(resource, body) => self.fetched(resource, body),
            Action::FileRead(bytes) => self.open_file(&bytes),
            Action::Copied(true) => self.notify(Notice::Copied),
            Action::Copied(false) => self.notify(Notice::CopyFailed),
            Action::Play(button) => self.press(button),
            Action::Match(button) => self.arrange_match(button),
            Action::Replay(button) => self.press_replay_button(button),
            Action::Set(setting) => self.set(setting),
            Action::Renamed => self.hello(),
            Action::ShowConnect => {
                self.set(Setting::Panel(Panel::Connect));
                self.effects.push(Effect::FocusPanel);
            }
            Action::MoreGames => self.more_games(),
        }
        // Steps wait for the next frame, so the document changes once however many come.
        if !is_stream {
            self.run_clocks();
        }
        self.settle();
        !(is_frame || is_stream) || before != self.visible_summary()
    }

    /// What the browser must do for the actions so far.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn language(&self) -> Language {
        self.settings.language.unwrap_or(self.browser_language)
    }

    /// The live game: a local one while that lasts, otherwise the relay's.
    pub fn live(&self) -> &LiveGame {
        self.local.as_ref().map_or(&self.remote, |local| &local.live)
    }

    /// The relay's room, even during a local game.
    pub fn room(&self) -> &RoomState {
        &self.remote.confirmed
    }

    /// The address of `screen` in this page's room.
    pub fn route_to(&self, screen: Screen) -> Route {
        Route { room: self.route.room.clone(), screen }
    }

    pub fn is_online(&self) -> bool {
        self.connection == Connection::Online
    }

    /// Whether the relay is known to ask for a token.
    pub fn is_relay_shared(&self) -> bool {
        self.info.as_ref().is_some_and(|info| info.protected)
    }

    /// Whether a guest link has offered this page a seat.
    pub fn is_invited(&self) -> bool {
        self.keys.offered_seat.is_some()
    }

    pub fn is_local(&self) -> bool {
        self.local.is_some()
    }

    /// What the board shows.
    pub fn shown(&self) -> &RoomState {
        self.open_replay().map_or(self.live().shown(), Replay::state)
    }

    /// How long the step on the board takes.
    pub fn step_ms(&self) -> f64 {
        self.open_replay().map_or(self.live().step_ms(self.settings.speed), Replay::step_ms)
    }

    fn live_mut(&mut self) -> &mut LiveGame {
        self.local.as_mut().map_or(&mut self.remote, |local| &mut local.live)
    }

    /// Everything in the document that a frame or a step can change.
    fn visible_summary(&self) -> impl PartialEq + use<> {
        let (game, replay) = (&self.shown().game, self.open_replay());
        let replay = replay.map(|replay| (replay.last_turn(), replay.is_playing()));
        let flags = [self.notice.is_some(), self.is_local(), self.is_online()];
        (game.turn, game.score(), self.phase(), replay, flags)
    }

    /// Takes and shows the steps that are due.
    fn run_clocks(&mut self) {
        self.remote.advance(self.settings.speed, self.now);
        if let Some(local) = &mut self.local {
            local.live.advance(self.settings.speed, self.now);
            local.answer(self.now);
        }
        if let Some(Load::Ready(replay)) = &mut self.replay {
            replay.advance(self.now);
        }
    }

    /// What follows from any action.
    fn settle(&mut self) {
        self.check_connection();
        self.settle_play();
        if self.now >= self.notice_until {
            self.notice = None;
        }
        self.effects.extend(self.remote.outbox.drain(..).map(Effect::Send));
    }

    fn notify(&mut self, notice: Notice) {
        // A refusal takes longer to read than a confirmation.
        let reading_time = if notice.is_bad() { 2.0 } else { 0.5 };
        self.notice_until = self.now + NOTICE_MS * reading_time;
        self.notice = Some(notice);
    }

    fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Language(language) => self.settings.language = Some(language),
            Setting::Dark(dark) => self.settings.dark = Some(dark),
            Setting::Speed(speed) => {
                self.settings.speed = speed;
                self.tell_pace();
            }
            Setting::Side(side) => {
                self.settings.side = side;
                self.notify(Notice::NextBoard(side));
            }
            Setting::ShowPlan(show) => {
                self.settings.show_plan = show;
                self.follow();
            }
            Setting::Name(name) => self.settings.name = name,
            Setting::Room(room) => self.forms.room = Some(room),
            Setting::Panel(panel) => {
                self.forms.panel = panel;
                self.follow();
            }
            Setting::Client(client) => self.forms.client = client,
            Setting::OverHttp(over_http) => self.forms.over_http = over_http,
            Setting::MatchSeats(seats) => self.forms.match_seats = seats,
            Setting::MatchSide(side) => self.forms.match_side = side,
        }
        self.effects.push(Effect::SaveSettings);
    }
}

impl Action {
    /// Whether this is one of the messages that come many times a second.
    fn is_stream(&self) -> bool {
        use snake_shared::wire::ServerMessage::{Plan, Step, Steps};
        matches!(self, Self::Received(Step { .. } | Steps { .. } | Plan { .. }))
    }
}
