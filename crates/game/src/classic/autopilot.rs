//! Switching the autopilot on and off, and playing its moves. The room plans those moves.

use snake_shared::{
    engine::{Direction, EndReason},
    wire::{AutopilotState, Control, Player},
};
use snake_solver::autopilot;

use super::ClassicEditor;
use crate::sender::Sender;

/// The time between the autopilot's steps, unless a command sets another.
pub const DEFAULT_TICK_MS: u32 = 100;
pub const MAX_TICK_MS: u32 = 60_000;

/// The settings in an `Autopilot` command. One that is `None` keeps its value.
#[derive(Clone, Copy)]
pub(crate) struct AutopilotSettings {
    pub stop_at_score: Option<u32>,
    pub tick_ms: Option<u32>,
}

impl ClassicEditor<'_> {
    /// Switches the autopilot of a running game, and returns the other driver whom that displaced.
    pub fn switch_autopilot(
        &mut self,
        sender: &Sender,
        enabled: bool,
        settings: AutopilotSettings,
    ) -> Option<Player> {
        let before = self.state.control().clone();
        let stop_at_score = settings.stop_at_score.or(before.stop_at_score);
        let tick_ms = settings.tick_ms.or(before.tick_ms).or(Some(DEFAULT_TICK_MS));
        if enabled {
            let driver = self.credit_autopilot(sender);
            self.set_control(Control {
                driver: Some(driver),
                viewer: None,
                autopilot: running_state(autopilot::is_safe(&self.state.position)),
                tick_ms,
                stop_at_score,
            });
            self.end_at_target();
        } else if self.state.is_on_autopilot() {
            if matches!(sender, Sender::Page { .. }) {
                // A person switches the autopilot off in order to play on by hand.
                self.hand_to(sender);
            } else {
                // A client may switch it on again, so the target is kept.
                self.set_control(Control { stop_at_score, tick_ms, ..Control::default() });
            }
        } else if settings.stop_at_score.is_some() || settings.tick_ms.is_some() {
            self.set_control(Control { stop_at_score, tick_ms, ..before.clone() });
        }
        self.displaced(before.driver, sender)
    }

    /// Pauses or resumes the autopilot. It does nothing unless the autopilot is the driver.
    pub fn pause_autopilot(&mut self, is_paused: bool) {
        if !self.state.is_autopilot_driver() {
            return;
        }
        let autopilot = if is_paused {
            AutopilotState::Off
        } else {
            running_state(autopilot::is_safe(&self.state.position))
        };
        self.set_control(Control { autopilot, ..self.state.control().clone() });
    }

    pub fn play_autopilot_moves(&mut self, directions: &[Direction]) {
        for &direction in directions {
            if self.state.position.is_over() {
                return;
            }
            match self.step(direction, None) {
                Ok(()) => self.end_at_target(),
                Err(_) => self.announce_end(EndReason::Stuck),
            }
        }
    }

    pub fn report_plan(&mut self, is_safe: bool) {
        let autopilot = running_state(is_safe);
        self.set_control(Control { autopilot, ..self.state.control().clone() });
    }

    fn end_at_target(&mut self) {
        let target = self.state.control().stop_at_score;
        if target.is_some_and(|target| self.state.position.score() >= target) {
            self.announce_end(EndReason::Target);
        }
    }
}

fn running_state(is_safe: bool) -> AutopilotState {
    if is_safe { AutopilotState::On } else { AutopilotState::Recovering }
}
