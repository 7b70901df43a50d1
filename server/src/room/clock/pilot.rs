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

use super::event::ClockEvent;
use crate::{room::cpu_scheduler::CpuShare, time};

/// After a delay of up to this, later steps come sooner until the autopilot is back on schedule,
/// which viewers' playback smooths over. After a longer delay the schedule starts again.
const MAX_CATCH_UP: Duration = Duration::from_millis(500);

/// The autopilot of one game, with the moves that it has planned.
pub struct Pilot {
    autopilot: Autopilot,
    /// The planning job in flight. It owns the autopilot meanwhile, and returns it with the plan.
    planning: Option<AbortOnDropHandle<Option<(Autopilot, Plan)>>>,
    moves: VecDeque<Direction>,
    /// When the last step was due, so that the pace does not drift.
    last_due: Instant,
}

impl Pilot {
    /// A pilot whose first step is due one tick after `switched_on_at`, however long it took to
    /// save that command.
    pub fn new(switched_on_at: Instant) -> Self {
        Self {
            autopilot: Autopilot::default(),
            planning: None,
            moves: VecDeque::new(),
            last_due: switched_on_at,
        }
    }

    pub async fn next_event(&mut self, state: &RoomState, cpu: &CpuShare) -> ClockEvent {
        if self.moves.is_empty() {
            return self.plan(state, cpu).await;
        }
        let tick = Duration::from_millis(state.control().tick_ms.unwrap_or(DEFAULT_TICK_MS).into());
        let due = self.last_due + tick;
        time::until(Some(due)).await;
        self.last_due = if due.elapsed() > MAX_CATCH_UP { Instant::now() } else { due };
        // With no tick the whole plan is one event, so that the game runs as fast as it can.
        let count = if tick.is_zero() { self.moves.len() } else { 1 };
        ClockEvent::AutopilotMoves(self.moves.drain(..count).collect())
    }

    async fn plan(&mut self, state: &RoomState, cpu: &CpuShare) -> ClockEvent {
        let planning = self.planning.get_or_insert_with(|| {
            let mut autopilot = std::mem::take(&mut self.autopilot);
            let position = state.position.clone();
            AbortOnDropHandle::new(tokio::spawn(cpu.clone().run(move || {
                let plan = autopilot.plan(&position);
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
