//! The wall's socket, which sends one page of the live rooms and updates each ten times a second.

use std::{sync::Arc, time::Duration};

use snake_game::refusal::Refusal;
use snake_shared::{
    ids::EventName,
    wire::{WallMessage, WallPage},
};
use tokio::{
    sync::Semaphore,
    time::{MissedTickBehavior, interval},
};
use tungstenite::protocol::frame::coding::CloseCode;

use super::{Upgraded, socket};
use crate::{
    relay::Relay,
    room::{Paging, RoomSummary, SocketWriter, frames},
};

/// Walls have a limit of their own, because one costs as much as some dozens of viewers.
static WALL_SLOTS: Semaphore = Semaphore::const_new(256);
/// Even and odd places are updated on alternate ticks, so that a page has less to draw at once.
const TICK: Duration = Duration::from_millis(50);
/// The paging is sent again every ten seconds as a heartbeat, because a page cannot see pings.
const TICKS_PER_HEARTBEAT: usize = 200;

/// The games of an event that fit beside its standings. This is a round of a league of 32.
const BOARDS_OF_EVENT: usize = 16;

/// Which rooms a wall shows.
pub enum Selection {
    Page(usize),
    Event(EventName),
}

/// Serves `selection` until the socket closes.
pub async fn serve(upgraded: Upgraded, paging: Paging, selection: Selection) {
    let Upgraded { relay, writer, read_ahead } = upgraded;
    let wall_slot = WALL_SLOTS.try_acquire().map_err(|_| Refusal::Busy("walls"));
    match wall_slot.and_then(|slot| Ok((slot, relay.socket_slot()?))) {
        Ok(_slots) => tokio::select! {
            () = socket::keep_alive(&relay, &writer, read_ahead) => {}
            () = feed(&relay, &writer, Wall::new(paging, selection)) => {}
            () = relay.services().closing.cancelled() => {
                writer.close(CloseCode::Away, "the relay is stopping");
            }
        },
        Err(refusal) => {
            writer.tell(&frames::of([WallMessage::Error(refusal.problem())]));
            writer.close(CloseCode::Again, &refusal.code().to_string());
        }
    }
    socket::close(&writer).await;
}

async fn feed(relay: &Relay, writer: &SocketWriter, mut wall: Wall) {
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for tick in 0.. {
        ticks.tick().await;
        // Nothing is queued for a slow reader. It gets the boards as they are once it has caught
        // up.
        while writer.has_backlog() {
            ticks.tick().await;
        }
        let frames = wall.update(relay, tick);
        if !frames.is_empty() {
            writer.tell(&frames);
        }
    }
}

/// The room in each place of a page.
type Places = Vec<Option<Arc<RoomSummary>>>;

/// What one wall has asked for, and what it has been sent.
struct Wall {
    paging: Paging,
    selection: Selection,
    sent_page: WallPage,
    sent_places: Places,
}

impl Wall {
    fn new(paging: Paging, selection: Selection) -> Self {
        let sent_places = vec![None; paging.places()];
        Self { paging, selection, sent_page: WallPage::default(), sent_places }
    }

    /// Returns the frames that are due on this tick, and records them as sent.
    fn update(&mut self, relay: &Relay, tick: usize) -> Vec<u8> {
        let live = &relay.services().live;
        let (page, summaries) = match &self.selection {
            Selection::Page(number) => live.page(self.paging, *number),
            Selection::Event(name) => live.of_event(name, BOARDS_OF_EVENT),
        };
        let mut due = Vec::new();
        if page != self.sent_page || tick.is_multiple_of(TICKS_PER_HEARTBEAT) {
            due = frames::of([WallMessage::Page(page)]);
            self.sent_page = page;
        }
        for (place, latest) in self.arrange(summaries).into_iter().enumerate() {
            let sent = &mut self.sent_places[place];
            // A room makes a new summary whenever it changes, so comparing pointers is enough.
            let is_changed = sent.as_ref().map(Arc::as_ptr) != latest.as_ref().map(Arc::as_ptr);
            if is_changed && (tick == 0 || place % 2 == tick % 2) {
                match &latest {
                    Some(summary) => due.extend_from_slice(&summary.frame(place)),
                    None => due.extend(frames::of([WallMessage::Gone(place)])),
                }
                *sent = latest;
            }
        }
        due
    }

    /// Gives each room a place on this wall: the one it has, or else its usual one, or any free
    /// one.
    ///
    /// The usual one can be taken when page 1 also shows the rooms of later pages.
    fn arrange(&self, summaries: Vec<Arc<RoomSummary>>) -> Places {
        let mut places = vec![None; self.paging.places()];
        let mut newcomers = Vec::new();
        for summary in summaries {
            let shows_the_room = |&place: &usize| {
                let sent = self.sent_places[place].as_ref();
                sent.is_some_and(|sent| sent.state.room == summary.state.room)
            };
            match self.candidate_places(&summary).find(shows_the_room) {
                Some(place) => places[place] = Some(summary),
                None => newcomers.push(summary),
            }
        }
        for summary in newcomers {
            let free = self.candidate_places(&summary).find(|&place| places[place].is_none());
            if let Some(place) = free {
                places[place] = Some(summary);
            }
        }
        places
    }

    /// Every place of a page, beginning with the room's usual one.
    fn candidate_places(&self, summary: &RoomSummary) -> impl Iterator<Item = usize> + use<> {
        let places = self.paging.places();
        std::iter::once(summary.place % places).chain(0..places)
    }
}
