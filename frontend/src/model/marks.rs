//! What is drawn on the board besides the game.

use snake_shared::engine::{Direction, Position};

use super::{Model, Playout};

/// More of an escape would draw the eye away from its first move.
const ESCAPE_STEPS: usize = 6;

/// Ways from the head of the snake on the board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The autopilot's.
    pub route: Vec<Direction>,
    /// The first moves of an escape.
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
        marks.escape = start_of_escape(&self.shown().position, escape).to_vec();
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

/// The first move, and the next few for as long as they cross neither the body nor each other.
fn start_of_escape<'a>(game: &Position, escape: &'a [Direction]) -> &'a [Direction] {
    let snake = &game.snakes[0];
    let mut path = Vec::new();
    for &direction in escape.iter().take(ESCAPE_STEPS) {
        let from = path.last().copied().unwrap_or(snake.head());
        let Some(cell) = game.board.step(from, direction) else { break };
        let is_crossing = snake.body.contains(&cell) || path.contains(&cell);
        if is_crossing && !path.is_empty() {
            break;
        }
        path.push(cell);
    }
    &escape[..path.len()]
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction::*, Size};

    use super::*;

    #[test]
    fn an_escape_is_drawn_only_until_it_would_cross_something() {
        let game = Position::classic(Size::STANDARD);
        let cases: [(&[Direction], usize); 4] = [
            (&[], 0),
            (&[Right; 10], ESCAPE_STEPS),
            // The third move enters the cell behind the head.
            (&[Up, Left, Down, Down], 2),
            // The fifth move returns to the first cell.
            (&[Right, Right, Up, Left, Down], 4),
        ];
        for (escape, drawn) in cases {
            assert_eq!(start_of_escape(&game, escape), &escape[..drawn]);
        }
    }
}
