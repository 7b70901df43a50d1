//! What every screen shares: the route, the settings, the notice and the connection.

mod effect;
mod notice;
mod settings;
mod worker_job;

use snake_shared::{
    engine::{Rng, Ruleset},
    ids::GameId,
    wire::{BestScore, RoomState},
};

pub use self::{
    effect::Effect,
    notice::{Notice, Notices},
    settings::{PuzzleRecord, Setting, Settings},
    worker_job::{JobId, WorkerJob},
};
use crate::{
    connection::Connection,
    language::{Language, Phrases},
    route::{Admission, Route, Screen, WatchOptions},
};

/// The time at which an action happens.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActionTime {
    /// Milliseconds on the page's monotonic clock.
    pub now: f64,
    /// The local date, in days since 1970.
    pub today: u32,
}

/// One stay at an address, from arriving there until leaving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visit {
    pub number: u64,
    /// Whether the visit began with the browser's Back or Forward button.
    pub is_return: bool,
}

#[derive(Debug)]
pub struct Shell {
    pub route: Route,
    pub visit: Visit,
    /// Whether a cover, which is a replay without an address, hides the screen of `route`.
    pub is_covered: bool,
    /// What a link has offered. Its form hides every screen until it is settled.
    pub admission: Option<Admission>,
    pub settings: Settings,
    /// The options of this tab's last wall or TV. Their language and theme override `settings`.
    pub watch_options: WatchOptions,
    pub notices: Notices,
    pub connection: Connection,
    pub time: ActionTime,
    /// Whether the viewport has room for only the board and what play needs.
    pub is_compact: bool,
    pub is_hidden: bool,
    browser_language: Language,
    /// The address that the current action leads to.
    destination: Option<Route>,
    rng: Rng,
    effects: Vec<Effect>,
}

impl Shell {
    pub(crate) fn new(
        settings: Settings,
        watch_options: WatchOptions,
        connection: Connection,
        browser_language: Language,
        entropy: u64,
    ) -> Self {
        Self {
            route: Route::default(),
            visit: Visit::default(),
            is_covered: false,
            admission: None,
            settings,
            watch_options,
            notices: Notices::default(),
            connection,
            time: ActionTime::default(),
            is_compact: false,
            is_hidden: false,
            browser_language,
            destination: None,
            rng: Rng::new(entropy),
            effects: Vec::new(),
        }
    }

    pub fn now(&self) -> f64 {
        self.time.now
    }

    pub fn language(&self) -> Language {
        self.watch_options.language.or(self.settings.language).unwrap_or(self.browser_language)
    }

    pub fn phrases(&self) -> &'static Phrases {
        self.language().phrases()
    }

    /// Whether the dark theme has been chosen. `None` leaves the choice to the browser.
    pub fn dark(&self) -> Option<bool> {
        self.watch_options.dark.or(self.settings.dark)
    }

    pub fn is_online(&self) -> bool {
        self.connection.is_online()
    }

    /// Whether the play screen is the one in view.
    pub fn shows_play(&self) -> bool {
        self.route.screen == Screen::Play && !self.is_covered && self.admission.is_none()
    }

    /// The address of `screen` in this page's room.
    pub fn route_to(&self, screen: Screen) -> Route {
        Route { room: self.route.room.clone(), screen }
    }

    /// Navigates to `screen` once the current action has been handled.
    pub(crate) fn go_to(&mut self, screen: Screen) {
        self.destination = Some(self.route_to(screen));
    }

    /// Navigates to the play screen of `room` once the current action has been handled.
    pub(crate) fn enter(&mut self, room: &str) {
        self.destination = Some(Route::play_in(room));
    }

    /// The best score by hand in `mode`: that of the player, or else that of this browser.
    pub fn best_score(&self, mode: Ruleset) -> u32 {
        self.best(mode).0
    }

    /// Whether `room` shows the game that has the best score of its mode.
    pub fn is_best_game(&self, room: &RoomState) -> bool {
        let shown = (room.position.score(), room.game_id.as_ref());
        room.game_id.is_some() && self.best(room.position.rules) == shown
    }

    fn best(&self, mode: Ruleset) -> (u32, Option<&GameId>) {
        let membership = &self.connection.membership;
        if membership.is_player() { membership.bests.of(mode) } else { self.settings.best_in(mode) }
    }

    /// Keeps a score that was made with no help, if it is the best of its mode.
    pub(crate) fn record_score(&mut self, best: BestScore) {
        if self.connection.membership.is_player() {
            self.connection.membership.bests.record(best);
        } else if best.score > self.best_score(best.mode) {
            self.set(Setting::Score(best));
        }
    }

    pub(crate) fn take_destination(&mut self) -> Option<Route> {
        self.destination.take()
    }

    pub(crate) fn begin_visit(&mut self, route: Route, is_return: bool) {
        match route.screen {
            Screen::Wall(options) => self.set_watch_options(options),
            // TV has no pages, so it keeps the wall's page for the way back.
            Screen::Tv(options) => self.set_watch_options(options.on_page(self.watch_options.page)),
            _ => {}
        }
        self.route = route;
        self.visit = Visit { number: self.visit.number + 1, is_return };
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.notices.show(notice, self.time.now);
    }

    /// Changes a setting, here and in the browser's storage.
    pub(crate) fn set(&mut self, setting: Setting) {
        let options = self.watch_options;
        match setting {
            Setting::Language(_) => self.drop_override(WatchOptions { language: None, ..options }),
            Setting::Dark(_) => self.drop_override(WatchOptions { dark: None, ..options }),
            _ => {}
        }
        self.settings.apply(setting.clone());
        self.perform(Effect::SaveSetting(setting));
    }

    /// Keeps only the `remaining` options, in the address too, so that Reload cannot undo a choice.
    fn drop_override(&mut self, remaining: WatchOptions) {
        self.set_watch_options(remaining);
        if let Screen::Wall(options) | Screen::Tv(options) = &mut self.route.screen {
            *options = remaining.on_page(options.page);
            self.perform(Effect::ReplaceAddress(self.route.clone()));
        }
    }

    pub(crate) fn set_watch_options(&mut self, options: WatchOptions) {
        self.watch_options = options;
        self.perform(Effect::SaveWatchOptions(options));
    }

    pub(crate) fn random(&mut self) -> u64 {
        self.rng.next_u64()
    }

    /// Queues `effect` for the browser.
    pub(crate) fn perform(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    /// Gives the board the keyboard focus, and scrolls it into view.
    pub(crate) fn present_board(&mut self) {
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        let mut effects = self.connection.take_effects();
        effects.append(&mut self.effects);
        effects
    }
}
