//! Keeps the names in a room's game up to date with the accounts that they belong to.

use snake_shared::wire::ServerMessage;

use crate::{arena::MatchEditor, classic::ClassicEditor, command::Guest, draft::Draft};

impl Draft<'_> {
    /// Gives the room its owner, and every player in its game their current name.
    ///
    /// This need not be saved, because it is done again whenever the game is loaded.
    pub fn refresh_names(&mut self) {
        if let Some(owner) = self.game.owner(&self.accounts)
            && self.game.state.owner.as_ref() != Some(owner)
        {
            self.game.state.owner = Some(owner.clone());
            self.changes.messages.push(ServerMessage::Owner(owner.clone()));
        }
        if let Some(mut classic) = self.edit_classic() {
            classic.refresh_names();
        } else if let Some(mut arena) = self.edit_match() {
            arena.refresh_names();
        }
    }
}

impl ClassicEditor<'_> {
    fn refresh_names(&mut self) {
        let pages = self.secrets.pages.iter_mut().map(|page| &mut page.player);
        let credited = self.metadata.players.iter_mut().chain(&mut self.secrets.last_driver);
        for player in credited.chain(pages) {
            self.accounts.refresh_name(player);
        }
        let mut control = self.state.control().clone();
        if control.driver.as_mut().is_some_and(|driver| self.accounts.refresh_name(driver)) {
            self.announce(ServerMessage::Control(control));
        }
    }
}

impl MatchEditor<'_> {
    fn refresh_names(&mut self) {
        let accounts = self.accounts;
        for seat in &mut self.secrets.seats {
            if let Guest::Known(player) = &mut seat.guest {
                accounts.refresh_name(player);
            }
        }
        let seated = self.state.seats().iter().filter_map(|seat| seat.player.as_ref());
        if seated.cloned().any(|mut player| accounts.refresh_name(&mut player)) {
            self.change_seats(|seats| {
                for player in seats.iter_mut().filter_map(|seat| seat.player.as_mut()) {
                    accounts.refresh_name(player);
                }
            });
        }
    }
}
