//! The timing of the glide from one turn to the next.

use snake_render::Glide;
use snake_shared::engine::Position;

/// Watches the position on screen, and times the glide into each new turn.
#[derive(Debug, Default)]
pub struct GlideTimer {
    /// The turn before `latest`, unless the game jumped.
    before: Option<Position>,
    latest: Option<Position>,
    began: f64,
    duration_ms: f64,
}

impl GlideTimer {
    /// Notes the position that is to be drawn. Returns whether it differs from the last one.
    pub fn observe(&mut self, position: &Position, step_ms: f64, now: f64) -> bool {
        if self.latest.as_ref() == Some(position) {
            return false;
        }
        let last = self.latest.replace(position.clone()).filter(|last| {
            last.board.size() == position.board.size() && last.snakes.len() == position.snakes.len()
        });
        // A turn can change after it is first shown, when its food arrives or the game is stopped.
        // That must not interrupt its glide.
        let is_same_turn =
            position.turn > 0 && last.as_ref().is_some_and(|last| last.turn == position.turn);
        if !is_same_turn {
            self.before = last.filter(|last| last.turn + 1 == position.turn);
            self.began = now;
            self.duration_ms = step_ms.max(1.0);
        }
        true
    }

    /// The glide into the latest position at the time `now`. There is none after a jump.
    pub fn at(&self, now: f64) -> Option<Glide<'_>> {
        let before = self.before.as_ref()?;
        Some(Glide { before, progress: ((now - self.began) / self.duration_ms).clamp(0.0, 1.0) })
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Cell, Direction, Size};

    use super::*;

    #[test]
    fn one_turn_glides_without_interruption_and_several_jump() {
        let progress = |timer: &GlideTimer, now| timer.at(now).map(|glide| glide.progress);
        let mut position = Position::classic(Size::STANDARD);
        let mut timer = GlideTimer::default();
        timer.observe(&position, 100.0, 0.0);
        assert_eq!(progress(&timer, 0.0), None);

        position.step(&[Direction::Right]).unwrap();
        assert!(timer.observe(&position, 100.0, 1000.0));
        assert!(!timer.observe(&position, 100.0, 1025.0));
        assert_eq!(progress(&timer, 1025.0), Some(0.25));

        position.food.push(Cell::new(0, 0));
        assert!(timer.observe(&position, 100.0, 1050.0));
        assert_eq!(progress(&timer, 1050.0), Some(0.5));

        for _ in 0..2 {
            position.step(&[Direction::Right]).unwrap();
        }
        timer.observe(&position, 100.0, 1100.0);
        assert_eq!(progress(&timer, 1100.0), None);
    }
}
