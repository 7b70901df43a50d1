//! What keys and buttons do to the live game.

use snake_shared::{
    engine::{Direction, Seed, Size},
    wire::ClientMessage,
};

use super::{Connection, Effect, Key, Model, Phase, Play, requests::Request};
use crate::live::LocalGame;

pub const AUTOPILOT_TICK_MS: u32 = 100;
/// Time to move a hand from the button to the keys.
const BUTTON_START_MS: f64 = 600.0;
/// How long a local game's result stays up once the relay is back.
const LOCAL_RESULT_MS: f64 = 3000.0;
/// Time to notice that the room's game has replaced that result.
const REJOIN_GRACE_MS: f64 = 2000.0;

/// The swipes on the board that act as arrow keys. Any other drag scrolls the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swipes {
    All,
    Sideways,
    None,
}

impl Model {
    /// Whether this page may start or drive a classic game now.
    pub fn can_play(&self) -> bool {
        let has_match = self.room().has_live_match();
        self.is_local()
            || self.connection == Connection::Offline
            || (self.can_command() && !has_match)
    }

    /// Whether the relay will take this page's commands.
    pub fn can_command(&self) -> bool {
        self.is_online() && self.can_drive && !self.is_local()
    }

    /// Whether an arrow key does anything. The keys on the screen look disabled unless it does.
    pub fn can_steer(&self) -> bool {
        match (self.phase(), self.own_snake.as_ref().filter(|_| !self.is_local())) {
            _ if self.is_board_changing() => false,
            (Phase::Countdown | Phase::Playing | Phase::YourMove, Some(own))
                if self.room().has_live_match() =>
            {
                own.can_steer(self.room())
            }
            (Phase::Playing | Phase::Paused | Phase::Unattended, _) => {
                self.can_play() && !self.live().has_other_driver()
            }
            _ => self.can_start_by_key(),
        }
    }

    /// Whether Space pauses or resumes the game on the board.
    pub fn can_pause(&self) -> bool {
        let is_under_way =
            matches!(self.phase(), Phase::Playing | Phase::Paused | Phase::Unattended);
        let is_autopilots = self.can_command() && self.is_autopilot_driving();
        self.can_play() && !self.is_board_changing() && (is_under_way || is_autopilots)
    }

    /// A vertical drag is also how a phone scrolls, so it only steers where the board asks for that.
    pub fn swipes(&self) -> Swipes {
        match self.phase() {
            Phase::Puzzle => Swipes::None,
            Phase::Replay | Phase::Over | Phase::Offline => Swipes::Sideways,
            Phase::Countdown | Phase::Playing | Phase::YourMove if self.is_playing_in_match() => {
                Swipes::All
            }
            _ if self.can_steer() => Swipes::All,
            _ => Swipes::None,
        }
    }

    /// Whether a game can start in the room without ending one that anybody would miss.
    pub fn is_room_free(&self) -> bool {
        let is_own_retry = self.standing.as_ref().is_some_and(|standing| {
            standing.is_own_retry && standing.game_id == self.room().game_id
        });
        let is_replaceable = is_own_retry && !self.remote.has_other_driver();
        self.is_online()
            && self.can_drive
            && !self.room().has_live_match()
            && (!self.remote.is_running() || is_replaceable)
    }

    /// Whether a key would reach a game other than the one that it was meant for.
    fn is_board_changing(&self) -> bool {
        self.now < self.rejoin_grace_until || self.requests.contains(&Request::SecondTry)
    }

    /// Whether the autopilot has the snake, paused or not.
    pub fn is_autopilot_driving(&self) -> bool {
        self.live().confirmed.is_autopilot_driver()
    }

    /// The autopilot's route to draw.
    pub fn plan(&self) -> &[Direction] {
        let is_wanted = self.settings.show_plan && self.replay.is_none();
        if is_wanted && self.is_autopilot_driving() { self.live().plan() } else { &[] }
    }

    /// A match's result has buttons to choose from, so no key replaces it.
    fn can_start_by_key(&self) -> bool {
        let is_idle = match self.phase() {
            Phase::Ready => true,
            // The match goes on as soon as the relay is back.
            Phase::Offline => !self.is_playing_in_match(),
            Phase::Over => !self.shown().is_match(),
            _ => false,
        };
        let is_waiting = self.requests.has_one_about_a_match() || self.is_board_changing();
        is_idle && self.can_play() && !self.is_in_grace() && !is_waiting
    }

    pub(super) fn play_key(&mut self, key: Key) {
        let is_paused = matches!(self.phase(), Phase::Paused | Phase::Unattended);
        match key {
            Key::Arrow(direction) if self.can_steer() => self.steer(direction),
            Key::Space if self.can_start_by_key() => self.start(false, BUTTON_START_MS),
            Key::Space if self.can_pause() => self.set_paused(!is_paused),
            Key::Escape if self.can_pause() && !is_paused => self.set_paused(true),
            _ => {}
        }
    }

    fn steer(&mut self, direction: Direction) {
        let (speed, now) = (self.settings.speed, self.now);
        if self.can_start_by_key() {
            self.start(false, 0.0);
        } else if let (Some(own), None) = (&mut self.own_snake, &self.local) {
            return own.steer(&self.remote.confirmed, direction);
        }
        self.live_mut().resume(now);
        self.live_mut().steer(direction, speed, now);
    }

    fn set_paused(&mut self, is_paused: bool) {
        let now = self.now;
        match is_paused {
            _ if self.is_autopilot_driving() => self.press(Play::PauseAutopilot(is_paused)),
            true => self.live_mut().pause(),
            false => self.live_mut().resume(now),
        }
    }

    pub(super) fn press(&mut self, button: Play) {
        if self.requests.contains(&Request::Play(button)) {
            return;
        }
        let game_id = self.game_id();
        match button {
            Play::NewGame => self.start(true, BUTTON_START_MS),
            Play::TakeOver => self.send(ClientMessage::TakeOver { game_id }),
            Play::Autopilot(false) if self.room().is_autopilot_paused() => {
                self.send(ClientMessage::TakeOver { game_id });
            }
            Play::Autopilot(enabled) => self.switch_autopilot(enabled),
            // A paused autopilot takes its new pace and stays paused.
            Play::AutopilotTick(tick_ms) => self.send(ClientMessage::Autopilot {
                enabled: self.room().is_on_autopilot(),
                tick_ms: Some(tick_ms),
                stop_at_score: None,
            }),
            Play::PauseAutopilot(paused) => {
                self.send(ClientMessage::PauseAutopilot { game_id, paused });
            }
            Play::Rejoin => self.local = None,
        }
        if matches!(button, Play::NewGame | Play::TakeOver) {
            self.effects.push(Effect::FocusBoard);
        }
        if matches!(button, Play::Autopilot(true) | Play::PauseAutopilot(false)) {
            self.effects.push(Effect::ShowBoard);
        }
        self.await_answer(Request::Play(button));
    }

    fn switch_autopilot(&mut self, enabled: bool) {
        let size = self.settings.size();
        // By itself the autopilot would start on the standard board.
        if enabled && !self.remote.is_running() && size != Size::STANDARD {
            self.remote.start(size, true, 0.0);
        }
        self.remote.pause();
        self.has_used_autopilot = true;
        let tick_ms = enabled.then_some(AUTOPILOT_TICK_MS);
        self.send(ClientMessage::Autopilot { enabled, tick_ms, stop_at_score: None });
    }

    fn start(&mut self, take_over: bool, delay_ms: f64) {
        // A local game hides the room's game, and a button must not end a game that is out of view.
        let is_local = !self.is_online() || (self.is_local() && !self.is_room_free());
        self.local = is_local.then(|| LocalGame::new(Seed::from_bits(self.rng.next_u64())));
        self.rejoin_grace_until = 0.0;
        let size = self.settings.size();
        self.live_mut().start(size, take_over, delay_ms);
        self.effects.push(Effect::ShowBoard);
    }

    pub(super) fn settle_play(&mut self) {
        // A hidden tab gets no frames, and a seated player needs the very latest turn.
        if self.is_hidden || self.is_playing_in_match() {
            self.remote.catch_up();
        }
        // A second try is no stand-in for the relay, so its result stays.
        let is_done = self.local.as_ref().is_some_and(|local| {
            let has_shown_result = self.now - local.live.status_since > LOCAL_RESULT_MS;
            !local.is_retry && !local.live.is_running() && has_shown_result
        });
        // The replay of a local game leads back to that game's result.
        if is_done && self.is_online() && self.replay.is_none() {
            self.local = None;
            if self.remote.is_running() && !self.room().has_live_match() {
                self.rejoin_grace_until = self.now + REJOIN_GRACE_MS;
            }
        }
    }
}
