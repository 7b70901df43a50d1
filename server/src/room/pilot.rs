//! The autopilot as a room's clock: it plans on another thread, and steps on time.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use snake_shared::{
    autopilot::{Autopilot, Plan},
    engine::{Direction, EndReason},
    wire::RoomState,
};
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::{Services, clock::Cue};
use crate::{game::DEFAULT_TICK_MS, time};

/// A delay up to this is made up, which viewers' playback hides. After a longer one the beat restarts.
const MAX_CATCH_UP: Duration = Duration::from_millis(500);

pub struct Pilot {
    autopilot: Autopilot,
    planning: Option<AbortOnDropHandle<Option<(Autopilot, Plan)>>>,
    moves: VecDeque<Direction>,
    /// When the last step was due, so that the pace does not drift.
    beat: Instant,
}

impl Pilot {
    /// The first step is due a tick after `engaged_at`, however long saving that command took.
    pub fn new(engaged_at: Instant) -> Self {
        let autopilot = Autopilot::default();
        Self { autopilot, planning: None, moves: VecDeque::new(), beat: engaged_at }
    }

    pub async fn next(&mut self, view: &RoomState, services: &Arc<Services>) -> Cue {
        if self.moves.is_empty() {
            return self.plan(view, services).await;
        }
        let tick = Duration::from_millis(view.control.tick_ms.unwrap_or(DEFAULT_TICK_MS).into());
        let due = self.beat + tick;
        time::until(Some(due)).await;
        self.beat = if due.elapsed() > MAX_CATCH_UP { Instant::now() } else { due };
        let count = if tick.is_zero() { self.moves.len() } else { 1 };
        Cue::Fly(self.moves.drain(..count).collect())
    }

    async fn plan(&mut self, view: &RoomState, services: &Arc<Services>) -> Cue {
        let planning = self.planning.get_or_insert_with(|| {
            let (mut autopilot, game) = (std::mem::take(&mut self.autopilot), view.game.clone());
            AbortOnDropHandle::new(tokio::spawn(Arc::clone(services).think(move || {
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
                Cue::Planned { moves, is_safe: safe }
            }
            _ => Cue::Finish(EndReason::Stuck),
        }
    }
}
