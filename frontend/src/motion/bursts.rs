//! The bursts of sparks that are in flight.

use snake_render::{Burst, Shape};
use snake_shared::engine::Position;

/// Starts the bursts of each step once, and keeps them until they end.
#[derive(Debug, Default)]
pub struct Bursts {
    /// Each burst, with the time at which it began.
    flying: Vec<(Burst, f64)>,
    /// The last turn whose bursts were started. Each turn is painted on many frames.
    turn: u32,
}

impl Bursts {
    /// Starts the bursts of the step from `before` to `position`, unless that has been done.
    pub fn start(&mut self, before: &Position, position: &Position, now: f64) {
        if self.turn != position.turn {
            self.turn = position.turn;
            self.flying
                .extend(Burst::of_step(before, position).into_iter().map(|burst| (burst, now)));
        }
    }

    pub fn is_flying(&self) -> bool {
        !self.flying.is_empty()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Drops the bursts that have ended, and returns the shapes of the others.
    pub fn advance(&mut self, now: f64) -> Vec<Shape> {
        self.flying.retain(|(burst, began)| now - began < burst.duration_ms());
        self.flying.iter().flat_map(|(burst, began)| burst.shapes(now - began)).collect()
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Cell, Direction, Size};

    use super::*;

    #[test]
    fn a_bite_bursts_once_and_then_ends() {
        let before = Position { food: vec![Cell::new(6, 5)], ..Position::classic(Size::STANDARD) };
        let mut position = before.clone();
        position.step(&[Direction::Right]).unwrap();

        let mut bursts = Bursts::default();
        for (now, sparks) in [(0.0, 8), (100.0, 8), (500.0, 0)] {
            bursts.start(&before, &position, now);
            assert_eq!(bursts.advance(now).len(), sparks, "at {now} ms");
        }
        assert!(!bursts.is_flying());
    }
}
