//! Putting a name on a classic game that someone without a key has finished without one.

use snake_shared::{
    ids::GameId,
    wire::{ClientMessage, PageStanding, RoomState, Status},
};

use super::Games;
use crate::shell::{Effect, Shell};

/// The game that this tab may still sign. If someone else starts another game before the name is
/// complete, the field beside the board can finish it.
#[derive(Debug, Default)]
pub struct Signature {
    game_id: Option<GameId>,
    /// Whether the name has changed since it was last sent.
    is_being_typed: bool,
}

impl Signature {
    /// Whether the result of the game in `room` asks for a name.
    pub fn is_requested(&self, room: &RoomState) -> bool {
        self.game_id.is_some() && self.game_id == room.game_id
    }

    /// Sends the name from a result's card, which can also correct it.
    pub(crate) fn sign(&mut self, shell: &mut Shell) {
        self.is_being_typed = false;
        shell.connection.introduce(&shell.settings);
        if let Some(game_id) = self.game_id.clone() {
            shell.connection.send(ClientMessage::Sign { game_id });
        }
    }

    /// Sends the name from beside the board. While the result is in view, that name may be the next
    /// person's, so it does not replace one that the game has.
    pub(crate) fn rename(&mut self, room: &RoomState, shell: &mut Shell) {
        if self.is_requested(room) {
            self.is_being_typed = false;
            shell.connection.introduce(&shell.settings);
        } else {
            self.sign(shell);
            self.game_id = None;
        }
    }

    pub(super) fn on_typing(&mut self) {
        self.is_being_typed = true;
    }

    pub(super) fn on_standing(&mut self, standing: &PageStanding, room: &RoomState, shell: &Shell) {
        let is_nameless =
            shell.settings.player().is_none() && !shell.connection.membership.is_player();
        if is_nameless && standing.has_played && room.status == Status::Over {
            self.game_id.clone_from(&standing.game_id);
        }
    }

    pub(super) fn on_new_game(&mut self, games: &Games, shell: &mut Shell) {
        let is_signed = shell.settings.player().is_some() && !self.is_being_typed;
        if is_signed || games.remote().is_driver() {
            *self = Self::default();
        } else if self.is_being_typed && self.game_id.is_some() {
            // The card has gone, so the rest of the name goes into the field beside the board.
            self.sign(shell);
            shell.perform(Effect::FocusName);
        }
    }
}
