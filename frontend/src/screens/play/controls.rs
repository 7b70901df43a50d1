//! What the keys do, and the buttons of a classic game.

use snake_shared::{
    engine::{Direction, Position, Seed, Size},
    ids::EventName,
    wire::ClientMessage,
};

use super::{PlayScreen, consent::Interference};
use crate::{
    app::Key,
    connection::{ConnectionEvent, Pending, Ticket},
    shell::{Effect, Shell},
};

/// The length of the autopilot's step at normal speed.
pub const AUTOPILOT_TICK_MS: u32 = 100;
/// A game that a button starts waits this long, so that a hand can move to the keys.
const BUTTON_START_MS: f64 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassicAction {
    NewGame,
    TakeOver,
    Autopilot(bool),
    /// Sets the length of the autopilot's step, in milliseconds.
    AutopilotTick(u32),
    PauseAutopilot(bool),
    /// Leaves a local game for the room's.
    Rejoin,
}

#[derive(Debug, Default)]
pub(super) struct Controls {
    /// A button does nothing more until the relay has answered it.
    pending: Pending<ClassicAction>,
    /// The request for a second try, or for an attempt at a race.
    opening: Option<Ticket>,
    has_used_autopilot: bool,
}

impl Controls {
    pub fn awaits_opening(&self) -> bool {
        self.opening.is_some()
    }

    pub fn has_used_autopilot(&self) -> bool {
        self.has_used_autopilot
    }

    pub fn on_connection(&mut self, event: ConnectionEvent) {
        match event {
            ConnectionEvent::Answered(ticket) => {
                self.pending.remove(ticket);
                self.opening.take_if(|own| *own == ticket);
            }
            ConnectionEvent::Lost => {
                self.pending.clear();
                self.opening = None;
            }
            ConnectionEvent::Connected | ConnectionEvent::Greeted => {}
        }
    }
}

impl PlayScreen {
    pub(crate) fn press(&mut self, key: Key, shell: &mut Shell) {
        let is_halted = self.phase(shell).is_halted();
        match key {
            Key::Arrow(direction) if self.can_steer(shell) => self.steer(direction, shell),
            Key::Space if self.can_start_by_key(shell) => self.start(false, BUTTON_START_MS, shell),
            Key::Space if self.can_pause(shell) => self.set_paused(!is_halted, shell),
            Key::Escape if self.can_pause(shell) && !is_halted => self.set_paused(true, shell),
            _ => {}
        }
    }

    pub(crate) fn control(&mut self, action: ClassicAction, shell: &mut Shell) {
        use ClassicAction::*;
        if self.controls.pending.contains(&action)
            || self.asks_first(Interference::Classic(action), shell)
        {
            return;
        }
        match (action, self.room().game_id.clone()) {
            (NewGame, _) => self.start(true, BUTTON_START_MS, shell),
            (TakeOver, Some(game_id)) => shell.connection.send(ClientMessage::TakeOver { game_id }),
            (Autopilot(false), Some(game_id)) if self.room().is_autopilot_paused() => {
                shell.connection.send(ClientMessage::TakeOver { game_id });
            }
            (Autopilot(enabled), _) => self.switch_autopilot(enabled, shell),
            // A paused autopilot takes its new pace and stays paused.
            (AutopilotTick(tick_ms), _) => shell.connection.send(ClientMessage::Autopilot {
                enabled: self.room().is_on_autopilot(),
                tick_ms: Some(tick_ms),
                stop_at_score: None,
            }),
            (PauseAutopilot(paused), Some(game_id)) => {
                shell.connection.send(ClientMessage::PauseAutopilot { game_id, paused });
            }
            (Rejoin, _) => return self.games.rejoin(),
            (TakeOver | PauseAutopilot(_), None) => return,
        }
        match action {
            NewGame | TakeOver => shell.perform(Effect::FocusBoard),
            Autopilot(true) | PauseAutopilot(false) => shell.perform(Effect::ShowBoard),
            _ => {}
        }
        self.controls.pending.insert(shell.connection.await_answer(), action);
    }

    /// Starts from `position`. The game is local if starting it in the room would end another.
    pub(crate) fn try_again(&mut self, position: Position, seed: Seed, shell: &mut Shell) {
        if self.is_room_free(shell) {
            self.games.rejoin();
            shell.connection.send(ClientMessage::StartFrom { position, seed, take_over: false });
            self.controls.opening = shell.connection.await_answer();
        } else {
            self.games.retry_locally(position, seed, shell);
        }
    }

    /// Starts an attempt at a race. It waits for a key, because attempts are few.
    pub(super) fn start_attempt(&mut self, event: EventName, shell: &mut Shell) {
        // A double click must not use up two attempts.
        if self.controls.opening.is_none()
            && !self.asks_first(Interference::Attempt(event.clone()), shell)
        {
            self.games.rejoin();
            shell.connection.send(ClientMessage::StartAttempt { event, take_over: false });
            self.controls.opening = shell.connection.await_answer();
            shell.present_board();
        }
    }

    fn steer(&mut self, direction: Direction, shell: &mut Shell) {
        if self.can_start_by_key(shell) {
            self.start(false, 0.0, shell);
        } else if self.own_snake().is_some() {
            return self.seating.steer(direction, self.games.room(), shell);
        }
        let live = self.games.live_mut();
        live.resume(shell.now());
        live.steer(direction, shell.settings.speed, shell.now());
    }

    fn set_paused(&mut self, is_paused: bool, shell: &mut Shell) {
        if self.games.is_autopilot_driving() {
            self.control(ClassicAction::PauseAutopilot(is_paused), shell);
        } else if is_paused {
            self.pause();
        } else {
            self.games.live_mut().resume(shell.now());
        }
    }

    fn switch_autopilot(&mut self, enabled: bool, shell: &mut Shell) {
        // Left to itself, the autopilot would start a game on the standard board.
        let has_other_board =
            shell.settings.size() != Size::STANDARD || !shell.settings.mode().is_default();
        if enabled && has_other_board && !self.games.remote().is_running() {
            self.games.start_remote(true, 0.0, shell);
        }
        self.games.pause_remote();
        self.controls.has_used_autopilot = true;
        let tick_ms = enabled.then_some(AUTOPILOT_TICK_MS);
        shell.connection.send(ClientMessage::Autopilot { enabled, tick_ms, stop_at_score: None });
    }

    fn start(&mut self, take_over: bool, delay_ms: f64, shell: &mut Shell) {
        // A local game hides the room's game, and no button may end a game that is out of view.
        if !shell.is_online() || (self.games.is_local() && !self.is_room_free(shell)) {
            self.games.start_local(delay_ms, shell);
        } else {
            self.games.start_remote(take_over, delay_ms, shell);
        }
        shell.perform(Effect::ShowBoard);
    }
}
