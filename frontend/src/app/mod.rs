//! The root of the page's state, which passes each action on to the part that owns it.

mod account;
mod action;
mod events;
mod navigation;
mod sound;
#[cfg(test)]
mod tests;

use snake_shared::wire::ServerMessage;

pub use self::action::{AccountAction, Action, Key, Shared};
use self::{navigation::Covers, sound::Sound};
use crate::{
    board::{Marks, Shown},
    connection::{Connection, ConnectionEvent, ConnectionStatus, Credentials, Login, Resource},
    language::Language,
    route::{Admission, Screen, WatchOptions},
    screens::{
        event::EventFeed,
        play::{PlayScreen, SeatKeys},
        puzzles::PuzzleScreen,
        replay::ReplayScreen,
    },
    shell::{ActionTime, Effect, JobId, Notice, Setting, Settings, Shell},
};

/// What the browser knows as the page loads.
#[derive(Debug, Default)]
pub struct Startup {
    pub settings: Settings,
    pub watch_options: WatchOptions,
    pub credentials: Credentials,
    pub login: Option<Login>,
    pub admission: Option<Admission>,
    pub seat_keys: SeatKeys,
    pub browser_language: Language,
    /// Random bits, which seed local games.
    pub entropy: u64,
}

/// The screen that is in view, with its state if that lasts only for one visit.
#[derive(Debug)]
pub enum ActiveScreen {
    Play,
    Replay(Box<ReplayScreen>),
    Puzzle(Box<PuzzleScreen>),
    /// A screen that does not use the main board.
    SelfContained,
}

#[derive(Debug)]
pub struct AppState {
    pub shell: Shell,
    /// The play screen outlives each visit, because a seat or a local game goes on out of view.
    pub play: PlayScreen,
    pub active: ActiveScreen,
    pub event: EventFeed,
    covers: Covers,
    sound: Sound,
}

impl AppState {
    /// Creates the state of a page, whose first action must be [`Action::Loaded`].
    pub fn new(startup: Startup) -> Self {
        let Startup {
            settings,
            watch_options,
            credentials,
            login,
            admission,
            seat_keys,
            browser_language,
            entropy,
        } = startup;
        let connection = Connection::new(credentials, login);
        let mut shell = Shell::new(settings, watch_options, connection, browser_language, entropy);
        shell.admission = admission;
        Self {
            play: PlayScreen::new(seat_keys, &shell.settings),
            shell,
            active: ActiveScreen::Play,
            event: EventFeed::default(),
            covers: Covers::default(),
            sound: Sound::default(),
        }
    }

    /// Applies `action`, and returns whether anything besides the canvas must be rendered again.
    pub fn update(&mut self, action: Action, time: ActionTime) -> bool {
        let is_streamed = action.is_streamed();
        let is_frequent = is_streamed || action == Action::Frame;
        let before = self.render_key();
        self.shell.time = time;
        self.handle(action);
        if let Some(route) = self.shell.take_destination() {
            self.navigate(route);
        }
        // Streamed steps wait for the next frame, so that a burst of them causes one render.
        if !is_streamed {
            self.tick();
        }
        self.play_sounds();
        !is_frequent || before != self.render_key()
    }

    /// Takes the work that the actions so far have left for the browser.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.shell.take_effects()
    }

    pub fn replay(&self) -> Option<&ReplayScreen> {
        if let ActiveScreen::Replay(screen) = &self.active { Some(screen) } else { None }
    }

    pub fn puzzle(&self) -> Option<&PuzzleScreen> {
        if let ActiveScreen::Puzzle(screen) = &self.active { Some(screen) } else { None }
    }

    /// The game on the board. Where the active screen has none, this is the live game.
    pub fn shown(&self) -> Shown<'_> {
        let own = match &self.active {
            ActiveScreen::Replay(screen) => screen.shown(),
            ActiveScreen::Puzzle(screen) => Some(screen.shown()),
            ActiveScreen::Play | ActiveScreen::SelfContained => None,
        };
        own.unwrap_or_else(|| self.play.shown(&self.shell))
    }

    pub fn marks(&self) -> Marks {
        match &self.active {
            ActiveScreen::Play => self.play.marks(&self.shell),
            ActiveScreen::Replay(screen) => screen.marks(),
            ActiveScreen::Puzzle(screen) => screen.marks(),
            ActiveScreen::SelfContained => Marks::default(),
        }
    }

    /// The screen that the Share button links to.
    ///
    /// # Errors
    ///
    /// Returns the explanation to show if no link can lead to what is in view.
    pub fn shared_screen(&self) -> Result<Screen, Notice> {
        match &self.active {
            ActiveScreen::Play if self.play.games.is_local() => Err(Notice::LocalGameHasNoLink),
            ActiveScreen::Replay(screen) => screen.link(),
            ActiveScreen::Puzzle(screen) => Ok(Screen::Puzzles { number: Some(screen.number()) }),
            ActiveScreen::Play | ActiveScreen::SelfContained => Ok(self.shell.route.screen.clone()),
        }
    }

    /// Whether loading the page again would lose a local game or an opened file, or interrupt play.
    pub fn would_lose_work(&self) -> bool {
        let is_playing_locally = self.play.games.is_local() && self.play.games.live().is_running();
        is_playing_locally || self.shell.is_covered || self.play.is_steering(&self.shell)
    }

    pub fn is_sound_on(&self) -> bool {
        self.sound.is_on(self.shown(), &self.shell.settings)
    }

    fn handle(&mut self, action: Action) {
        let shell = &mut self.shell;
        match action {
            Action::Frame => {}
            Action::Hidden(is_hidden) => {
                shell.is_hidden = is_hidden;
                self.play.pause();
                self.answer_call_to_duel();
            }
            Action::Compact(is_compact) => shell.is_compact = is_compact,
            Action::Typing => self.play.pause(),
            Action::Key(key) => self.press(key),

            Action::Loaded(route) => self.arrive(route, false),
            Action::Visit(screen) => shell.go_to(screen),
            Action::Enter(room) => shell.enter(&room),
            Action::Returned { route, cover } => self.return_to(route, cover),
            Action::Restored => self.restore(),
            Action::OpenFile(bytes) => self.open_file(&bytes),
            Action::Rewind => self.rewind(),
            Action::ReviewLiveGame => self.review_live_game(),
            Action::TryAgain => self.try_again(),
            Action::CloseCover => self.close_cover(),

            Action::Beat(record, seat) => self.beat(record, seat),
            Action::Received(message) => self.receive(&message),
            Action::Disconnected => {
                let event = shell.connection.disconnect();
                self.announce(event);
            }
            Action::Fetched(resource, body) => self.receive_body(resource, &body),
            Action::Computed(id, answer) => self.receive_answer(id, &answer),
            Action::Waiting(is_waiting) => shell.connection.count_waiting(is_waiting),

            Action::Account(action) => self.update_account(action),

            Action::Set(setting) => self.set(setting),
            Action::Renamed => self.play.signature.rename(self.play.games.room(), shell),
            Action::Signed => self.play.signature.sign(shell),
            Action::ToggleSound => {
                let is_muted = self.sound.toggle(self.is_sound_on(), self.shown().is_spectator);
                self.shell.set(Setting::Muted(is_muted));
            }
            Action::Stored(settings, match_keys) => {
                shell.settings.adopt_shared(settings);
                self.play.seating.replace_match_keys(match_keys);
            }
            Action::Notify(notice) => shell.notify(notice),
            Action::Dismiss(notice) => shell.notices.dismiss(&notice),

            Action::Classic(action) => self.play.control(action, shell),
            Action::Match(action) => self.arrange_match(action),
            Action::Event(action) => self.act_on_event(action),
            Action::Confirm(is_sure) => self.play.confirm(is_sure, shell),
            Action::Panel(action) => self.play.panels.update(action, self.play.games.room(), shell),
            Action::Replay(action) => {
                if let ActiveScreen::Replay(screen) = &mut self.active {
                    screen.update(action, shell);
                }
            }
            Action::Puzzle(action) => {
                if let ActiveScreen::Puzzle(screen) = &mut self.active {
                    screen.update(action, shell);
                }
            }
        }
    }

    fn press(&mut self, key: Key) {
        if key == Key::Escape && self.shell.is_covered {
            return self.close_cover();
        }
        match &mut self.active {
            ActiveScreen::Play => self.play.press(key, &mut self.shell),
            ActiveScreen::Replay(screen) => screen.press(key, &mut self.shell),
            ActiveScreen::Puzzle(screen) => screen.press(key, &mut self.shell),
            ActiveScreen::SelfContained => {}
        }
    }

    fn set(&mut self, setting: Setting) {
        let last_speed = self.shell.settings.speed;
        self.shell.set(setting.clone());
        self.play.on_setting(&setting, last_speed, &mut self.shell);
    }

    fn receive(&mut self, message: &ServerMessage) {
        // A message can already be queued when its socket is closed.
        if *self.shell.connection.status() == ConnectionStatus::Closed {
            return;
        }
        match message {
            ServerMessage::Event { report, you } => self.event.receive(report, you, &self.shell),
            ServerMessage::Error(problem) if self.event.on_refusal(problem, &self.shell) => return,
            _ => {}
        }
        self.play.receive(message, &mut self.shell);
        if let ActiveScreen::Replay(screen) = &mut self.active {
            screen.extend(self.play.games.remote());
        }
        let shell = &mut self.shell;
        let was_player = shell.connection.membership.is_player();
        let event = shell.connection.receive(message, &shell.settings, shell.time.now);
        self.announce(event);
        self.follow_account(message);
        if matches!(message, ServerMessage::OwnSeats { .. } | ServerMessage::Event { .. }) {
            self.answer_call_to_duel();
        }
        if was_player && !self.shell.connection.membership.is_player() {
            self.on_key_refused();
        }
    }

    fn receive_body(&mut self, resource: Resource, body: &[u8]) {
        let shell = &mut self.shell;
        match resource {
            Resource::Info => shell.connection.receive_info(body, shell.time.now),
            Resource::OwnAccount => shell.connection.receive_own_account(body),
            Resource::Review(game_id) => self.play.receive_review(&game_id, body, shell),
            Resource::Game(game_id) => {
                if let ActiveScreen::Replay(screen) = &mut self.active {
                    screen.receive_export(&game_id, body, self.play.games.remote(), shell);
                }
                self.abandon_failed_cover();
            }
        }
    }

    fn receive_answer(&mut self, id: JobId, answer: &str) {
        let shell = &mut self.shell;
        self.play.receive_answer(id, answer, shell);
        match &mut self.active {
            ActiveScreen::Replay(screen) => {
                screen.receive_answer(id, answer, self.play.shown(shell), shell);
            }
            ActiveScreen::Puzzle(screen) => screen.receive_answer(id, answer, shell),
            ActiveScreen::Play | ActiveScreen::SelfContained => {}
        }
    }

    /// Tells the screens of a change in the connection, if there was one.
    fn announce(&mut self, event: Option<ConnectionEvent>) {
        let Some(event) = event else { return };
        self.play.on_connection(event, &mut self.shell);
        self.event.on_connection(event, self.shell.now());
        if let ActiveScreen::Replay(screen) = &mut self.active {
            screen.on_connection(event, &mut self.shell);
        }
        self.abandon_failed_cover();
    }

    /// Runs every clock and timer up to the present.
    fn tick(&mut self) {
        let now = self.shell.now();
        let is_user_waiting =
            self.play.is_waiting_for_relay() || self.replay().is_some_and(ReplayScreen::is_loading);
        let event = self.shell.connection.tick(is_user_waiting, now);
        self.announce(event);
        self.shell.notices.tick(now);
        self.play.tick(&mut self.shell);
        self.follow_event();
        match &mut self.active {
            ActiveScreen::Replay(screen) => screen.tick(self.play.games.remote(), &mut self.shell),
            ActiveScreen::Puzzle(screen) => screen.tick(&mut self.shell),
            ActiveScreen::Play | ActiveScreen::SelfContained => {}
        }
    }

    fn play_sounds(&mut self) {
        let is_in_view = match &self.active {
            ActiveScreen::Replay(screen) => screen.replay().is_some(),
            ActiveScreen::Play | ActiveScreen::Puzzle(_) => true,
            ActiveScreen::SelfContained => false,
        };
        let is_audible = is_in_view && !self.shell.is_hidden && self.is_sound_on();
        let shown = self.shown();
        let is_spectator = shown.is_spectator;
        let cue = self.sound.cues.follow(shown.into(), self.shell.now());
        if is_audible && let Some(cue) = cue {
            self.shell.perform(Effect::Sound(cue));
            if !is_spectator {
                self.shell.perform(Effect::Vibrate(cue));
            }
        }
    }

    /// Everything in the document that a frame or a streamed step can change.
    fn render_key(&self) -> impl PartialEq + use<> {
        let position = &self.shown().room.position;
        let replay = self.replay().and_then(ReplayScreen::replay);
        (
            (position.turn, position.score()),
            (self.shell.notices.current().is_some(), self.shell.is_online()),
            replay.map(|replay| (replay.last_turn(), replay.is_playing())),
            self.play.render_key(&self.shell),
            self.event.seconds_left(self.shell.now()),
        )
    }
}
