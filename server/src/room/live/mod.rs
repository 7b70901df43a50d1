//! The live rooms, for those who watch many at once.
//!
//! A room leaves its latest state here as it changes, and readers only look. So no number of them
//! costs a room anything.

mod paging;
mod summary;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use parking_lot::Mutex;
use snake_shared::wire::WallPage;

pub use self::{paging::Paging, summary::RoomSummary};
use snake_game::RoomGame;

type Latest = Arc<Mutex<Arc<RoomSummary>>>;

/// Each live room, in a numbered place that it keeps for as long as its game lasts.
#[derive(Default)]
pub struct LiveRooms(Arc<Mutex<Places>>);

#[derive(Default)]
struct Places {
    taken: BTreeMap<usize, Latest>,
    /// Those that were taken once. Any other is higher than all of these and `taken`.
    freed: BTreeSet<usize>,
}

/// One room's place, until it is dropped.
pub(super) struct Place {
    places: Arc<Mutex<Places>>,
    number: usize,
    latest: Latest,
}

impl LiveRooms {
    /// Gives a room the first free place.
    pub(super) fn enter(&self, game: &RoomGame, viewers: usize) -> Place {
        let mut places = self.0.lock();
        let number = places.freed.pop_first().unwrap_or(places.taken.len());
        let latest = Latest::new(Arc::new(RoomSummary::new(number, game, viewers, None)).into());
        places.taken.insert(number, Arc::clone(&latest));
        Place { places: Arc::clone(&self.0), number, latest }
    }

    /// The rooms whose games are not over, in the order of their places.
    pub fn unfinished(&self) -> Vec<Arc<RoomSummary>> {
        let places = self.0.lock();
        let summaries = places.taken.values().map(|latest| Arc::clone(&latest.lock()));
        summaries.filter(|summary| !summary.state.position.is_over()).collect()
    }

    /// The same, the most watchable first.
    pub fn most_watchable(&self) -> Vec<Arc<RoomSummary>> {
        let mut summaries = self.unfinished();
        summaries.sort_by_cached_key(|summary| summary.watchability());
        summaries
    }

    /// One page of the wall, and its rooms in the order of their places.
    pub fn page(&self, paging: Paging, wanted: usize) -> (WallPage, Vec<Arc<RoomSummary>>) {
        let places = self.0.lock();
        let (page, rooms) = paging.select(&places.taken, wanted);
        (page, rooms.map(|latest| Arc::clone(&latest.lock())).collect())
    }
}

impl Place {
    pub fn show(&self, game: &RoomGame, viewers: usize) {
        let before = Arc::clone(&self.latest.lock());
        *self.latest.lock() = Arc::new(RoomSummary::new(self.number, game, viewers, Some(&before)));
    }

    /// Whether `game` is a new one, and so may fill a gap on an earlier page.
    pub fn is_better_left_for(&self, game: &RoomGame) -> bool {
        let is_new = self.latest.lock().state.game_id != game.state().game_id;
        let is_earlier = |&free: &usize| {
            Paging::ALL.iter().any(|paging| paging.page_of(free) < paging.page_of(self.number))
        };
        is_new && self.places.lock().freed.first().is_some_and(is_earlier)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut places = self.places.lock();
        places.taken.remove(&self.number);
        places.freed.insert(self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_kept_and_filled_again() {
        let live = LiveRooms::default();
        let enter = |name: &str| live.enter(&RoomGame::empty(name), 0);
        let mut places = ["a", "b", "c"].map(|name| Some(enter(name)));
        places[1].take();
        let _late = enter("late");

        let (_, summaries) = live.page(Paging::Fixed, 1);
        assert_eq!([0, 1, 2].map(|place| &*summaries[place].state.room), ["a", "late", "c"]);
    }
}
