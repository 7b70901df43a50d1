//! The messages with which a viewer says who it is.

use snake_game::{
    Command,
    permission::{Clearance, Role},
    refusal::Refusal,
};
use snake_shared::{
    ids::{GameId, PlayerKey},
    names::player_name,
    wire::ServerMessage,
};

use super::Session;
use crate::{http::ws::player::SignedIn, relay::Credential};

impl Session<'_> {
    /// A page may be both the operator and a player. A key is also accepted as the `token`, as it
    /// is over HTTP.
    pub(super) async fn greet(
        &mut self,
        token: Option<String>,
        key: Option<PlayerKey>,
        name: Option<String>,
    ) {
        let rights_before = (self.viewer.role, self.viewer.player_id().cloned());
        let credential = self.relay.classify(token.as_deref());
        self.viewer.role = credential.role();
        let key = if let Credential::Player(key) = credential { Some(key) } else { key };
        match key.map(|key| SignedIn::new(&self.relay.rooms, &key)).transpose() {
            Ok(player) => self.viewer.player = player.map(Box::new),
            Err(refusal) => {
                self.viewer.player = None;
                self.report(Err(refusal));
            }
        }
        // The feeds were granted to whoever the viewer was before.
        if rights_before != (self.viewer.role, self.viewer.player_id().cloned()) {
            self.feeds = None;
        }
        let name = name.as_deref().and_then(player_name);
        if name != self.viewer.name {
            self.viewer.name = name;
            self.rename().await;
        }
        self.welcome().await;
    }

    pub(super) async fn welcome(&mut self) {
        let can_drive = self.inspect_as(Clearance::Driver, |_| ()).await.is_ok();
        self.send(ServerMessage::Welcome {
            viewer: self.viewer.number,
            can_drive,
            is_operator: self.viewer.role == Role::Operator,
            player: self.viewer.player.as_ref().map(|player| player.account.clone()),
        });
    }

    pub(super) async fn identify(
        &mut self,
        tab: &str,
        browser: Option<&str>,
    ) -> Result<(), Refusal> {
        self.viewer.identify(tab, browser)?;
        // The person may have changed their name while the tab was disconnected.
        if self.viewer.name.is_some() {
            self.rename().await;
        }
        Ok(())
    }

    /// Credits what this tab has played without a key to the viewer's name.
    async fn rename(&mut self) {
        if self.viewer.is_known_by_tab() {
            let request = self.viewer.request().with(Command::Rename);
            self.report(self.room.try_ask(request).await.map(drop));
        }
    }

    /// Puts the viewer's name on a finished game, even if someone else has started another in the
    /// room while the name was being typed.
    pub(super) async fn sign(&mut self, game_id: GameId) -> Result<(), Refusal> {
        // This check keeps a mere watcher from making the relay load a past game.
        self.inspect_as(Clearance::Driver, |_| ()).await?;
        let request = self.viewer.request().for_game(Some(game_id.clone())).with(Command::Sign);
        match self.room.try_ask(request).await {
            Err(Refusal::StaleGame) => {
                self.relay.services().sign_past_game(game_id, self.viewer.request()).await
            }
            reply => reply.map(drop),
        }
    }
}
