//! A wall's socket: one page of the live rooms, ten times a second.

use std::{sync::Arc, time::Duration};

use snake_game::refusal::Refusal;
use snake_shared::wire::{WallMessage, WallPage};
use tokio::{
    sync::Semaphore,
    time::{MissedTickBehavior, interval},
};
use tungstenite::protocol::frame::coding::CloseCode;

use super::socket;
use crate::{
    relay::Relay,
    room::{Paging, RoomSummary, SocketWriter, frames},
};

/// A wall costs as much as some dozens of viewers.
static WALL_SLOTS: Semaphore = Semaphore::const_new(256);
/// Each tick sends every second place, so that a page has less to draw at once.
const TICK: Duration = Duration::from_millis(50);
/// Ten seconds. A page cannot see pings.
const TICKS_BETWEEN_SIGNS_OF_LIFE: usize = 200;

/// Serves a wall until its socket closes. It reads nothing but the protocol's own frames.
pub async fn serve(
    relay: Arc<Relay>,
    writer: Arc<SocketWriter>,
    paging: Paging,
    page: usize,
    early: Vec<u8>,
) {
    let wall_slot = WALL_SLOTS.try_acquire().or(Err(Refusal::Busy("walls")));
    match wall_slot.and_then(|slot| Ok((slot, relay.socket_slot()?))) {
        Ok(_slots) => tokio::select! {
            () = socket::keep_alive(&relay, &writer, early) => {}
            () = feed(&relay, &writer, paging, page) => {}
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

async fn feed(relay: &Relay, writer: &SocketWriter, paging: Paging, page: usize) {
    let mut wall = Wall { paging, page: WallPage::default(), sent: vec![None; paging.places()] };
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for tick in 0.. {
        ticks.tick().await;
        // Nothing piles up for a slow reader: it gets the boards as they are by then.
        while writer.has_backlog() {
            ticks.tick().await;
        }
        let news = wall.news(relay, page, tick);
        if !news.is_empty() {
            writer.tell(&news);
        }
    }
}

/// The room in each place of a page.
type Places = Vec<Option<Arc<RoomSummary>>>;

/// What one wall has been told.
struct Wall {
    paging: Paging,
    page: WallPage,
    sent: Places,
}

impl Wall {
    fn news(&mut self, relay: &Relay, wanted: usize, tick: usize) -> Vec<u8> {
        let (page, summaries) = relay.services().live.page(self.paging, wanted);
        let now = self.arrange(summaries);
        let mut news = Vec::new();
        let is_changed = std::mem::replace(&mut self.page, page) != page;
        if is_changed || tick.is_multiple_of(TICKS_BETWEEN_SIGNS_OF_LIFE) {
            news = frames::of([WallMessage::Page(page)]);
        }
        for (place, (sent, now)) in self.sent.iter_mut().zip(now).enumerate() {
            let is_same = sent.as_ref().map(Arc::as_ptr) == now.as_ref().map(Arc::as_ptr);
            if !is_same && (tick == 0 || place % 2 == tick % 2) {
                match &now {
                    Some(summary) => news.extend_from_slice(&summary.frame(place)),
                    None => news.extend(frames::of([WallMessage::Gone(place)])),
                }
                *sent = now;
            }
        }
        news
    }

    /// Gives each room a place on this wall: the one it has, or its usual one, or any free one.
    ///
    /// The usual one can be taken when page 1 also shows the rooms of later pages.
    fn arrange(&self, summaries: Vec<Arc<RoomSummary>>) -> Places {
        let mut places = vec![None; self.paging.places()];
        let mut newcomers = Vec::new();
        for summary in summaries {
            let has_it = |&place: &usize| {
                self.sent[place].as_ref().is_some_and(|sent| sent.state.room == summary.state.room)
            };
            match self.candidate_places(&summary).find(has_it) {
                Some(place) => places[place] = Some(summary),
                None => newcomers.push(summary),
            }
        }
        for summary in newcomers {
            if let Some(place) =
                self.candidate_places(&summary).find(|&place| places[place].is_none())
            {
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
