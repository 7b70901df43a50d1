//! The changes to a game that no request causes.

use snake_game::{Draft, PendingMove};
use snake_shared::{
    battlesnake::Customizations,
    engine::{Direction, EndReason},
};

/// Something that happens in a room without a request.
pub enum ClockEvent {
    /// The autopilot has a new route.
    Planned {
        moves: Vec<Direction>,
        is_safe: bool,
    },
    AutopilotMoves(Vec<Direction>),
    /// A match's turn is due. `absent` has the snakes whose bots could not be reached, and on the
    /// first turn `looks` has what webhooks said of theirs.
    Resolve {
        choices: Vec<(usize, PendingMove)>,
        absent: Vec<usize>,
        looks: Vec<(usize, Customizations)>,
    },
    /// A match's time begins again after an outage. The game does not change.
    DeadlineRenewed,
    Finish(EndReason),
    /// The driver's page has closed, or its client has been silent for too long.
    DriverGone,
}

impl ClockEvent {
    pub fn apply(self, draft: &mut Draft<'_>) {
        match self {
            Self::Planned { is_safe, .. } => draft.report_plan(is_safe),
            Self::AutopilotMoves(moves) => draft.play_autopilot_moves(&moves),
            Self::Resolve { choices, absent, looks } => {
                for (snake, look) in looks {
                    draft.customize(snake, look);
                }
                draft.resolve_turn(choices, &absent);
            }
            Self::DeadlineRenewed => {}
            Self::Finish(reason) => draft.finish(reason),
            Self::DriverGone => draft.release_driver(),
        }
    }
}
