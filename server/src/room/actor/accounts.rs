//! Following a change to the accounts: a player has been renamed or removed.

use std::sync::Arc;

use snake_game::{Command, Draft};
use tokio::sync::oneshot;

use super::Room;
use crate::room::request::Request;

impl Room {
    /// Shows viewers the current names, and ends a classic game whose driver has been removed.
    pub(super) async fn follow_accounts(&mut self) {
        let services = Arc::clone(&self.services);
        let mut draft = Draft::of(&self.game, &*services);
        draft.refresh_names();
        self.game = draft.game;
        if !draft.changes.messages.is_empty() {
            self.publish(draft.changes.messages);
        }

        let driver = self.game.state().control().driver.as_ref();
        let player_id = driver.and_then(|driver| driver.player_id.as_ref());
        if player_id.is_some_and(|id| services.players.accounts().active(id).is_none()) {
            let end = Request::by_relay()
                .for_game(self.game.id().cloned())
                .with(Command::End { host_key: None });
            let (reply_to, _unread) = oneshot::channel();
            self.serve(Box::new(end), reply_to).await;
        }
    }
}
