//! The phase of play, and what the user can do in it.

use snake_shared::{
    engine::Ruleset,
    wire::{PlayerKind, Status},
};

use super::{MatchAction, PlayScreen};
use crate::{
    board::Swipes,
    connection::ConnectionStatus,
    route::Route,
    shell::{Effect, Shell},
};

/// A key or a tap this soon after a game's end was meant for the game that ended.
const RESULT_GRACE_MS: f64 = 1000.0;
/// After a lost connection keys are ignored for this long, in which it may well come back.
const OUTAGE_GRACE_MS: f64 = 2000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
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
}

impl Phase {
    /// The value of the board's `data-phase` attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Connecting => "connecting",
            Self::Refused => "refused",
            Self::Offline => "offline",
            Self::Ready => "ready",
            Self::Lobby => "lobby",
            Self::Countdown => "countdown",
            Self::Playing => "playing",
            Self::Paused => "paused",
            Self::Unattended => "unattended",
            Self::Watching => "watching",
            Self::YourMove => "your-move",
            Self::Over => "over",
        }
    }

    /// Whether a running game stands still until someone resumes it.
    pub fn is_halted(self) -> bool {
        matches!(self, Self::Paused | Self::Unattended)
    }

    fn is_play(self) -> bool {
        matches!(self, Self::Countdown | Self::Playing | Self::YourMove)
    }
}

/// Remembers the last phase, and the grace period that its start began.
#[derive(Debug, Default)]
pub(super) struct PhaseTracker {
    last: Phase,
    /// Until this time no key starts a game.
    grace_until: f64,
    /// Whether the page had a snake in play when it last looked.
    was_playing: bool,
}

impl PhaseTracker {
    /// Records the current phase, and returns the previous one if that was different.
    fn enter(&mut self, phase: Phase, now: f64) -> Option<Phase> {
        let last = std::mem::replace(&mut self.last, phase);
        let was_running = last.is_play() || matches!(last, Phase::Paused | Phase::Watching);
        match phase {
            Phase::Over if was_running => self.grace_until = now + RESULT_GRACE_MS,
            Phase::Offline if was_running => self.grace_until = now + OUTAGE_GRACE_MS,
            _ => {}
        }
        (last != phase).then_some(last)
    }

    fn is_in_grace(&self, now: f64) -> bool {
        now < self.grace_until
    }
}

impl PlayScreen {
    pub fn phase(&self, shell: &Shell) -> Phase {
        let live = self.games.live();
        let shown = live.shown();
        match (shell.connection.status(), shown.status) {
            (ConnectionStatus::Refused(_), _) => Phase::Refused,
            (ConnectionStatus::Closed | ConnectionStatus::Connecting, _) => Phase::Connecting,
            (ConnectionStatus::Offline, _) if !self.games.is_local() => Phase::Offline,
            _ if live.is_playing() => Phase::Playing,
            (_, Status::Over) => Phase::Over,
            (_, Status::Ready) if shown.is_match() => Phase::Lobby,
            (_, Status::Ready) => Phase::Ready,
            _ if shown.is_match() => self.seating.phase(self.room(), shell.now()),
            _ if live.is_driver() || live.confirmed().is_autopilot_paused() => Phase::Paused,
            _ if live.is_running() && !live.has_other_driver() => Phase::Unattended,
            _ => Phase::Watching,
        }
    }

    /// Whether this page is steering a snake at this moment.
    pub fn is_steering(&self, shell: &Shell) -> bool {
        self.phase(shell).is_play()
    }

    /// Whether this page has taken a seat in a match that is not over.
    pub fn is_in_match(&self) -> bool {
        self.room().has_live_match() && self.seating.is_seated(self.room())
    }

    /// Whether the game ended a moment ago, so that nothing should replace its result yet.
    pub fn is_result_new(&self, shell: &Shell) -> bool {
        self.phase(shell) == Phase::Over && self.phases.is_in_grace(shell.now())
    }

    /// Whether this page may start or drive a classic game.
    pub fn can_play(&self, shell: &Shell) -> bool {
        self.games.is_local()
            || *shell.connection.status() == ConnectionStatus::Offline
            || (self.games.can_command(shell) && !self.room().has_live_match())
    }

    /// Whether an arrow key does anything. The on-screen keys look disabled unless it does.
    pub fn can_steer(&self, shell: &Shell) -> bool {
        let shows_match = !self.games.is_local() && self.room().has_live_match();
        match self.phase(shell) {
            _ if self.is_board_changing(shell) => false,
            phase if phase.is_play() && shows_match => self.seating.can_steer(self.room()),
            Phase::Playing | Phase::Paused | Phase::Unattended => {
                self.can_play(shell)
                    && !self.games.live().has_other_driver()
                    && !self.is_visiting(shell)
            }
            _ => self.can_start_by_key(shell),
        }
    }

    /// Whether Space pauses or resumes the game on the board.
    pub fn can_pause(&self, shell: &Shell) -> bool {
        let phase = self.phase(shell);
        let is_under_way =
            (phase == Phase::Playing || phase.is_halted()) && !self.is_visiting(shell);
        let is_autopilot_driving =
            self.games.can_command(shell) && self.games.is_autopilot_driving();
        self.can_play(shell)
            && !self.is_board_changing(shell)
            && (is_under_way || is_autopilot_driving)
    }

    pub fn can_take_a_seat(&self, shell: &Shell) -> bool {
        let may_sit = shell.is_online() && shell.connection.may_sit() && !self.games.is_local();
        self.seating.can_take_a_seat(self.room(), may_sit)
    }

    /// A vertical drag is also how a phone scrolls, so it steers only while there is a snake to
    /// steer.
    pub fn swipes(&self, shell: &Shell) -> Swipes {
        match self.phase(shell) {
            Phase::Over | Phase::Offline => Swipes::Sideways,
            phase if phase.is_play() && self.seating.is_playing(self.room()) => Swipes::All,
            _ if self.can_steer(shell) => Swipes::All,
            _ => Swipes::None,
        }
    }

    /// Whether a game can start in the room without ending one that anybody would miss.
    pub fn is_room_free(&self, shell: &Shell) -> bool {
        let remote = self.games.remote();
        let standing = self.room().game_id.as_ref().and_then(|id| self.standing.of(id));
        let is_own_retry = standing.is_some_and(|standing| standing.is_own_retry);
        shell.is_online()
            && shell.connection.can_drive()
            && self.other_owner(shell).is_none()
            && !self.room().has_live_match()
            && (!remote.is_running() || (is_own_retry && !remote.has_other_driver()))
    }

    /// Whether the room is not this page's to start a game in, or someone else is playing there.
    pub(crate) fn is_room_anothers(&self, shell: &Shell) -> bool {
        !shell.connection.can_drive()
            || self.other_owner(shell).is_some()
            || self.room().has_live_match()
            || self.games.remote().has_other_driver()
    }

    /// The address of this browser's own room, if this is another player's room or someone else is
    /// playing in it. A player is offered their home from every other room.
    pub fn spare_room(&self, shell: &Shell) -> Option<Route> {
        let room = self.room();
        let is_taken = if room.has_live_match() {
            self.seating.key().is_none() && !self.can_take_a_seat(shell)
        } else {
            self.is_driven_by_another() && !self.panels.ask.has_played_in(room)
        };
        let needs_room = (is_taken || room.owner.is_some()) && self.games.can_command(shell);
        let is_wanted =
            needs_room || (shell.is_online() && shell.connection.membership.is_player());
        let own_room = shell.connection.own_room();
        (is_wanted && own_room != room.room).then(|| Route::play_in(own_room))
    }

    /// Whether the room's snake has a driver other than this page and its autopilot.
    pub(super) fn is_driven_by_another(&self) -> bool {
        let is_own_autopilot =
            self.room().is_autopilot_driver() && self.controls.has_used_autopilot();
        self.games.remote().has_other_driver() && !is_own_autopilot
    }

    /// Whether this page opened the room's match, or its player owns the room.
    pub fn is_host(&self, shell: &Shell) -> bool {
        shell.connection.membership.owns(self.room()) || self.seating.has_host_key(self.room())
    }

    /// The mode of a duel that starts from a card: that of the match on the board, or else the
    /// nearest to the chosen classic mode.
    pub fn duel_mode(&self, shell: &Shell) -> Ruleset {
        let shown = self.room().position.rules;
        if shown.is_match() && shown.min_seats() == 2 {
            shown
        } else if shell.settings.mode() == Ruleset::WRAP {
            Ruleset::WRAPPED
        } else {
            Ruleset::ARENA
        }
    }

    /// What the Rematch button does. Only those who played or hosted the match are offered one, and
    /// in another player's room it is a challenge to that player.
    pub fn rematch(&self, shell: &Shell) -> Option<MatchAction> {
        let is_seated = self.own_snake().is_some();
        if self.games.is_local() || !self.room().is_match() || !shell.is_online() {
            return None;
        }
        if self.room().is_called_off() && self.room().owner.is_some() {
            return None;
        }
        let mode = self.room().position.rules;
        match self.other_owner(shell) {
            Some(owner) if is_seated && shell.connection.membership.is_player() => {
                Some(MatchAction::Challenge(owner.player_id.clone(), mode))
            }
            // The model must be asked again, since its answer ended with the match.
            None if is_seated && self.is_duel_with_model() => Some(MatchAction::PlayModel(mode)),
            _ => (shell.connection.can_drive() && (is_seated || self.is_host(shell)))
                .then_some(MatchAction::Rematch),
        }
    }

    /// Whether one click may end the match. That takes its host, who must either forfeit by it or
    /// stop nobody but bots.
    pub fn may_end_match_at_once(&self, shell: &Shell) -> bool {
        let room = self.room();
        let mut living = room.position.living().filter_map(|(snake, _)| room.player_of(snake));
        let stops_others = room.status == Status::Running
            && (self.seating.is_seated(room)
                || living.any(|player| player.kind != PlayerKind::Bot));
        self.is_host(shell) && (self.seating.is_playing(room) || !stops_others)
    }

    pub(super) fn can_start_by_key(&self, shell: &Shell) -> bool {
        let is_idle = match self.phase(shell) {
            Phase::Ready => true,
            // A match goes on as soon as the relay is back.
            Phase::Offline => !self.seating.is_playing(self.room()),
            // These results have buttons to choose from, so no key replaces them.
            Phase::Over => {
                let shown = self.games.live().shown();
                !shown.is_match() && shown.event.is_none() && self.ghost().is_none()
            }
            _ => false,
        };
        let is_busy = self.seating.is_arranging()
            || self.is_board_changing(shell)
            || self.phases.is_in_grace(shell.now());
        is_idle && !is_busy && self.can_play(shell) && !self.is_visiting(shell)
    }

    /// Whether a key would reach a game other than the one that it was meant for.
    fn is_board_changing(&self, shell: &Shell) -> bool {
        self.games.has_just_rejoined(shell.now()) || self.controls.awaits_opening()
    }

    /// Notices a change of phase, and scrolls to the board when it begins to need the user.
    pub(super) fn track_phase(&mut self, shell: &mut Shell) {
        let phase = self.phase(shell);
        let last = self.phases.enter(phase, shell.now());
        // Whoever takes a match's last seat hears of its start before they hear of their seat.
        let has_a_snake = self.games.live().is_playing() || self.seating.is_playing(self.room());
        let is_playing = phase.is_play() && has_a_snake;
        let was_playing = std::mem::replace(&mut self.phases.was_playing, is_playing);
        // On a phone, the host fills the last seat from a panel that is far below the board.
        let has_begun_hosting =
            last == Some(Phase::Lobby) && self.is_host(shell) && shell.shows_play();
        if (is_playing && !was_playing) || has_begun_hosting {
            shell.perform(Effect::ShowBoard);
        }
    }
}
