//! What sets an attempt at a race apart: only its entrant moves, and without the autopilot.

use snake_shared::wire::PlayerKind;

use super::{ClassicEditor, ClassicSecrets};
use crate::{refusal::Refusal, sender::Sender};

impl ClassicSecrets {
    pub(super) fn is_attempt_by_hand(&self) -> bool {
        self.entrant.as_ref().is_some_and(|entrant| entrant.player.kind == PlayerKind::Person)
    }
}

impl ClassicEditor<'_> {
    /// Refuses a sender who may not move this game because it is someone else's attempt. An attempt
    /// that began by hand cannot be finished by an AI, nor the reverse.
    pub fn refuse_unless_entrant(&self, sender: &Sender) -> Result<(), Refusal> {
        let (Some(entrant), Some(starter)) = (&self.secrets.entrant, &self.metadata.starter) else {
            return Ok(());
        };
        let is_entrant = match (sender, entrant.player.kind) {
            (Sender::Page { identity, .. }, PlayerKind::Person) => identity.is_same_person(starter),
            (Sender::Client { identity, .. }, PlayerKind::Client) => {
                identity.continues(starter, self.metadata.origin.started_at)
            }
            _ => false,
        };
        if is_entrant { Ok(()) } else { Err(Refusal::NotEntrant(entrant.player.name.clone())) }
    }
}
