//! How the live rooms are divided into pages.

use std::collections::BTreeMap;

use snake_shared::wire::{WALL_PLACES, WallPage};

/// The `paging` parameter of a wall's socket.
#[derive(Clone, Copy, Debug)]
pub enum Paging {
    /// A page has 24 places, and an empty page is replaced by the nearest one that has a room.
    Nearest,
    /// A page has [`WALL_PLACES`] places, and stays even while it is empty. While all rooms fit on
    /// one page, page 1 also shows those whose places are on later pages.
    Fixed,
}

impl Paging {
    pub(super) const ALL: [Self; 2] = [Self::Nearest, Self::Fixed];

    /// The number of places on a page.
    pub fn places(self) -> usize {
        match self {
            Self::Nearest => 24,
            Self::Fixed => WALL_PLACES,
        }
    }

    /// The page that a place is on, counted from 1.
    pub(super) fn page_of(self, place: usize) -> usize {
        place / self.places() + 1
    }

    /// The page to show when `wanted` is asked for, and its rooms. `rooms` is keyed by place.
    pub(super) fn select<Room>(
        self,
        rooms: &BTreeMap<usize, Room>,
        wanted: usize,
    ) -> (WallPage, impl Iterator<Item = &Room>) {
        let start_of = |page: usize| page.saturating_sub(1).saturating_mul(self.places());
        let page_of_room = |(&place, _): (&usize, &Room)| self.page_of(place);
        let page = match self {
            Self::Nearest => {
                let nearest = rooms.range(start_of(wanted)..).next().or(rooms.last_key_value());
                nearest.map_or(1, page_of_room)
            }
            Self::Fixed => wanted.max(1),
        };
        let start = start_of(page);
        let mut end = start.saturating_add(self.places());
        let mut previous = rooms.range(..start).next_back().map(page_of_room);
        if let Self::Fixed = self {
            if page > 1 {
                previous = previous.or(Some(1));
            } else if rooms.len() <= self.places() {
                end = usize::MAX;
            }
        }
        let next = rooms.range(end..).next().map(page_of_room);
        let page = WallPage { page, previous, next, boards: rooms.len() };
        (page, rooms.range(start..end).map(|(_, room)| room))
    }
}

#[cfg(test)]
mod tests {
    use super::Paging::*;

    #[test]
    fn a_page_has_its_rooms_and_links_to_pages_that_have_some() {
        const LAST: usize = usize::MAX;
        // Each case has the paging, the taken places and the wanted page. It expects the page that
        // is shown, the previous page, the next page and the number of rooms.
        let cases = [
            (Nearest, [0..24, 48..50], 0, (1, None, Some(3), 24)),
            (Nearest, [0..24, 48..50], 2, (3, Some(1), None, 2)),
            (Nearest, [0..24, 48..50], LAST, (3, Some(1), None, 2)),
            (Nearest, [0..25, 0..0], 1, (1, None, Some(2), 24)),
            (Nearest, [0..0, 30..31], 1, (2, None, None, 1)),
            (Nearest, [0..0, 0..0], 2, (1, None, None, 0)),
            (Fixed, [0..36, 72..74], 0, (1, None, Some(3), 36)),
            (Fixed, [0..36, 72..74], 2, (2, Some(1), Some(3), 0)),
            (Fixed, [0..36, 72..74], 3, (3, Some(1), None, 2)),
            (Fixed, [0..36, 72..74], LAST, (LAST, Some(3), None, 0)),
            (Fixed, [3..36, 36..40], 1, (1, None, Some(2), 33)),
            (Fixed, [4..36, 36..40], 1, (1, None, None, 36)),
            (Fixed, [0..0, 36..40], 2, (2, Some(1), None, 4)),
        ];
        for (paging, taken, wanted, expected) in cases {
            let rooms = taken.clone().into_iter().flatten().map(|place| (place, ())).collect();
            let (found, shown) = paging.select(&rooms, wanted);
            let found = (found.page, found.previous, found.next, shown.count());
            assert_eq!(found, expected, "{paging:?} {taken:?} {wanted}");
        }
    }
}
