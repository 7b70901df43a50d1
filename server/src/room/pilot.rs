//! The autopilot as a room's clock: it plans on another thread, and steps on time.

use std::{collections::VecDeque, time::Duration};

use snake_game::DEFAULT_TICK_MS;
use snake_shared::{
    engine::{Direction, EndReason},
    wire::RoomState,
};
use snake_solver::autopilot::{Autopilot, Plan};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::{event::ClockEvent, planning::Planner};
use crate::time;

/// A delay up to this is made up, which viewers' playback hides. After a longer one the pace starts anew.
const MAX_CATCH_UP: Duration = Duration::from_millis(500);

/// The autopilot of one game, with the moves that it has planned.
pub struct Pilot {
    autopilot: Autopilot,
    planning: Option<AbortOnDropHandle<Option<(Autopilot, Plan)>>>,
    moves: VecDeque<Direction>,
    /// When the last step was due, so that the pace does not drift.
    last_due: Instant,
}

impl Pilot {
    /// A pilot whose first step is due a tick after `switched_on_at`, however long saving that command took.
    pub fn new(switched_on_at: Instant) -> Self {
        let autopilot = Autopilot::default();
        Self { autopilot, planning: None, moves: VecDeque::new(), last_due: switched_on_at }
    }

    pub async fn next(&mut self, state: &RoomState, planner: &Planner) -> ClockEvent {
        if self.moves.is_empty() {
            return self.plan(state, planner).await;
        }
        let tick = Duration::from_millis(state.control().tick_ms.unwrap_or(DEFAULT_TICK_MS).into());
        let due = self.last_due + tick;
        time::until(Some(due)).await;
        self.last_due = if due.elapsed() > MAX_CATCH_UP { Instant::now() } else { due };
        let count = if tick.is_zero() { self.moves.len() } else { 1 };
        ClockEvent::AutopilotMoves(self.moves.drain(..count).collect())
    }

    async fn plan(&mut self, state: &RoomState, planner: &Planner) -> ClockEvent {
        let planning = self.planning.get_or_insert_with(|| {
            let (mut autopilot, game) =
                (std::mem::take(&mut self.autopilot), state.position.clone());
            AbortOnDropHandle::new(tokio::spawn(planner.clone().run(move || {
                let plan = autopilot.plan(&game);
                (autopilot, plan)
            })))
        });
        let planned = planning.await;
        self.planning = None;
        match planned {
            Ok(Some((autopilot, Plan { moves, safe }))) if !moves.is_empty() => {
                self.autopilot = autopilot;
                self.moves.extend(&moves);
                ClockEvent::Planned { moves, is_safe: safe }
            }
            _ => ClockEvent::Finish(EndReason::Stuck),
        }
    }
}
