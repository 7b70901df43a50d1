//! The page's whole state, and the one reducer that changes it.

mod action;
mod library;
mod play;
mod relay;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use action::{
    Action, Effect, Key, Match, Panel, Play, Resource, Route, Screen, Setting, Transport,
};
pub use library::Load;
pub use play::Phase;
use snake_shared::{
    connect::Application,
    engine::{Rng, Size},
    record::RecordError,
    wire::{GameList, Leaderboard, Problem, RelayInfo, RoomState, ToolCallLog},
};

use crate::{
    local::LocalGame, replay::Replay, seat::Seat, settings::Settings, table::Table,
    watchdog::Watchdog, words::Language,
};

const NOTICE_MS: f64 = 4000.0;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Link {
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
    pub host: Option<String>,
    /// The seat that a guest link offers this page.
    pub offered_seat: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Copied,
    CopyFailed,
    /// The side of the board that the next game will have.
    NextBoard(u8),
    Problem(Problem),
    BadFile(RecordError),
}

impl Notice {
    pub fn is_bad(&self) -> bool {
        !matches!(self, Self::Copied | Self::NextBoard(_))
    }
}

/// Choices that last only until the page closes.
#[derive(Debug)]
pub struct Forms {
    /// What has been typed over the room's name.
    pub room: Option<String>,
    pub panel: Panel,
    pub client: Application,
    pub over_http: bool,
    pub match_seats: u8,
    pub match_side: u8,
}

#[derive(Debug)]
pub struct Model {
    pub route: Route,
    pub settings: Settings,
    pub forms: Forms,
    pub keys: Keys,
    pub link: Link,
    /// False on a shared relay without the token.
    pub can_drive: bool,
    pub info: Option<RelayInfo>,
    pub seat: Option<Seat>,
    /// The seat key that this page last reserved for a guest.
    pub invitation: Option<String>,
    /// Oldest first.
    pub traffic: Vec<Rc<ToolCallLog>>,
    /// Covers the screen that `route` names while it is open.
    pub replay: Option<Load<Replay>>,
    pub games: Load<GameList>,
    pub rankings: Load<Leaderboard>,
    pub notice: Option<Notice>,
    remote: Table,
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
            link: Link::default(),
            can_drive: true,
            info: None,
            seat: None,
            invitation: None,
            traffic: Vec::new(),
            replay: None,
            games: Load::Pending,
            rankings: Load::Pending,
            notice: None,
            remote: Table::default(),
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
        let before = self.glance();
        self.now = now;
        match action {
            Action::Frame => {}
            Action::Hidden(is_hidden) => {
                self.is_hidden = is_hidden;
                self.table_mut().pause();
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
            Action::Replay(button) => self.transport(button),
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
        !(is_frame || is_stream) || before != self.glance()
    }

    /// What the browser must do for the actions so far.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn language(&self) -> Language {
        self.settings.language.unwrap_or(self.browser_language)
    }

    /// The live game: a local one while that lasts, otherwise the relay's.
    pub fn table(&self) -> &Table {
        self.local.as_ref().map_or(&self.remote, |local| &local.table)
    }

    /// The relay's room, even during a local game.
    pub fn room(&self) -> &RoomState {
        &self.remote.confirmed
    }

    pub fn is_local(&self) -> bool {
        self.local.is_some()
    }

    /// What the board shows.
    pub fn shown(&self) -> &RoomState {
        self.open_replay().map_or(self.table().shown(), Replay::state)
    }

    /// How long the step on the board takes.
    pub fn step_ms(&self) -> f64 {
        self.open_replay().map_or(self.table().step_ms(self.settings.speed), Replay::step_ms)
    }

    fn table_mut(&mut self) -> &mut Table {
        self.local.as_mut().map_or(&mut self.remote, |local| &mut local.table)
    }

    /// Everything in the document that a frame or a step can change.
    fn glance(&self) -> impl PartialEq + use<> {
        let (game, replay) = (&self.shown().game, self.open_replay());
        let replay = replay.map(|replay| (replay.last_turn(), replay.is_playing()));
        let flags = [self.notice.is_some(), self.is_local(), self.link == Link::Online];
        (game.turn, game.score(), self.phase(), replay, flags)
    }

    /// Takes and shows the steps that are due.
    fn run_clocks(&mut self) {
        self.remote.advance(self.settings.speed, self.now);
        if let Some(local) = &mut self.local {
            local.table.advance(self.settings.speed, self.now);
            local.answer(self.now);
        }
        if let Some(Load::Ready(replay)) = &mut self.replay {
            replay.advance(self.now);
        }
    }

    /// What follows from any action.
    fn settle(&mut self) {
        self.check_link();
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
            Setting::Speed(speed) => self.settings.speed = speed,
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
