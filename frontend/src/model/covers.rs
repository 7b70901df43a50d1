//! Covers: replays that have no address of their own, and that hide the screen which has.
//!
//! Rewind, an opened file and the replay of a local game are covers. Each gets an entry in the
//! browser's history, so that Back closes it and Forward opens it again.

use snake_shared::ids::GameId;

use super::{Effect, Load, Model, Replay, Screen, cover_state::ClosedCover};

impl Model {
    pub(super) fn has_cover(&self) -> bool {
        self.covers.open.is_some()
    }

    /// Shows `replay` over the current screen. `replay_id` is its game's, if the relay sends it.
    pub(super) fn open_cover(&mut self, replay: Load<Replay>, replay_id: Option<GameId>) {
        let id = self.rng.next_u64() as u32;
        self.live_mut().pause();
        self.replay = Some(replay);
        self.replay_id = replay_id;
        self.covers.open = Some(id);
        self.effects.push(Effect::PushCover(id));
    }

    /// Closes the cover by going back, so that it leaves no history entry behind.
    pub(super) fn close_cover(&mut self) {
        if !std::mem::replace(&mut self.covers.is_closing, true) {
            self.effects.push(Effect::PopCover);
        }
    }

    /// Keeps the open cover, if there is one, for a return to its history entry.
    pub(super) fn put_cover_aside(&mut self) {
        self.covers.is_closing = false;
        let Some(id) = self.covers.open.take() else { return };
        if let Some(Load::Ready(mut replay)) = self.replay.take() {
            replay.pause();
            let replay_id = self.replay_id.take();
            self.covers.last_closed = Some(ClosedCover { id, replay, replay_id });
        }
        if self.route.screen == Screen::Play {
            self.effects.push(Effect::ShowBoard);
        }
    }

    /// Does nothing if that cover is no longer kept, which leaves the screen below it in view.
    pub(super) fn reopen_cover(&mut self, id: u32) {
        let Some(cover) = self.covers.last_closed.take_if(|cover| cover.id == id) else { return };
        self.replay = Some(Load::Ready(cover.replay));
        self.replay_id = cover.replay_id;
        self.covers.open = Some(id);
        self.refresh_at = Some(self.now);
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }
}
