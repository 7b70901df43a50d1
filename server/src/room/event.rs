//! What a room's clock can make happen.

use snake_game::{Draft, PendingMove};
use snake_shared::engine::{Direction, EndReason};

/// Something that happens in a room without a request.
pub enum ClockEvent {
    /// The autopilot has a new route.
    Planned {
        moves: Vec<Direction>,
        is_safe: bool,
    },
    AutopilotMoves(Vec<Direction>),
    /// The turn is due, with the bots' moves, and the snakes of those that could not be reached.
    Resolve {
        choices: Vec<(usize, PendingMove)>,
        absent: Vec<usize>,
    },
    /// A match's time begins again, which changes only its deadline.
    TimeRenewed,
    Finish(EndReason),
    DriverGone,
}

impl ClockEvent {
    pub fn apply(self, draft: &mut Draft<'_>) {
        match self {
            Self::Planned { is_safe, .. } => draft.report_plan(is_safe),
            Self::AutopilotMoves(moves) => draft.play_autopilot_moves(&moves),
            Self::Resolve { choices, absent } => draft.resolve_turn(choices, &absent),
            Self::TimeRenewed => {}
            Self::Finish(reason) => draft.finish(reason),
            Self::DriverGone => draft.release_driver(),
        }
    }
}
