//! What is drawn on the board besides the game.

pub use snake_render::Marks;

use super::{Model, Playout};

impl Model {
    pub fn marks(&self) -> Marks {
        let mut marks = Marks::default();
        let mut escape = self.escape().map_or(&[][..], Playout::rest);
        match (self.puzzle(), self.open_replay().zip(self.review())) {
            (Some(board), _) => marks.choices = board.choices(),
            (_, Some((replay, review))) => {
                if replay.escape.is_none() && review.last_safe_turn == Some(replay.turn()) {
                    escape = &review.escape;
                    marks.mistake = review.played.filter(|_| review.blames_a_move());
                }
            }
            _ => marks.route = self.plan().to_vec(),
        }
        marks.escape = escape.to_vec();
        marks
    }

    /// The escape that is being played out, in a replay or a puzzle.
    pub fn escape(&self) -> Option<&Playout> {
        match self.puzzle() {
            Some(board) => board.playout.as_ref().filter(|_| board.shows_escape),
            None => self.open_replay()?.escape.as_ref(),
        }
    }
}
