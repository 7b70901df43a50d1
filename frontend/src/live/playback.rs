//! A viewer's jitter buffer, which spreads the relay's steps out to a watchable pace.

use std::collections::VecDeque;

use snake_shared::wire::{RoomState, Step};

/// The longest that a step waits to be shown.
const MAX_LAG_MS: f64 = 450.0;
/// The pace of steps that come with no rhythm of their own.
const DEFAULT_PACE_MS: f64 = 130.0;
/// A longer gap between steps is a pause for thought, and a shorter one is a burst.
const RHYTHM_MS: std::ops::Range<f64> = 8.0..400.0;
/// While steps are waiting, each takes this share of its usual time, so that the backlog drains.
const HURRY: f64 = 0.9;
/// The weight of the latest gap in the moving average of the gaps between steps.
const SMOOTHING: f64 = 0.3;

#[derive(Debug)]
pub struct Playback {
    /// What is on screen, while that is behind the relay.
    state: Option<RoomState>,
    /// The steps still to show, each with the time at which it arrived.
    queue: VecDeque<(f64, Step)>,
    last_arrival: f64,
    /// The moving average of the gaps between steps.
    rhythm_ms: f64,
    step_ms: f64,
    next_at: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            state: None,
            queue: VecDeque::new(),
            last_arrival: f64::NEG_INFINITY,
            rhythm_ms: DEFAULT_PACE_MS,
            step_ms: DEFAULT_PACE_MS,
            next_at: 0.0,
        }
    }
}

impl Playback {
    pub fn state(&self) -> Option<&RoomState> {
        self.state.as_ref()
    }

    /// How long the step last shown has before the next.
    pub fn step_ms(&self) -> f64 {
        self.step_ms
    }

    /// Queues `step`, which follows the state `before`.
    pub fn push(&mut self, before: &RoomState, step: &Step, now: f64) {
        let gap = now - std::mem::replace(&mut self.last_arrival, now);
        if RHYTHM_MS.contains(&gap) {
            self.rhythm_ms += (gap - self.rhythm_ms) * SMOOTHING;
        } else if gap >= RHYTHM_MS.end {
            self.rhythm_ms = DEFAULT_PACE_MS;
        }
        self.state.get_or_insert_with(|| before.clone());
        self.queue.push_back((now, step.clone()));
    }

    /// Shows every step that is due.
    pub fn advance(&mut self, now: f64) {
        while let Some(&(arrived, _)) = self.queue.front() {
            let due = self.next_at.clamp(arrived, arrived + MAX_LAG_MS);
            if due > now {
                return;
            }
            if let (Some((_, step)), Some(state)) = (self.queue.pop_front(), &mut self.state) {
                // The confirmed state took this same step, so it cannot be refused.
                let _ = state.apply_step(state.position.turn + 1, &step);
            }
            self.step_ms = match self.queue.len() {
                0 => self.rhythm_ms,
                waiting => {
                    let time_left = self.last_arrival + MAX_LAG_MS - due;
                    (self.rhythm_ms * HURRY).min(time_left / waiting as f64)
                }
            };
            self.next_at = due + self.step_ms;
        }
        self.state = None;
    }

    /// Jumps to the relay's state.
    pub fn skip(&mut self) {
        self.queue.clear();
        self.state = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{running, step, tour};

    /// The time at which each step is shown, on a screen that draws every 10 ms.
    fn shown_at(arrivals: &[u32]) -> Vec<u32> {
        let mut confirmed = running();
        let mut playback = Playback::default();
        let mut times = Vec::new();
        for now in (0..arrivals[arrivals.len() - 1] + 1000).step_by(10) {
            for _ in arrivals.iter().filter(|&&at| at == now) {
                let next = step(tour(&confirmed.position));
                playback.push(&confirmed, &next, now.into());
                confirmed.apply_step(confirmed.position.turn + 1, &next).unwrap();
            }
            playback.advance(now.into());
            times.resize(playback.state().unwrap_or(&confirmed).position.turn as usize, now);
        }
        times
    }

    #[test]
    fn a_lone_step_is_shown_at_once() {
        assert_eq!(shown_at(&[0, 2000, 5000]), [0, 2000, 5000]);
    }

    #[test]
    fn a_path_is_spread_out() {
        assert_eq!(shown_at(&[0; 4]), [0, 120, 240, 360]);
        assert_eq!(shown_at(&[0; 10]), [0, 50, 100, 150, 200, 250, 300, 350, 400, 450]);
    }

    #[test]
    fn a_flood_is_never_half_a_second_behind() {
        let arrivals: Vec<u32> = (0..3000).map(|index| index / 50 * 20).collect();
        let shown = shown_at(&arrivals);
        assert_eq!(shown.len(), arrivals.len());
        assert!(shown.iter().zip(&arrivals).all(|(shown, came)| shown - came < 500));
    }

    #[test]
    fn a_steady_game_builds_no_lag() {
        let arrivals: Vec<u32> = (0..100).map(|index| index * 100).collect();
        assert!(shown_at(&arrivals)[99] - arrivals[99] <= 100);
    }
}
