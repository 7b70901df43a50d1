//! The input queue, in which keys wait for their tick, so that two quick turns take two ticks.

use std::collections::VecDeque;

use snake_shared::engine::Direction;

/// Against a clock, turns queued further ahead than this would feel like lag.
const MAX_TURNS: usize = 3;
const MAX_STEPS: usize = 64;

#[derive(Debug, Default)]
pub struct Steering(VecDeque<Direction>);

impl Steering {
    /// Queues a change of course for a snake that moves by itself along `heading`.
    pub fn turn(&mut self, heading: Direction, direction: Direction) {
        if self.0.len() < MAX_TURNS && direction != self.last(heading) {
            self.step(heading, direction);
        }
    }

    /// Queues one step for a snake that moves only when told to.
    pub fn step(&mut self, heading: Direction, direction: Direction) {
        if self.0.len() < MAX_STEPS && direction != self.last(heading).opposite() {
            self.0.push_back(direction);
        }
    }

    pub fn pop(&mut self) -> Option<Direction> {
        self.0.pop_front()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn last(&self, heading: Direction) -> Direction {
        self.0.back().copied().unwrap_or(heading)
    }
}

#[cfg(test)]
mod tests {
    use Direction::*;

    use super::*;

    #[test]
    fn turns_are_judged_against_the_one_queued_before() {
        let cases: [(&[Direction], &[Direction]); 4] = [
            (&[Up, Left], &[Up, Left]),
            (&[Left, Right], &[]),
            (&[Up, Down, Up], &[Up]),
            (&[Up, Left, Down, Right], &[Up, Left, Down]),
        ];
        for (keys, kept) in cases {
            let mut steering = Steering::default();
            for &key in keys {
                steering.turn(Right, key);
            }
            assert_eq!(steering.0, kept, "{keys:?}");
        }
    }

    #[test]
    fn steps_may_repeat_but_not_reverse() {
        let mut steering = Steering::default();
        for key in [Right, Right, Left, Up] {
            steering.step(Right, key);
        }
        assert_eq!(steering.0, [Right, Right, Up]);
    }
}
