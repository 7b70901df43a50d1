//! The directory of live rooms, which the wall and the listings read.
//!
//! Each room publishes an immutable [`RoomSummary`] here whenever it changes. Readers never send a
//! message to a room, so any number of them adds nothing to its load.

mod note;
mod paging;
mod places;
mod summary;
mod watchability;

use std::{cmp::Reverse, sync::Arc};

use parking_lot::Mutex;
use snake_game::RoomGame;
use snake_shared::{ids::EventName, wire::WallPage};

use self::places::Places;
pub use self::{paging::Paging, summary::RoomSummary};

/// A room's latest summary. It has its own lock, so that publishing does not lock the directory.
type Published = Arc<Mutex<Arc<RoomSummary>>>;

/// Every live room, in a numbered place that it keeps for as long as its game lasts.
#[derive(Default)]
pub struct LiveRooms(Arc<Mutex<Places<Published>>>);

/// One room's place in the directory. Dropping it removes the room.
pub(super) struct Place {
    places: Arc<Mutex<Places<Published>>>,
    number: usize,
    published: Published,
}

impl LiveRooms {
    /// Gives the lowest free place to a room, unless it has had no game.
    pub(super) fn enter(&self, game: &RoomGame, viewers: usize) -> Option<Place> {
        let mut places = self.0.lock();
        let number = places.lowest_free();
        let summary = Arc::new(RoomSummary::new(number, game, viewers, None)?);
        let published = Arc::new(Mutex::new(summary));
        places.insert(Arc::clone(&published));
        Some(Place { places: Arc::clone(&self.0), number, published })
    }

    /// The rooms whose games are not over, in the order of their places.
    pub fn unfinished(&self) -> Vec<Arc<RoomSummary>> {
        let places = self.0.lock();
        let summaries = places.taken().values().map(latest);
        summaries.filter(|summary| !summary.state.position.is_over()).collect()
    }

    /// The rooms whose games are not over, the most watchable first.
    pub fn most_watchable(&self) -> Vec<Arc<RoomSummary>> {
        let mut summaries = self.unfinished();
        summaries.sort_by_cached_key(|summary| Reverse(summary.watchability()));
        summaries
    }

    /// The first `limit` rooms that have a game of `event`, in the order of their places.
    pub fn of_event(&self, event: &EventName, limit: usize) -> (WallPage, Vec<Arc<RoomSummary>>) {
        let places = self.0.lock();
        let summaries = places.taken().values().map(latest);
        let mut rooms: Vec<_> =
            summaries.filter(|it| it.state.event.as_ref() == Some(event)).collect();
        let page = WallPage { page: 1, boards: rooms.len(), ..WallPage::default() };
        rooms.truncate(limit);
        (page, rooms)
    }

    /// One page of the wall, and its rooms in the order of their places.
    pub fn page(&self, paging: Paging, wanted: usize) -> (WallPage, Vec<Arc<RoomSummary>>) {
        let places = self.0.lock();
        let (page, rooms) = paging.select(places.taken(), wanted);
        (page, rooms.map(latest).collect())
    }
}

impl Place {
    pub fn publish(&self, game: &RoomGame, viewers: usize) {
        let previous = latest(&self.published);
        if let Some(summary) = RoomSummary::new(self.number, game, viewers, Some(&previous)) {
            *self.published.lock() = Arc::new(summary);
        }
    }

    /// Whether the room should give up this place to fill a gap on an earlier page. A room moves
    /// only when a new game begins, so that no board jumps during play.
    pub fn should_move_forward(&self, game: &RoomGame) -> bool {
        if self.published.lock().state.game_id == game.state().game_id {
            return false;
        }
        let free = self.places.lock().lowest_free();
        Paging::ALL.iter().any(|paging| paging.page_of(free) < paging.page_of(self.number))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.places.lock().remove(self.number);
    }
}

fn latest(published: &Published) -> Arc<RoomSummary> {
    Arc::clone(&published.lock())
}
