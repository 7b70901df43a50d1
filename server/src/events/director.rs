//! The task that moves events along: it closes races on time, schedules a league's rounds, opens
//! their duels, and ends the games that outlast their event.
//!
//! It is a reconciliation loop. Each pass compares the store with what should be, and every step
//! is idempotent, so the first pass after a restart or a hand-over is like any other.

use std::time::Duration;

use futures_util::future::join_all;
use snake_events::{Event, NextStep};
use snake_game::{Command, refusal::Refusal};
use snake_shared::{names::RoomName, wire::EventStatus};
use snake_store::{EventEdit, UnfinishedGame};
use snake_system::clock::unix_ms;
use tokio::time::Instant;

use super::Events;
use crate::{room::Request, time};

const RETRY_DELAY: Duration = Duration::from_secs(1);

impl Events {
    /// Makes a pass whenever an event changes or something is due, for as long as the relay runs.
    pub async fn direct(&self) {
        let mut changes = self.store().event_changes();
        let mut last_failure = None;
        loop {
            let result = self.reconcile().await;
            if let Err(refusal) = &result
                && last_failure.as_ref() != Some(refusal)
            {
                tracing::warn!("an event is held up, and will be tried again: {refusal}");
            }
            let delay = match &result {
                Ok(due_at) => {
                    due_at.map(|at| Duration::from_millis((at - unix_ms()).max(0) as u64))
                }
                Err(_) => Some(RETRY_DELAY),
            };
            last_failure = result.err();
            tokio::select! {
                Ok(()) = changes.changed() => {}
                () = time::until(delay.map(|delay| Instant::now() + delay)) => {}
            }
        }
    }

    /// Makes one pass. Returns the Unix time in milliseconds at which another is due, if any is.
    ///
    /// # Errors
    /// Returns the first failure, after doing all that does not depend on it.
    pub async fn reconcile(&self) -> Result<Option<i64>, Refusal> {
        let events = self.store().reads.run(|store| store.unclosed_events()).await?;
        let results = join_all(events.iter().map(|event| self.move_along(event))).await;
        let leftovers = self.store().reads.run(|store| store.games_of_closed_events()).await?;
        let ended = join_all(leftovers.into_iter().map(|game| self.end(game))).await;
        ended.into_iter().collect::<Result<(), _>>()?;
        let due_times: Vec<_> = results.into_iter().collect::<Result<_, _>>()?;
        Ok(due_times.into_iter().flatten().min())
    }

    /// `settings` is the event without its entries and duels, which are loaded only if needed.
    async fn move_along(&self, settings: &Event) -> Result<Option<i64>, Refusal> {
        let store = self.store();
        let name = &settings.name;
        match settings.status_at(unix_ms()) {
            EventStatus::Open => Ok(settings.closes_at),
            EventStatus::Closed => store.edit(EventEdit::Close(name.clone())).await.map(|()| None),
            EventStatus::Running => {
                let league = &self.recent(name).await?.event;
                match league.next_step(&self.rooms.services().players.accounts(), unix_ms()) {
                    NextStep::Wait => self.open_duels(league).await.map(|()| None),
                    NextStep::PauseUntil(time) => Ok(Some(time)),
                    NextStep::Schedule(_) | NextStep::Close => {
                        store.edit(EventEdit::Advance(name.clone())).await.map(|()| None)
                    }
                }
            }
        }
    }

    /// Opens the lobby of each duel that is scheduled and has none.
    async fn open_duels(&self, event: &Event) -> Result<(), Refusal> {
        let waiting = event.league()?.duels.iter().filter(|duel| duel.outcome.is_none());
        let openings = waiting.filter(|duel| duel.game_id.is_none()).filter_map(|duel| {
            let command = Command::OpenDuel(Box::new(event.duel_setup(&duel.pairing)?));
            Some(self.ask(duel.room.as_ref()?, Request::by_relay().with(command)))
        });
        join_all(openings).await.into_iter().collect()
    }

    async fn end(&self, game: UnfinishedGame) -> Result<(), Refusal> {
        let command =
            if game.is_match { Command::EndMatch } else { Command::End { host_key: None } };
        match self
            .ask(&game.room, Request::by_relay().for_game(Some(game.game_id)).with(command))
            .await
        {
            // The game has ended by itself since it was listed.
            Err(Refusal::StaleGame | Refusal::NoMatch) => Ok(()),
            result => result,
        }
    }

    async fn ask(&self, room: &str, request: Request) -> Result<(), Refusal> {
        self.rooms.open(&RoomName::parse(room)?).try_ask(request).await.map(drop)
    }
}
