//! The messages of the Ask panel.

use snake_game::{
    permission::{Clearance, Role},
    refusal::Refusal,
};
use snake_shared::wire::ModelSettings;

use super::Session;
use crate::{
    ask::Asker,
    relay::Credential,
    tools::{Caller, Transport},
};

impl Session<'_> {
    pub(super) async fn ask_model(
        &mut self,
        text: &str,
        model: Option<&str>,
    ) -> Result<(), Refusal> {
        let asker = self.asker()?;
        self.inspect_as(Clearance::Driver, |_| ()).await?;
        let caller = Caller {
            room: Some(self.site.room.clone()),
            links: Some(self.site.links.clone()),
            ..Caller::over(Transport::InProcess, self.credential_for_model().await)
        };
        self.site.assistant.ask(self.relay, asker, caller, text, model).await
    }

    pub(super) fn stop_answer(&mut self) -> Result<(), Refusal> {
        self.site.assistant.conversation_of(&self.asker()?).stop();
        Ok(())
    }

    /// A new conversation is private, whatever the last one was.
    pub(super) async fn clear_chat(&mut self) -> Result<(), Refusal> {
        let asker = self.asker()?;
        self.site.assistant.set_shown(&asker, None, false);
        self.site.assistant.conversation_of(&asker).clear().await;
        Ok(())
    }

    /// Anyone can hide their own conversation. Whoever may drive the room decides what it shows.
    pub(super) async fn show_chat(&mut self, is_shown: bool) -> Result<(), Refusal> {
        let asker = self.asker()?;
        let room = match self.inspect_as(Clearance::Driver, |_| ()).await {
            Ok(()) => Some(&self.site.room),
            Err(refusal) if is_shown => return Err(refusal),
            Err(_) => None,
        };
        self.site.assistant.set_shown(&asker, room, is_shown);
        Ok(())
    }

    pub(super) fn set_model(&mut self, settings: ModelSettings) -> Result<(), Refusal> {
        self.site.assistant.set_model(&self.asker()?, settings)
    }

    /// # Errors
    /// Fails for a viewer who only watches.
    pub(super) fn asker(&mut self) -> Result<Asker, Refusal> {
        let player_id = self.viewer.player_id().cloned();
        if player_id.is_none() && self.viewer.role != Role::Operator {
            return Err(Refusal::Unauthorized);
        }
        Ok(Asker { person: self.viewer.person(), role: self.viewer.role, player_id })
    }

    /// An operator who is also a player lends their token only where their key would not do.
    async fn credential_for_model(&mut self) -> Credential {
        let Some(key) = self.viewer.player.as_ref().map(|player| player.key.clone()) else {
            return Credential::Operator;
        };
        let as_player = self.inspect_in_role(Role::User, Clearance::Driver, |_| ()).await;
        Credential::local(Some(key).filter(|_| as_player.is_ok() || self.viewer.role == Role::User))
    }
}
