//! Who hears the game on the board.

use crate::{
    board::{Cues, Shown},
    shell::Settings,
};

#[derive(Debug, Default)]
pub(super) struct Sound {
    pub cues: Cues,
    /// Whether the user has turned the sound on while only watching a game.
    hears_others: bool,
}

impl Sound {
    pub fn is_on(&self, shown: Shown, settings: &Settings) -> bool {
        !settings.muted && (self.hears_others || !shown.is_spectator)
    }

    /// Handles the sound button, and returns whether the page is muted afterwards.
    pub fn toggle(&mut self, was_on: bool, is_spectator: bool) -> bool {
        self.hears_others = !was_on && is_spectator;
        was_on
    }
}
