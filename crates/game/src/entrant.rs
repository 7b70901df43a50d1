//! Who plays in an event. The events themselves are in the crate `snake-events`.

use snake_shared::{
    names::folded,
    wire::{Player, PlayerKind},
};

use crate::{
    accounts::Accounts,
    refusal::{Refusal, excerpt},
    sender::{Identity, Sender},
};

/// What tells one entrant of an event from another. It is stored, and never shown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntrantId(pub String);

/// Someone who plays in an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub id: EntrantId,
    pub player: Player,
}

impl Entrant {
    /// A built-in bot. `number` tells apart the places that one bot fills.
    pub fn bot(name: &str, number: usize) -> Self {
        Self {
            id: EntrantId(format!("bot {name} {number}")),
            player: Player::new(PlayerKind::Bot, name),
        }
    }

    /// This entrant in a table where a player and their AI have a row each.
    pub fn apart_from_owner(mut self) -> Self {
        if self.player.player_id.is_some() && self.player.kind == PlayerKind::Client {
            self.id.0.push_str(" ai");
        }
        self
    }
}

impl Sender {
    /// The entrant that this sender is, under `chosen_name` if it has chosen one.
    ///
    /// A player and all their AIs are one entrant, so a new label earns no further attempts.
    /// Without a key, a page is known by its browser, and anything else by its name.
    ///
    /// # Errors
    ///
    /// Returns [`Refusal::NameTaken`] to a sender without a key who would pass for a player.
    pub fn entrant(
        &self,
        chosen_name: Option<String>,
        accounts: &Accounts,
    ) -> Result<Entrant, Refusal> {
        let player = self.player(self.allowed_name(chosen_name, accounts), accounts);
        let browser = self.identity().and_then(Identity::browser);
        let id = match (&player.player_id, self, browser) {
            (Some(player_id), ..) => format!("player {}", player_id.as_str()),
            _ if accounts.is_impersonated_by(&player.name) => {
                return Err(Refusal::NameTaken(excerpt(&player.name)));
            }
            (None, Self::Page { .. }, Some(browser)) => format!("page {browser}"),
            (None, Self::Page { .. }, None) => format!("person {}", folded(&player.name)),
            (None, ..) => format!("client {}", folded(&player.name)),
        };
        Ok(Entrant { id: EntrantId(id), player })
    }
}
