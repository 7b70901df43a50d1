//! The page's whole state, and the one reducer that changes it.

mod action;
mod cover_state;
mod covers;
mod cue;
mod keys;
mod live_review;
mod marks;
mod matches;
mod notes;
mod notice;
mod phase;
mod play;
mod playout;
mod puzzle_board;
mod puzzles;
mod replay;
mod requests;
mod responses;
mod retry;
mod reviews;
mod saved_games;
mod settings;
mod sharing;
mod socket;
mod sound;
mod standing;
mod study;
#[cfg(test)]
mod tests;
mod traffic;
mod watchdog;

use snake_shared::{
    connect::Application,
    engine::{Position, Rng, Size},
    ids::GameId,
    wire::{GameList, KeptSeat, PageStanding, Problem, Rankings, RelayInfo, RoomState},
};

pub use self::{
    action::{
        Action, DownloadStage, Effect, Field, Key, Match, Panel, Play, PuzzleButton, ReplayButton,
        Resource, Route, Screen,
    },
    cue::Cue,
    keys::{Keys, MatchKey, own_room},
    marks::Marks,
    notes::{SeatNote, turn_of_move},
    notice::{Load, Notice},
    phase::Phase,
    play::{AUTOPILOT_TICK_MS, Swipes},
    playout::Playout,
    puzzle_board::PuzzleBoard,
    replay::{REPLAY_SPEEDS, Replay},
    settings::{Setting, Settings},
    study::Timeline,
    traffic::Traffic,
    watchdog::{Alarm, Watchdog},
};
use self::{
    cover_state::CoverState,
    cue::Cues,
    live_review::LiveReview,
    requests::{Progress, Requests},
    retry::Retry,
};
use crate::{
    language::Language,
    live::{LiveGame, LocalGame, OwnSnake, Speed},
};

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
    pub is_share_open: bool,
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
    pub traffic: Traffic,
    /// Covers the screen that `route` names while it is open.
    pub replay: Option<Load<Replay>>,
    pub games: Load<GameList>,
    pub rankings: Load<Rankings>,
    pub notice: Option<Notice>,
    /// Whether the screen has room for only the board and what play needs.
    pub is_compact: bool,
    remote: LiveGame,
    local: Option<LocalGame>,
    live_review: Option<LiveReview>,
    info_retry: Retry,
    covers: CoverState,
    puzzle: Option<PuzzleBoard>,
    today: u32,
    /// The start of the next game, which stands in for a room's first.
    preview: RoomState,
    /// The snake of this tab's seat key, whether its seat is taken or only kept.
    own_snake: Option<OwnSnake>,
    kept_seats: Vec<KeptSeat>,
    /// Whether a relay that hung may yet give this tab a seat, over a socket that is closed.
    may_be_seated_late: bool,
    /// A match's turn, and the time at which it ends.
    deadline: Option<(u32, f64)>,
    /// The game whose record `replay` is waiting for or showing; none for a file.
    replay_id: Option<GameId>,
    /// When that may be downloaded again; none while it is on its way.
    refresh_at: Option<f64>,
    /// The token that is presented, and then those still to try.
    tokens: Vec<String>,
    requests: Requests,
    standing: Option<PageStanding>,
    standing_asked_at: Option<Progress>,
    cues: Cues,
    /// Whether this page has asked to hear games that it only watches.
    hears_others: bool,
    has_used_autopilot: bool,
    /// Until then no key starts a game.
    grace_until: f64,
    /// Until then no key reaches the room's game, which has just replaced a local one on the board.
    rejoin_grace_until: f64,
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
            preview: preview(&settings),
            settings,
            forms: Forms {
                room: None,
                panel: Panel::default(),
                client: Application::ClaudeDesktop,
                over_http: false,
                match_seats: 2,
                match_side: Size::ARENA.width(),
                is_share_open: false,
            },
            keys,
            connection: Connection::default(),
            can_drive: true,
            info: None,
            own_snake: None,
            kept_seats: Vec::new(),
            may_be_seated_late: false,
            deadline: None,
            traffic: Traffic::default(),
            replay: None,
            games: Load::Pending,
            rankings: Load::Pending,
            notice: None,
            remote: LiveGame::default(),
            local: None,
            live_review: None,
            info_retry: Retry::default(),
            covers: CoverState::default(),
            puzzle: None,
            today: 0,
            replay_id: None,
            refresh_at: None,
            tokens: Vec::new(),
            requests: Requests::default(),
            standing: None,
            standing_asked_at: None,
            cues: Cues::default(),
            hears_others: false,
            has_used_autopilot: false,
            grace_until: 0.0,
            rejoin_grace_until: 0.0,
            is_compact: false,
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
        let (before, last_phase) = (self.visible_summary(), self.phase());
        self.now = now;
        match action {
            Action::Frame => {}
            Action::Hidden(is_hidden) => {
                self.is_hidden = is_hidden;
                self.live_mut().pause();
            }
            Action::Compact(is_compact) => self.is_compact = is_compact,
            Action::Today(day) => self.today = day,
            Action::Typing => self.live_mut().pause(),
            Action::Key(key) if self.replay.is_some() => self.replay_key(key),
            Action::Key(key) if self.route.screen == Screen::Play => self.play_key(key),
            Action::Key(key) if self.route.screen.is_puzzles() => self.puzzle_key(key),
            Action::Key(_) => {}
            Action::Arrived(route) => self.arrive(route),
            Action::Returned(route) => self.return_to(route),
            Action::ReturnedToCover(id) => self.reopen_cover(id),
            Action::Received(message) => self.receive(message),
            Action::Disconnected => self.disconnect(),
            Action::Fetched(resource, body) => self.fetched(resource, body),
            Action::FileRead(bytes) => self.open_file(&bytes),
            Action::Copied(true) => self.notify(Notice::Copied),
            Action::Copied(false) => self.notify(Notice::CopyFailed),
            Action::Download(stage) => self.report_download(stage),
            Action::Stored(settings, match_keys) => {
                self.settings.follow(settings);
                self.keys.matches = match_keys;
            }
            Action::Play(button) => self.press(button),
            Action::Match(button) => self.arrange_match(button),
            Action::Replay(button) => self.press_replay_button(button),
            Action::Puzzle(button) => self.press_puzzle_button(button),
            Action::Set(setting) => self.set(setting),
            Action::Fill(field) => self.fill(field),
            Action::Renamed => self.hello(),
            Action::ToggleSound => self.toggle_sound(),
            Action::ToggleCall(id) => self.traffic.toggle(id),
            Action::CloseCalls => self.traffic.close_all(),
            Action::ShowConnect => {
                self.fill(Field::Panel(Panel::Connect));
                self.effects.push(Effect::FocusPanel);
            }
            Action::ShowShare(is_open) => self.forms.is_share_open = is_open,
            Action::ShareWithoutLink => self.explain_missing_link(),
            Action::MoreGames => self.more_games(),
        }
        // Steps wait for the next frame, so the document changes once however many come.
        if !is_stream {
            self.run_clocks();
        }
        self.settle(last_phase);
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

    /// A room of this browser's own, if someone else is playing in this one.
    pub fn free_room(&self) -> Option<Route> {
        let is_taken = match self.room().has_live_match() {
            true => self.own_snake.is_none() && !self.can_take_a_seat(),
            false if self.room().is_autopilot_driver() && self.has_used_autopilot => false,
            false => self.live().has_other_driver() && !self.is_local(),
        };
        let room = own_room(&self.keys.browser);
        (is_taken && self.can_command() && room != self.room().room)
            .then_some(Route { room, screen: Screen::Play })
    }

    /// Whether the screen has a board on it.
    pub fn has_board(&self) -> bool {
        self.route.screen == Screen::Play || self.open_replay().is_some() || self.puzzle().is_some()
    }

    pub fn is_local(&self) -> bool {
        self.local.is_some()
    }

    /// What the board shows.
    pub fn shown(&self) -> &RoomState {
        let live = self.live().shown();
        let live = if live.game_id.is_none() && self.can_drive { &self.preview } else { live };
        self.open_replay()
            .map(Replay::state)
            .or(self.puzzle().map(PuzzleBoard::state))
            .unwrap_or(live)
    }

    /// How long the step on the board takes.
    pub fn step_ms(&self) -> f64 {
        let playout = self.puzzle().and_then(|board| board.playout.as_ref());
        let own = self.open_replay().map(Replay::step_ms).or(playout.map(Playout::step_ms));
        own.unwrap_or(self.live().step_ms(self.settings.speed))
    }

    /// The id by which a command names the room's game. It is empty before the first.
    fn game_id(&self) -> GameId {
        self.room().game_id.clone().unwrap_or_else(|| "".into())
    }

    fn live_mut(&mut self) -> &mut LiveGame {
        self.local.as_mut().map_or(&mut self.remote, |local| &mut local.live)
    }

    /// Everything in the document that a frame or a step can change.
    fn visible_summary(&self) -> impl PartialEq + use<> {
        let (game, replay) = (&self.shown().position, self.open_replay());
        let replay = replay.map(|replay| (replay.last_turn(), replay.is_playing()));
        let flags = [self.notice.is_some(), self.is_local(), self.is_online(), self.is_in_grace()];
        let inputs = (self.can_steer(), self.can_pause());
        (game.turn, game.score(), self.phase(), self.seconds_left(), replay, flags, inputs)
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
        if let Some(playout) = self.puzzle.as_mut().and_then(|board| board.playout.as_mut()) {
            playout.advance(self.now);
        }
    }

    /// What follows from any action.
    fn settle(&mut self, last_phase: Phase) {
        self.check_connection();
        self.settle_play();
        self.settle_match();
        self.settle_replay();
        self.settle_review();
        self.settle_phase(last_phase);
        self.settle_standing();
        self.settle_sound(last_phase);
        if self.now >= self.notice_until {
            self.notice = None;
        }
        self.flush();
    }

    fn visit(&mut self, screen: Screen) {
        self.effects.push(Effect::Visit(self.route_to(screen)));
    }

    fn notify(&mut self, notice: Notice) {
        self.notice_until = self.now + notice.duration_ms();
        self.notice = Some(notice);
    }

    fn set(&mut self, setting: Setting) {
        let was_step_by_step = self.settings.speed == Speed::Step;
        self.settings.apply(setting.clone());
        match setting {
            Setting::Speed(_) => {
                // The snake was standing still, perhaps facing a wall.
                if was_step_by_step {
                    let now = self.now;
                    self.live_mut().delay_next_step(now);
                }
                self.tell_pace();
            }
            Setting::Side(side) => {
                self.preview = preview(&self.settings);
                if self.shown().game_id.is_some() {
                    self.notify(Notice::NextBoard(side));
                }
            }
            Setting::ShowPlan(_) => self.follow(),
            _ => {}
        }
        self.effects.push(Effect::Save(setting));
    }

    fn fill(&mut self, field: Field) {
        match field {
            Field::Room(room) => self.forms.room = Some(room),
            Field::Panel(panel) => {
                self.forms.panel = panel;
                self.follow();
            }
            Field::Client(client) => self.forms.client = client,
            Field::OverHttp(over_http) => self.forms.over_http = over_http,
            Field::MatchSeats(seats) => self.forms.match_seats = seats,
            Field::MatchSide(side) => self.forms.match_side = side,
        }
    }
}

fn preview(settings: &Settings) -> RoomState {
    RoomState { position: Position::classic(settings.size()), ..RoomState::empty("") }
}

impl Action {
    /// Whether this is one of the messages that come many times a second.
    fn is_stream(&self) -> bool {
        use snake_shared::wire::ServerMessage::{Plan, Step, Steps};
        matches!(self, Self::Received(Step { .. } | Steps { .. } | Plan { .. }))
    }
}
