//! Client-side prediction: a driver's steps are shown before the relay has confirmed them.

use std::collections::VecDeque;

use snake_shared::{
    engine::Direction,
    wire::{RoomState, Status, Step},
};

/// This many steps cover a round trip of half a second at the fastest speed.
const MAX_AHEAD: usize = 6;

#[derive(Debug, Default)]
pub struct Prediction {
    pending: VecDeque<Direction>,
    /// The confirmed state plus `pending`, while there are any.
    state: Option<RoomState>,
}

impl Prediction {
    pub fn state(&self) -> Option<&RoomState> {
        self.state.as_ref()
    }

    /// Whether another step may be taken before hearing from the relay.
    pub fn has_capacity(&self) -> bool {
        self.pending.len() < MAX_AHEAD
            && !self.state().is_some_and(|state| state.position.is_over())
    }

    /// Takes a step and returns the turn that it makes, or `None` if the rules refuse it.
    pub fn push(&mut self, confirmed: &RoomState, direction: Direction) -> Option<u32> {
        let mut state = self.state().unwrap_or(confirmed).clone();
        let turn = state.position.turn + 1;
        state.apply_step(turn, &Step { moves: vec![direction], ..Step::default() }).ok()?;
        // Only the relay declares a game over.
        state.status = Status::Running;
        self.state = Some(state);
        self.pending.push_back(direction);
        Some(turn)
    }

    /// Records that `step` led to `confirmed`. If it was not the step predicted, all are dropped.
    pub fn confirm(&mut self, confirmed: &RoomState, step: &Step) {
        let mut rest = std::mem::take(self).pending;
        if rest.pop_front().is_some_and(|next| step.moves == [next]) {
            // New food may lie on the path already taken, so the rest is played again.
            for direction in rest {
                self.push(confirmed, direction);
            }
        }
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Cell, Direction::*};

    use super::*;
    use crate::testing::{running, step};

    #[test]
    fn it_runs_only_a_few_steps_ahead() {
        let confirmed = running();
        let mut prediction = Prediction::default();
        while prediction.has_capacity() {
            prediction.push(&confirmed, Right);
        }
        assert_eq!(prediction.state().unwrap().position.snakes[0].head(), Cell::new(11, 5));
    }

    #[test]
    fn food_that_appears_on_the_path_taken_is_eaten() {
        let mut confirmed = running();
        let mut prediction = Prediction::default();
        prediction.push(&confirmed, Right);
        prediction.push(&confirmed, Down);
        let first = Step { food: Some(vec![Cell::new(6, 6)]), ..step(Right) };
        confirmed.apply_step(1, &first).unwrap();
        prediction.confirm(&confirmed, &first);
        assert_eq!(prediction.state().unwrap().position.score(), 10);
    }

    #[test]
    fn someone_elses_step_rolls_it_back() {
        let mut confirmed = running();
        let mut prediction = Prediction::default();
        prediction.push(&confirmed, Right);
        prediction.push(&confirmed, Right);
        confirmed.apply_step(1, &step(Up)).unwrap();
        prediction.confirm(&confirmed, &step(Up));
        assert_eq!(prediction.state(), None);
    }

    #[test]
    fn a_predicted_death_waits_for_the_relay() {
        let mut confirmed = running();
        let mut prediction = Prediction::default();
        for turn in 1..=5 {
            confirmed.apply_step(turn, &step(Up)).unwrap();
        }
        assert_eq!(prediction.push(&confirmed, Up), Some(6));
        assert!(!prediction.has_capacity());
        assert_eq!(prediction.state().unwrap().status, Status::Running);
    }
}
