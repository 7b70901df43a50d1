//! What moves a game along when no page or client does.

use std::sync::Arc;

use snake_shared::engine::{Direction, EndReason};
use tokio::time::Instant;

use super::{Services, pilot::Pilot, referee::Referee};
use crate::game::{Choice, Draft, Table};

pub enum Clock {
    Still,
    Pilot(Box<Pilot>),
    Referee(Box<Referee>),
}

/// Something that happens in a room without a request.
pub enum Cue {
    Planned {
        moves: Vec<Direction>,
        is_safe: bool,
    },
    Fly(Vec<Direction>),
    /// The turn is due, and these are the bots' moves.
    Resolve(Vec<(usize, Choice)>),
    Finish(EndReason),
    DriverGone,
}

impl Cue {
    pub fn act(self, draft: &mut Draft) {
        match self {
            Self::Planned { is_safe, .. } => draft.report_plan(is_safe),
            Self::Fly(moves) => draft.fly(&moves),
            Self::Resolve(choices) => draft.resolve_turn(choices),
            Self::Finish(reason) => draft.finish(reason),
            Self::DriverGone => draft.release_driver(),
        }
    }
}

impl Clock {
    /// Becomes the clock that `table` needs. Call it after every change to the table.
    pub fn follow(&mut self, table: &Table, changed_at: Instant, services: &Arc<Services>) {
        match self {
            Self::Pilot(_) if table.view().is_on_autopilot() => return,
            Self::Referee(referee) if table.view().has_live_match() => {
                return referee.follow(table, services);
            }
            Self::Referee(_) => super::referee::dismiss_bots(table, services),
            Self::Pilot(_) | Self::Still => {}
        }
        *self = if table.view().is_on_autopilot() {
            Self::Pilot(Box::new(Pilot::new(changed_at)))
        } else if table.view().has_live_match() {
            Self::Referee(Box::new(Referee::new(table, services)))
        } else {
            Self::Still
        };
    }

    /// Waits for the next cue. Dropping the wait loses nothing.
    pub async fn next(&mut self, table: &Table, services: &Arc<Services>) -> Cue {
        match self {
            Self::Still => std::future::pending().await,
            Self::Pilot(pilot) => pilot.next(table.view(), services).await,
            Self::Referee(referee) => referee.next(table).await,
        }
    }
}
