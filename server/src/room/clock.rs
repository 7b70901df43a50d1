//! What moves a game along when no page or client does.

use std::sync::Arc;

use snake_shared::engine::{Direction, EndReason};
use tokio::time::Instant;

use super::{Services, pilot::Pilot, referee::Referee};
use crate::game::{Choice, Draft, RoomGame};

pub enum Clock {
    Still,
    Pilot(Box<Pilot>),
    Referee(Box<Referee>),
}

/// Something that happens in a room without a request.
pub enum ClockEvent {
    Planned {
        moves: Vec<Direction>,
        is_safe: bool,
    },
    AutopilotMoves(Vec<Direction>),
    /// The turn is due, and these are the bots' moves.
    Resolve(Vec<(usize, Choice)>),
    Finish(EndReason),
    DriverGone,
}

impl ClockEvent {
    pub fn act(self, draft: &mut Draft) {
        match self {
            Self::Planned { is_safe, .. } => draft.report_plan(is_safe),
            Self::AutopilotMoves(moves) => draft.play_autopilot_moves(&moves),
            Self::Resolve(choices) => draft.resolve_turn(choices),
            Self::Finish(reason) => draft.finish(reason),
            Self::DriverGone => draft.release_driver(),
        }
    }
}

impl Clock {
    /// Becomes the clock that `game` needs. Call it after every change to the game.
    pub fn follow(&mut self, game: &RoomGame, changed_at: Instant, services: &Arc<Services>) {
        match self {
            Self::Pilot(_) if game.state().is_on_autopilot() => return,
            Self::Referee(referee) if game.state().has_live_match() => {
                return referee.follow(game, services);
            }
            Self::Referee(_) => super::referee::tell_bots_of_end(game, services),
            Self::Pilot(_) | Self::Still => {}
        }
        *self = if game.state().is_on_autopilot() {
            Self::Pilot(Box::new(Pilot::new(changed_at)))
        } else if game.state().has_live_match() {
            Self::Referee(Box::new(Referee::new(game, services)))
        } else {
            Self::Still
        };
    }

    /// Waits for the next event. Dropping the wait loses nothing.
    pub async fn next(&mut self, game: &RoomGame, services: &Arc<Services>) -> ClockEvent {
        match self {
            Self::Still => std::future::pending().await,
            Self::Pilot(pilot) => pilot.next(game.state(), services).await,
            Self::Referee(referee) => referee.next(game).await,
        }
    }
}
