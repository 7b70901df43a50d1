//! One page of the wall.

use std::rc::Rc;

use snake_shared::wire::{Problem, WALL_PLACES, WallBoard, WallMessage, WallPage};

#[derive(Default)]
pub struct Wall {
    /// Absent until the relay has answered.
    pub page: Option<WallPage>,
    pub is_offline: bool,
    pub refusal: Option<Problem>,
    places: [Option<Rc<WallBoard>>; WALL_PLACES],
}

impl Wall {
    pub fn receive(&mut self, message: WallMessage) {
        // A new connection tells of the boards that are there, and not of those that have gone.
        if self.is_offline {
            *self = Self::default();
        }
        let (place, board) = match message {
            WallMessage::Board(board) => (board.place, Some(board.into())),
            WallMessage::Gone(place) => (place, None),
            WallMessage::Page(page) => return self.page = Some(page),
            WallMessage::Error(problem) => return self.refusal = Some(problem),
            _ => return,
        };
        if let Some(place) = self.places.get_mut(place) {
            *place = board;
        }
    }

    /// Up to the last board. A free place stays, so that the others do not move.
    pub fn places(&self) -> &[Option<Rc<WallBoard>>] {
        let last = self.places.iter().rposition(Option::is_some);
        &self.places[..last.map_or(0, |last| last + 1)]
    }
}
