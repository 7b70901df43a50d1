//! The timing of the move from one turn to the next.

use snake_shared::engine::Position;

/// Watches the game on screen, and times the glide into each new turn.
#[derive(Debug, Default)]
pub struct Glide {
    before: Option<Position>,
    latest: Option<Position>,
    began: f64,
    duration: f64,
}

impl Glide {
    /// Notes the game to be drawn. Returns whether it differs from the last.
    pub fn observe(&mut self, game: &Position, step_ms: f64, now: f64) -> bool {
        if self.latest.as_ref() == Some(game) {
            return false;
        }
        let last = self.latest.replace(game.clone());
        match last.filter(|last| {
            last.board.size() == game.board.size() && last.snakes.len() == game.snakes.len()
        }) {
            // New food or an end does not interrupt the glide.
            Some(last) if last.turn == game.turn && game.turn > 0 => {}
            last => {
                self.before = last.filter(|last| last.turn + 1 == game.turn);
                (self.began, self.duration) = (now, step_ms.max(1.0));
            }
        }
        true
    }

    /// How far the current step has come, from 0 to 1.
    pub fn progress(&self, now: f64) -> f64 {
        ((now - self.began) / self.duration).clamp(0.0, 1.0)
    }

    /// The turn before the one on screen, unless the game jumped.
    pub fn before(&self) -> Option<&Position> {
        self.before.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction, Size};

    use super::*;

    #[test]
    fn one_turn_glides_and_several_jump() {
        let (mut game, mut glide) = (Position::classic(Size::STANDARD), Glide::default());
        glide.observe(&game, 100.0, 0.0);
        game.step(&[Direction::Right]).unwrap();
        assert!(glide.observe(&game, 100.0, 1000.0));
        assert!(!glide.observe(&game, 100.0, 1025.0));
        assert_eq!((glide.before().is_some(), glide.progress(1025.0)), (true, 0.25));
        (0..2).for_each(|_| game.step(&[Direction::Right]).unwrap());
        glide.observe(&game, 100.0, 1100.0);
        assert_eq!(glide.before(), None);
    }
}
