//! Who hears the game, and when.

use super::{Effect, Model, Phase, Setting, cue::Moment};

impl Model {
    pub fn is_sound_on(&self) -> bool {
        !self.settings.muted && (self.hears_others || !self.is_viewer())
    }

    /// Whether the board shows a game that this page has no snake in.
    fn is_viewer(&self) -> bool {
        let is_player =
            self.live().is_own || self.own_snake_index().is_some() || self.puzzle().is_some();
        self.replay.is_some() || (!is_player && self.shown().game_id.is_some())
    }

    pub(super) fn toggle_sound(&mut self) {
        let was_on = self.is_sound_on();
        self.hears_others = !was_on && self.is_viewer();
        self.set(Setting::Muted(was_on));
    }

    pub(super) fn settle_sound(&mut self, last_phase: Phase) {
        // A seek is not play, and nor is the leap to a live game from its replay or an outage.
        let has_leapt = matches!(last_phase, Phase::Replay | Phase::Puzzle | Phase::Offline);
        let moment = Moment::of(self.shown(), self.own_snake_index());
        let cue = self.cues.follow(moment, if has_leapt { 1 } else { u32::MAX }, self.now);
        let is_heard = self.is_sound_on() && self.has_board() && !self.is_hidden;
        if let Some(cue) = cue.filter(|_| is_heard) {
            self.effects.push(Effect::Sound(cue));
            if !self.is_viewer() {
                self.effects.push(Effect::Vibrate(cue));
            }
        }
    }
}
