//! What keys and buttons do to the live game.

use snake_shared::{
    engine::{Direction, Seed, Size},
    wire::{ClientMessage, PlayerKind, Status},
};

use super::{Connection, Effect, Key, Model, Play};
use crate::live::{LiveGame, LocalGame};

/// A key this soon after a death was meant for the snake that died.
const GRACE_MS: f64 = 700.0;
/// Time to move a hand from the button to the keys.
const BUTTON_START_MS: f64 = 600.0;
/// How long a local game's result stays up once the relay is back.
const LOCAL_RESULT_MS: f64 = 3000.0;
/// The relay's pause before a paced match with people in it.
const COUNTDOWN_MS: f64 = 3000.0;

/// What the board should be telling the person in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Connecting,
    Refused,
    Offline,
    Ready,
    Lobby,
    Countdown(u8),
    Playing,
    Paused,
    /// The game is running, but its driver has gone.
    Unattended,
    Watching,
    /// A lockstep turn is waiting for this page.
    YourMove,
    Over,
    Replay,
}

impl Model {
    pub fn phase(&self) -> Phase {
        let live = self.live();
        let shown = live.shown();
        match (&self.connection, shown.status) {
            _ if self.replay.is_some() => Phase::Replay,
            (Connection::Refused(_), _) => Phase::Refused,
            (Connection::Connecting, _) => Phase::Connecting,
            (Connection::Offline, _) if !self.is_local() => Phase::Offline,
            _ if live.is_playing() => Phase::Playing,
            (_, Status::Over) => Phase::Over,
            (_, Status::Ready) if shown.arena.is_some() => Phase::Lobby,
            (_, Status::Ready) => Phase::Ready,
            _ if shown.arena.is_some() => self.match_phase(),
            _ if live.is_driver() => Phase::Paused,
            _ if live.is_running() && !live.has_other_driver() => Phase::Unattended,
            _ => Phase::Watching,
        }
    }

    fn match_phase(&self) -> Phase {
        let room = self.room();
        let Some(arena) = &room.arena else { return Phase::Watching };
        let mut players = arena.seats.iter().filter_map(|seat| seat.player.as_ref());
        let waits = arena.pace_ms.is_some() && players.any(|p| p.kind == PlayerKind::Person);
        let left_ms = self.remote.status_since + COUNTDOWN_MS - self.now;
        match self.own_snake.as_ref().filter(|own| own.is_playing(room)) {
            _ if waits && room.game.turn == 0 && left_ms > 0.0 => {
                Phase::Countdown((left_ms / 1000.0).ceil() as u8)
            }
            Some(own) if arena.pace_ms.is_none() && own.standing_move(room).is_none() => {
                Phase::YourMove
            }
            Some(_) => Phase::Playing,
            None => Phase::Watching,
        }
    }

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

    pub fn is_playing_in_match(&self) -> bool {
        self.own_snake.as_ref().is_some_and(|own| own.is_playing(self.room()))
    }

    /// This page's snake, if the board shows the live match.
    pub fn own_snake_index(&self) -> Option<usize> {
        let is_live = self.replay.is_none() && !self.is_local();
        self.own_snake.as_ref().filter(|_| is_live).map(|own| own.index)
    }

    /// The autopilot's route to draw.
    pub fn plan(&self) -> &[Direction] {
        let is_wanted = self.settings.show_plan && self.replay.is_none();
        if is_wanted && self.live().confirmed.is_on_autopilot() { self.live().plan() } else { &[] }
    }

    pub(super) fn play_key(&mut self, key: Key) {
        let phase = self.phase();
        if let (Key::Arrow(direction), Some(own), None) = (key, &mut self.own_snake, &self.local) {
            own.steer(&self.remote.confirmed, direction);
        }
        if !self.can_play() || !matches!(key, Key::Arrow(_) | Key::Space | Key::Escape) {
            return;
        }
        let (now, live) = (self.now, self.live());
        // Arrows may still be flying from a game that just ended, or a connection that just dropped.
        let is_stray = key != Key::Space
            && (now - live.status_since < GRACE_MS && phase == Phase::Over
                || live.confirmed.arena.is_some()
                || live.is_running());
        match (phase, key) {
            (Phase::Playing, Key::Space | Key::Escape) => self.live_mut().pause(),
            (_, Key::Escape) => {}
            (Phase::Paused | Phase::Unattended, _) => self.live_mut().resume(now),
            (Phase::Ready | Phase::Over | Phase::Offline, _) if !is_stray => {
                self.start(false, if key == Key::Space { BUTTON_START_MS } else { 0.0 });
            }
            _ => {}
        }
        if let Key::Arrow(direction) = key {
            let speed = self.settings.speed;
            self.live_mut().steer(direction, speed);
        }
    }

    pub(super) fn press(&mut self, button: Play) {
        match button {
            Play::NewGame => {
                self.start(true, BUTTON_START_MS);
                self.effects.push(Effect::FocusBoard);
            }
            Play::TakeOver => {
                let game_id = self.room().game_id.clone().unwrap_or_default();
                self.send(ClientMessage::TakeOver { game_id });
                self.effects.push(Effect::FocusBoard);
            }
            Play::Autopilot(tick_ms) => {
                let (enabled, size) = (tick_ms.is_some(), self.settings.size());
                // By itself the autopilot would start on the standard board.
                if enabled && !self.remote.is_running() && size != Size::STANDARD {
                    self.remote.start(size, true, 0.0);
                }
                self.remote.pause();
                self.send(ClientMessage::Autopilot { enabled, tick_ms, stop_at_score: None });
            }
            Play::Rejoin => self.local = None,
        }
    }

    fn start(&mut self, take_over: bool, delay_ms: f64) {
        let was_local = self.local.take().is_some();
        if !self.is_online() {
            self.local = Some(LocalGame::new(Seed::from_bits(self.rng.next_u64())));
        } else if was_local && (self.remote.is_running() || !self.can_play()) {
            // Coming back from a local game must not end one that this page has not even shown.
            return;
        }
        let size = self.settings.size();
        self.live_mut().start(size, take_over, delay_ms);
    }

    pub(super) fn settle_play(&mut self) {
        // A hidden tab gets no frames, and a seated player needs the very latest turn.
        if self.is_hidden || self.is_playing_in_match() {
            self.remote.catch_up();
        }
        if let Some(message) =
            self.own_snake.as_mut().and_then(|s| s.next_move(&self.remote.confirmed))
        {
            self.send(message);
        }
        let is_done =
            |live: &LiveGame| !live.is_running() && self.now - live.status_since > LOCAL_RESULT_MS;
        if self.is_online() && is_done(self.live()) {
            self.local = None;
        }
        let score = self.live().confirmed.game.score();
        if self.live().is_solo && score > self.settings.best {
            self.settings.best = score;
            self.effects.push(Effect::SaveSettings);
        }
    }
}
