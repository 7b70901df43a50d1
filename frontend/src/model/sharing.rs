//! Taking a game out of the page: the link that Share copies, and downloads.

use snake_shared::record::Record;

use super::{DownloadStage, Load, Model, Notice, Screen, responses::failure};

impl Model {
    /// What the Share button's link leads to. `None` if no link can show what is on the screen.
    pub fn shared_screen(&self) -> Option<Screen> {
        if let Some(replay) = self.open_replay() {
            let game_id = replay.record.game_id.clone();
            let turn = (!replay.is_playing()).then(|| replay.turn());
            let has_link = self.is_replay_saved() || replay.is_copy_of_saved_game;
            return has_link.then_some(Screen::Replay { game_id, turn });
        }
        match self.puzzle() {
            Some(board) => Some(Screen::Puzzles { number: Some(board.puzzle.number) }),
            None if self.is_local() && self.route.screen == Screen::Play => None,
            None => Some(self.route.screen.clone()),
        }
    }

    pub(super) fn explain_missing_link(&mut self) {
        // A local game has no room.
        let is_file = self.open_replay().is_some_and(|replay| !replay.record.room.is_empty());
        self.notify(if is_file { Notice::FileHasNoLink } else { Notice::LocalGameHasNoLink });
    }

    /// Hears the relay's export of the game that an opened file names.
    ///
    /// A file can claim any id, so its link is offered only if the relay has the same moves.
    pub(super) fn hear_original(&mut self, body: &[u8]) {
        let Some(Load::Ready(replay)) = &mut self.replay else { return };
        let Ok(original) = Record::read_utf8(body) else { return };
        let file = &replay.record;
        if original.game_id == file.game_id {
            let mut pairs = original.turns.iter().zip(&file.turns);
            replay.is_copy_of_saved_game = original.start == file.start
                && original.turns.len() >= file.turns.len()
                && pairs.all(|(saved, own)| saved.moves == own.moves && saved.food == own.food);
        }
    }

    pub(super) fn report_download(&mut self, stage: DownloadStage) {
        match stage {
            DownloadStage::Requested => self.notify(Notice::Downloading),
            DownloadStage::Saved => _ = self.notice.take_if(|it| *it == Notice::Downloading),
            DownloadStage::Failed(body) => {
                self.notify(Notice::DownloadFailed(Box::new(failure(&body))));
            }
        }
    }
}
