//! Who hears the game, and when.

use super::{
    Effect, Model, Phase, Setting,
    cue::{Cue, Moment},
};

/// Closer than this, as when the autopilot is flat out, bites and turns would be a buzz.
const MIN_GAP_MS: f64 = 80.0;

#[derive(Debug, Default)]
pub struct Sound {
    /// Whether this page has asked to hear games that it only watches.
    is_asked_for: bool,
    last_moment: Moment,
    /// The last sound, and the time until which only a greater one may follow it.
    last_cue: Option<(Cue, f64)>,
}

impl Model {
    pub fn is_sound_on(&self) -> bool {
        !self.settings.muted && (self.sound.is_asked_for || !self.is_viewer())
    }

    /// Whether the board shows a game that this page has no snake in.
    fn is_viewer(&self) -> bool {
        let is_player = self.live().is_own || self.own_snake_index().is_some();
        self.replay.is_some() || (!is_player && self.shown().game_id.is_some())
    }

    pub(super) fn toggle_sound(&mut self) {
        let was_on = self.is_sound_on();
        self.sound.is_asked_for = !was_on && self.is_viewer();
        self.set(Setting::Muted(was_on));
    }

    pub(super) fn settle_sound(&mut self, last_phase: Phase) {
        let moment = Moment::of(self.shown(), self.own_snake_index());
        // A seek is not play, and nor is the leap to a live game from its replay or an outage.
        let has_leapt = matches!(last_phase, Phase::Replay | Phase::Offline);
        let cue = moment.cue_since(&self.sound.last_moment, if has_leapt { 1 } else { u32::MAX });
        self.sound.last_moment = moment;
        let is_due = |&cue: &Cue| {
            self.sound.last_cue.is_none_or(|(last, until)| cue > last || self.now >= until)
        };
        let is_heard = self.is_sound_on() && self.has_board() && !self.is_hidden;
        if let Some(cue) = cue.filter(is_due).filter(|_| is_heard) {
            self.sound.last_cue = Some((cue, self.now + MIN_GAP_MS));
            self.effects.push(Effect::Sound(cue));
            if !self.is_viewer() {
                self.effects.push(Effect::Vibrate(cue));
            }
        }
    }
}
