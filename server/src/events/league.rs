//! Entering a league, and finding one's next duel in it.

use std::time::Duration;

use snake_events::Entry;
use snake_game::{Entrant, refusal::Refusal};
use snake_shared::{ids::EventName, names::RoomName};
use snake_store::EventEdit;
use snake_system::clock::unix_ms;
use tokio::time::{Instant, timeout_at};

use super::Events;
use crate::room::{Request, RoomHandle};

/// How long a call waits for its next duel. Many clients give up after a minute.
const WAIT_FOR_DUEL: Duration = Duration::from_secs(20);

impl Events {
    /// Enters the sender of `request`, under the name `player` if it has chosen one.
    pub async fn enter(
        &self,
        name: &EventName,
        request: &Request,
        player: Option<String>,
    ) -> Result<(), Refusal> {
        let entry = Entry { entrant: self.entrant(request, player)?, method: request.play_method };
        self.store().edit(EventEdit::Enter(name.clone(), entry)).await
    }

    pub async fn withdraw(&self, name: &EventName, request: &Request) -> Result<(), Refusal> {
        let Entrant { id, .. } = self.entrant(request, None)?;
        self.store().edit(EventEdit::Withdraw(name.clone(), id)).await
    }

    /// The room of the sender's next duel, or `None` if it has none within the time of one call.
    ///
    /// A sender that has not entered is entered, and is told so at once.
    pub async fn next_duel(
        &self,
        name: &EventName,
        request: &Request,
        player: Option<String>,
    ) -> Result<Option<RoomHandle>, Refusal> {
        let Entrant { id, .. } = self.entrant(request, player.clone())?;
        let mut changes = self.store().event_changes();
        let give_up_at = Instant::now() + WAIT_FOR_DUEL;
        loop {
            changes.mark_unchanged();
            let snapshot = self.recent(name).await?;
            let league = snapshot.event.league()?;
            snapshot.event.refuse_once_closed(unix_ms())?;
            if league.entry_of(&id).is_none_or(|entry| entry.method != request.play_method) {
                return self.enter(name, request, player).await.map(|()| None);
            }
            if let Some(room) = league.open_duel_of(&id).and_then(|duel| duel.room.as_ref()) {
                return Ok(Some(self.rooms.open(&RoomName::parse(room)?)));
            }
            if league.is_knocked_out(&id) {
                return Err(Refusal::OutOfLeague(name.clone()));
            }
            let closing = &self.rooms.services().closing;
            match closing.run_until_cancelled(timeout_at(give_up_at, changes.changed())).await {
                Some(Ok(Ok(()))) => {}
                Some(Err(_elapsed)) => return Ok(None),
                Some(Ok(Err(_))) | None => return Err(Refusal::Unavailable),
            }
        }
    }
}
