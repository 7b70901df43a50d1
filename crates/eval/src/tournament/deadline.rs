//! The time that a Battlesnake bot has for a move.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};
use snake_shared::wire::WEBHOOK_TIMEOUT_MS;

const MAX_MS: u32 = 60_000;

/// The value of `--move-timeout-ms`. It is 0 if the deadline is off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveDeadline(u32);

impl MoveDeadline {
    pub fn limit(self) -> Option<Duration> {
        (self.0 > 0).then(|| Duration::from_millis(self.0.into()))
    }

    /// The `timeout` that requests state, unless that is the usual one. It is the usual one when
    /// the deadline is off, because a bot may search for as long as it is told that it can.
    pub fn stated_ms(self) -> Option<u32> {
        Some(self.0).filter(|&ms| ms > 0 && ms != WEBHOOK_TIMEOUT_MS)
    }
}

impl Default for MoveDeadline {
    fn default() -> Self {
        Self(WEBHOOK_TIMEOUT_MS)
    }
}

impl FromStr for MoveDeadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ms = if text.eq_ignore_ascii_case("off") { Some(0) } else { text.parse().ok() };
        let ms = ms.filter(|&ms| ms <= MAX_MS);
        ms.map(Self)
            .ok_or_else(|| format!("it is 1 to {MAX_MS} milliseconds, or 0 or off for none"))
    }
}

impl fmt::Display for MoveDeadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
