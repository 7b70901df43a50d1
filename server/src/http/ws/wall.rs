//! A wall's socket: one page of the live rooms, ten times a second.

use std::{sync::Arc, time::Duration};

use snake_shared::wire::{WALL_PLACES, WallMessage, WallPage};
use tokio::{
    sync::Semaphore,
    time::{MissedTickBehavior, interval},
};
use tungstenite::protocol::frame::coding::CloseCode;

use super::socket;
use crate::{
    refusal::Refusal,
    relay::Relay,
    room::{Sight, SocketWriter, frames},
};

/// A wall costs as much as some dozens of viewers.
static WALL_SLOTS: Semaphore = Semaphore::const_new(256);
/// Each tick sends every second place, so that a page has less to draw at once.
const TICK: Duration = Duration::from_millis(50);
/// Ten seconds. A page cannot see pings.
const TICKS_BETWEEN_SIGNS_OF_LIFE: usize = 200;

/// Serves a wall until its socket closes. It reads nothing but the protocol's own frames.
pub async fn serve(relay: Arc<Relay>, writer: Arc<SocketWriter>, page: usize, early: Vec<u8>) {
    let wall_slot = WALL_SLOTS.try_acquire().or(Err(Refusal::Busy("walls")));
    match wall_slot.and_then(|slot| Ok((slot, relay.socket_slot()?))) {
        Ok(_slots) => tokio::select! {
            () = socket::keep_alive(&relay, &writer, early) => {}
            () = feed(&relay, &writer, page) => {}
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

async fn feed(relay: &Relay, writer: &SocketWriter, page: usize) {
    let mut wall = Wall::default();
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

/// What one wall has been told.
#[derive(Default)]
struct Wall {
    page: WallPage,
    sent: [Option<Arc<Sight>>; WALL_PLACES],
}

impl Wall {
    fn news(&mut self, relay: &Relay, wanted: usize, tick: usize) -> Vec<u8> {
        let (page, sights) = relay.services().live.page(wanted);
        let mut now: [Option<Arc<Sight>>; WALL_PLACES] = Default::default();
        for sight in sights {
            let place = sight.place % WALL_PLACES;
            now[place] = Some(sight);
        }
        let mut news = Vec::new();
        let is_changed = std::mem::replace(&mut self.page, page) != page;
        if is_changed || tick.is_multiple_of(TICKS_BETWEEN_SIGNS_OF_LIFE) {
            news = frames::of([WallMessage::Page(page)]);
        }
        for (place, (sent, now)) in self.sent.iter_mut().zip(now).enumerate() {
            let is_same = sent.as_ref().map(Arc::as_ptr) == now.as_ref().map(Arc::as_ptr);
            if !is_same && (tick == 0 || place % 2 == tick % 2) {
                match &now {
                    Some(sight) => news.extend(sight.frame()),
                    None => news.extend(frames::of([WallMessage::Gone(place)])),
                }
                *sent = now;
            }
        }
        news
    }
}
