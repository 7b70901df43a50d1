//! What is drawn on the board besides the game.

use snake_shared::engine::Direction;

use super::{Model, Playout};

/// More of an escape would cross itself too often to follow.
const ESCAPE_STEPS: usize = 24;

/// Ways from the head of the snake on the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The autopilot's.
    pub route: Vec<Direction>,
    pub escape: Vec<Direction>,
    /// The move that lost the game.
    pub mistake: Option<Direction>,
    /// The moves that a puzzle offers.
    pub choices: Vec<Direction>,
}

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
        marks.escape = escape.iter().take(ESCAPE_STEPS).copied().collect();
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
