//! Races and leagues on a running relay.
//!
//! The store is the authority, and a game's result reaches it with the game itself. So this module
//! keeps no state but a cache. The [`director`] does what no request causes, such as opening a
//! round's duels.

mod director;
mod league;
pub mod spreadsheet;

use std::{sync::Arc, time::Duration};

use hashlink::LruCache;
use jiff::ZonedDateTime;
use snake_events::{Event, Table, daily};
use snake_game::{Entrant, Opening, refusal::Refusal};
use snake_shared::{
    ids::EventName,
    wire::{DAILY, EventReport, NewEvent, OwnEntry},
};
use snake_store::{EventEdit, ReadConnection, Store};
use snake_system::{clock::unix_ms, random};
use tokio::{sync::Mutex, task::spawn_blocking, time::Instant};

use crate::room::{Request, Rooms};

/// How old the scores of running attempts may be for a page that polls.
const MAX_AGE: Duration = Duration::from_millis(500);
const CACHED_EVENTS: usize = 16;

/// The events of one relay.
pub struct Events {
    rooms: Rooms,
    /// It stays locked during a load, so a crowd that asks at once causes one.
    cache: Mutex<LruCache<EventName, Cached>>,
    /// Held while today's challenge is made, so that its bots play once.
    making_daily: Mutex<()>,
}

/// An event at one moment, with its standings.
pub struct EventSnapshot {
    pub event: Event,
    pub table: Table,
}

struct Cached {
    snapshot: Arc<EventSnapshot>,
    /// The store's count of changes before the load.
    version: u64,
    loaded_at: Instant,
}

/// The event that `text` names. `daily` means today's challenge, in this machine's time zone.
pub fn canonical_name(text: &str) -> Result<EventName, Refusal> {
    let name = snake_events::event_name(text)?;
    Ok(if name.as_str() == DAILY { EventName::of_day(ZonedDateTime::now().date()) } else { name })
}

impl Events {
    pub fn new(rooms: Rooms) -> Self {
        Self {
            rooms,
            cache: Mutex::new(LruCache::new(CACHED_EVENTS)),
            making_daily: Mutex::new(()),
        }
    }

    pub async fn create(&self, request: NewEvent) -> Result<EventName, Refusal> {
        let made = spawn_blocking(move || Event::new(&request, random::seed(), unix_ms())).await;
        let event = made.or(Err(Refusal::Unavailable))??;
        let name = event.name.clone();
        self.store().edit(EventEdit::Create(Box::new(event))).await?;
        Ok(name)
    }

    /// The [canonical name](canonical_name) of `text`. Today's challenge is made when it is first
    /// asked for, so a relay on which nobody plays it stores nothing.
    pub async fn resolve(&self, text: &str) -> Result<EventName, Refusal> {
        let name = canonical_name(text)?;
        let now = ZonedDateTime::now();
        if name == EventName::of_day(now.date()) {
            let _making = self.making_daily.lock().await;
            if self.settings(&name).await?.is_none() {
                let made = spawn_blocking(move || daily::challenge(&now, random::seed())).await;
                let challenge = made.or(Err(Refusal::Unavailable))?;
                self.store().edit(EventEdit::Create(Box::new(challenge))).await?;
            }
        }
        Ok(name)
    }

    /// The event as it is now. Anyone can ask for this, so it is read in the viewers' queue.
    pub async fn current(&self, name: &EventName) -> Result<EventSnapshot, Refusal> {
        self.load(name, &self.store().viewer_reads).await
    }

    /// The event with every entry and result so far. Only the scores of attempts that are still
    /// running may be a moment old.
    pub async fn recent(&self, name: &EventName) -> Result<Arc<EventSnapshot>, Refusal> {
        let wanted = *self.store().event_changes().borrow();
        let mut cache = self.cache.lock().await;
        if let Some(cached) = cache.get(name)
            && cached.version >= wanted
            && cached.loaded_at.elapsed() < MAX_AGE
        {
            return Ok(Arc::clone(&cached.snapshot));
        }
        let version = *self.store().event_changes().borrow();
        let snapshot = Arc::new(self.load(name, &self.store().reads).await?);
        let cached = Cached { snapshot: Arc::clone(&snapshot), version, loaded_at: Instant::now() };
        cache.insert(name.clone(), cached);
        Ok(snapshot)
    }

    /// Makes [`Self::recent`] see what another process has just written.
    pub async fn forget_cached(&self) {
        self.cache.lock().await.clear();
    }

    /// What a page shows of an event: its report, and where the sender of `request` stands. Of a
    /// league's earlier rounds, the report has only that sender's duels.
    pub async fn for_page(
        &self,
        name: &EventName,
        request: &Request,
    ) -> Result<(EventReport, OwnEntry), Refusal> {
        let EventSnapshot { event, table } = &*self.recent(name).await?;
        let entrant = self.entrant(request, None).ok();
        let own = entrant.as_ref().map(|entrant| event.own_entry(table, &entrant.id));
        let mut own = own.unwrap_or_default();
        let mut report = table.report.clone();
        if let Some(league) = &mut report.league {
            let first_shown = league.round.min(league.rounds + 1);
            let is_own = |row: &usize| own.row == Some(*row);
            league.duels.retain(|duel| duel.round >= first_shown || duel.rows.iter().any(is_own));
        }
        if let (Some(entrant), Some(_)) = (entrant, name.date()) {
            let played = self.store().reads.run(move |store| store.races_of(&entrant.id)).await?;
            own.streak = daily::streak(name, &played);
        }
        Ok((report, own))
    }

    /// The opening of an attempt at the race that `text` names, by the sender of `request`.
    pub async fn attempt(
        &self,
        text: &str,
        request: &Request,
        player: Option<String>,
    ) -> Result<Opening, Refusal> {
        let entrant = self.entrant(request, player)?;
        let name = self.resolve(text).await?;
        let race = self.settings(&name).await?.ok_or_else(|| Refusal::no_event(&name))?;
        Ok(Opening::Attempt(Box::new(race.attempt(entrant, request.play_method, unix_ms())?)))
    }

    fn entrant(&self, request: &Request, player: Option<String>) -> Result<Entrant, Refusal> {
        request.entrant(player, &self.rooms.services().players.accounts())
    }

    async fn settings(&self, name: &EventName) -> Result<Option<Event>, Refusal> {
        let name = name.clone();
        Ok(self.store().reads.run(move |store| store.event_settings(&name)).await?)
    }

    async fn load(
        &self,
        name: &EventName,
        queue: &ReadConnection,
    ) -> Result<EventSnapshot, Refusal> {
        let accounts = self.rooms.services().players.accounts();
        let wanted = name.clone();
        let loaded = queue.run(move |store| {
            let with_table =
                |event: Event| EventSnapshot { table: event.table(&accounts, unix_ms()), event };
            Ok(store.event(&wanted)?.map(with_table))
        });
        loaded.await?.ok_or_else(|| Refusal::no_event(name))
    }

    fn store(&self) -> &Store {
        &self.rooms.services().store
    }
}
