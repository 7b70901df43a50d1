//! What the board is telling the person in front of it, and what follows when that changes.

use snake_shared::wire::Status;

use super::{Connection, Effect, Model};

/// A key or a tap this soon after the end was meant for the game that ended.
const RESULT_GRACE_MS: f64 = 1000.0;
/// The same after a lost connection, which may well be back before then.
const OUTAGE_GRACE_MS: f64 = 2000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Connecting,
    Refused,
    Offline,
    Ready,
    Lobby,
    /// A match is about to go on in real time.
    Countdown,
    Playing,
    Paused,
    /// The game is running, but its driver has gone.
    Unattended,
    Watching,
    /// A lockstep turn is waiting for this page.
    YourMove,
    Over,
    Replay,
    Puzzle,
}

impl Model {
    pub fn phase(&self) -> Phase {
        let live = self.live();
        let shown = live.shown();
        match (&self.connection, shown.status) {
            _ if self.replay.is_some() => Phase::Replay,
            _ if self.puzzle().is_some() => Phase::Puzzle,
            (Connection::Refused(_), _) => Phase::Refused,
            (Connection::Connecting, _) => Phase::Connecting,
            (Connection::Offline, _) if !self.is_local() => Phase::Offline,
            _ if live.is_playing() => Phase::Playing,
            (_, Status::Over) => Phase::Over,
            (_, Status::Ready) if shown.is_match() => Phase::Lobby,
            (_, Status::Ready) => Phase::Ready,
            _ if shown.is_match() => self.match_phase(),
            _ if live.is_driver() || live.confirmed.is_autopilot_paused() => Phase::Paused,
            _ if live.is_running() && !live.has_other_driver() => Phase::Unattended,
            _ => Phase::Watching,
        }
    }

    /// Whether the game ended a moment ago, so that nothing should yet replace its result.
    pub fn is_result_new(&self) -> bool {
        self.phase() == Phase::Over && self.is_in_grace()
    }

    pub(super) fn is_in_grace(&self) -> bool {
        self.now < self.grace_until
    }

    pub(super) fn settle_phase(&mut self, last: Phase) {
        let phase = self.phase();
        if phase == last {
            return;
        }
        let was_running = last.is_play() || matches!(last, Phase::Paused | Phase::Watching);
        match phase {
            Phase::Over if was_running => self.grace_until = self.now + RESULT_GRACE_MS,
            Phase::Offline if was_running => self.grace_until = self.now + OUTAGE_GRACE_MS,
            _ => {}
        }
        let has_a_snake = self.live().is_playing() || self.is_playing_in_match();
        let has_begun_playing = phase.is_play() && !last.is_play() && has_a_snake;
        // On a phone, the host fills the last seat from a panel that is far below the board.
        let has_begun_hosting = last == Phase::Lobby && self.is_host() && self.has_board();
        if has_begun_playing || has_begun_hosting {
            self.effects.push(Effect::ShowBoard);
        }
    }

    fn match_phase(&self) -> Phase {
        let room = self.room();
        match self.own_snake.as_ref().filter(|own| own.is_playing(room)) {
            _ if room.is_real_time() && self.seconds_left() > Some(0) => Phase::Countdown,
            Some(own) if own.is_awaited(room) => Phase::YourMove,
            Some(_) => Phase::Playing,
            None => Phase::Watching,
        }
    }
}

impl Phase {
    fn is_play(self) -> bool {
        matches!(self, Self::Countdown | Self::Playing | Self::YourMove)
    }
}
