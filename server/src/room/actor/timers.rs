//! A room's timers.
//!
//! No timer is ever set or cancelled. Each due time is derived from the room's state whenever the
//! actor is about to wait, so none can be stale.

use std::ops::ControlFlow;

use tokio::time::Instant;

use super::Room;
use crate::room::clock::ClockEvent;

#[derive(Clone, Copy)]
enum Timer {
    DriverTimeout,
    Flush,
    WaiterTimeout,
    ReleaseSlot,
    LeaveWall,
    Evict,
}

impl Timer {
    /// The order in which due timers fire. Eviction is last, because the others can unpin the room.
    const ALL: [Self; 6] = [
        Self::DriverTimeout,
        Self::Flush,
        Self::WaiterTimeout,
        Self::ReleaseSlot,
        Self::LeaveWall,
        Self::Evict,
    ];
}

impl Room {
    pub(super) fn next_timer(&self) -> Option<Instant> {
        Timer::ALL.into_iter().filter_map(|timer| self.due_at(timer)).min()
    }

    /// Fires every timer that is due. Breaks if the room has been evicted.
    pub(super) async fn fire_timers(&mut self) -> ControlFlow<()> {
        let now = Instant::now();
        for timer in Timer::ALL {
            if self.due_at(timer).is_none_or(|due| due > now) {
                continue;
            }
            match timer {
                Timer::DriverTimeout => self.apply_event(ClockEvent::DriverGone).await,
                Timer::Flush | Timer::WaiterTimeout => self.flush_and_reply().await,
                Timer::ReleaseSlot => self.slot.release(),
                Timer::LeaveWall => self.wall.leave(),
                Timer::Evict => {
                    if self.try_evict() {
                        return ControlFlow::Break(());
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn due_at(&self, timer: Timer) -> Option<Instant> {
        match timer {
            Timer::DriverTimeout => self.driver_timeout.due_at(self.game.state().control()),
            Timer::Flush => self.write_behind.flush_at(),
            Timer::WaiterTimeout => self.waiters.next_timeout(),
            Timer::ReleaseSlot => self.slot.expires_at(&self.game, self.played_at),
            Timer::LeaveWall => self.wall.leaves_at(&self.game, self.played_at),
            Timer::Evict => self.evicts_at(),
        }
    }
}
