//! Freeing the snake of an MCP client that has gone silent.
//!
//! A page that drives is gone when its socket closes. An MCP client has no connection that would
//! show this, so it counts as gone after a time without requests.

use snake_game::{CLIENT_IDLE_TIMEOUT, Sender};
use snake_shared::wire::{Control, PlayerKind};
use tokio::time::Instant;

/// When a room last heard from an MCP client.
pub struct DriverTimeout {
    heard_at: Instant,
}

impl DriverTimeout {
    pub fn new() -> Self {
        Self { heard_at: Instant::now() }
    }

    /// Restarts the timeout if `sender` could be driving over MCP.
    pub fn note_request(&mut self, sender: &Sender) {
        if matches!(sender, Sender::Client { .. } | Sender::Chat(_)) {
            self.heard_at = Instant::now();
        }
    }

    /// When the driver counts as gone, if it drives over MCP.
    pub fn due_at(&self, control: &Control) -> Option<Instant> {
        let is_autopilot = control.driver.as_ref()?.kind == PlayerKind::Autopilot;
        let is_page = control.viewer.is_some();
        (!is_autopilot && !is_page).then(|| self.heard_at + CLIENT_IDLE_TIMEOUT)
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::wire::Player;

    use super::*;

    #[test]
    fn only_a_driver_over_mcp_times_out() {
        let cases = [
            ("nobody", None, None, false),
            ("the autopilot", Some(PlayerKind::Autopilot), None, false),
            ("a person on a page", Some(PlayerKind::Person), Some(7), false),
            ("a person on the board in a chat", Some(PlayerKind::Person), None, true),
            ("a model", Some(PlayerKind::Client), None, true),
        ];
        for (name, kind, viewer, times_out) in cases {
            let driver = kind.map(|kind| Player::new(kind, name));
            let control = Control { driver, viewer, ..Control::default() };
            assert_eq!(DriverTimeout::new().due_at(&control).is_some(), times_out, "{name}");
        }
    }
}
