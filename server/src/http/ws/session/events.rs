//! The messages with which a viewer follows an event, and plays in it.

use snake_game::{Command, refusal::Refusal};
use snake_shared::{ids::EventName, wire::ServerMessage};

use super::Session;
use crate::events::canonical_name;

impl Session<'_> {
    pub(super) async fn send_event(&mut self, event: &EventName) -> Result<(), Refusal> {
        let events = &self.relay.events;
        let name = events.resolve(event.as_str()).await?;
        let (report, you) = events.for_page(&name, &self.viewer.request()).await?;
        self.send(ServerMessage::Event { report: Box::new(report), you });
        Ok(())
    }

    pub(super) async fn start_attempt(
        &mut self,
        event: &EventName,
        take_over: bool,
    ) -> Result<(), Refusal> {
        let request = self.viewer.request();
        let opening = self.relay.events.attempt(event.as_str(), &request, None).await?;
        self.run_command(request.with(Command::Start { opening, player: None, take_over })).await
    }

    pub(super) async fn enter_league(&mut self, event: &EventName) -> Result<(), Refusal> {
        let name = canonical_name(event.as_str())?;
        self.relay.events.enter(&name, &self.viewer.request(), None).await?;
        self.send_event(&name).await
    }

    pub(super) async fn leave_league(&mut self, event: &EventName) -> Result<(), Refusal> {
        let name = canonical_name(event.as_str())?;
        self.relay.events.withdraw(&name, &self.viewer.request()).await?;
        self.send_event(&name).await
    }
}
