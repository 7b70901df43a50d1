//! The time that is left in a match's turn, as viewers are told it.

use snake_shared::wire::ServerMessage;
use tokio::time::Instant;

use super::frames;
use crate::room::clock::TurnDeadline;

/// The deadline that viewers count down to.
#[derive(Default)]
pub struct Countdown {
    deadline: Option<TurnDeadline>,
    is_unsent: bool,
}

impl Countdown {
    pub fn set(&mut self, deadline: Option<TurnDeadline>, has_viewers: bool) {
        self.deadline = deadline;
        self.is_unsent = deadline.is_some() && has_viewers;
    }

    pub fn is_unsent(&self) -> bool {
        self.is_unsent
    }

    /// The frames of a deadline that has yet to be broadcast, which then counts as sent.
    pub fn take_unsent(&mut self) -> Vec<u8> {
        if std::mem::take(&mut self.is_unsent) { self.frames() } else { Vec::new() }
    }

    /// The frames that say how much time is left at this moment. Without a deadline there are none.
    pub fn frames(&self) -> Vec<u8> {
        frames::of(self.deadline.map(|TurnDeadline { turn, due }| {
            let ms_left = due.saturating_duration_since(Instant::now()).as_millis() as u32;
            ServerMessage::Deadline { turn, ms_left }
        }))
    }
}
