//! A room's clock, which moves its game along without a request: the autopilot of a classic game,
//! or the referee of a match.

mod bot_moves;
mod deadline;
mod event;
mod phase;
mod pilot;
mod referee;

use snake_game::RoomGame;
use tokio::time::Instant;

pub use self::{event::ClockEvent, referee::TurnDeadline};
use self::{phase::Predecessor, pilot::Pilot, referee::Referee};
use super::{cpu_scheduler::CpuShare, services::Services};

/// A room's clock. It only produces events: the room's actor applies them to the game.
pub enum Clock {
    /// The room has just been loaded, and the clock has not seen its game yet.
    New,
    Stopped,
    Pilot(Box<Pilot>),
    Referee(Box<Referee>),
}

impl Clock {
    /// Starts, updates or stops the clock to suit `game`. Call it after every change to the game.
    pub fn sync(
        &mut self,
        game: &RoomGame,
        changed_at: Instant,
        services: &Services,
        cpu: &CpuShare,
    ) {
        let state = game.state();
        match self {
            Self::Pilot(_) if state.is_on_autopilot() => return,
            Self::Referee(referee) if state.has_live_match() => {
                return referee.sync(game, services, cpu);
            }
            Self::Referee(_) => bot_moves::notify_webhooks_of_end(state, services),
            Self::New | Self::Pilot(_) | Self::Stopped => {}
        }
        *self = if state.is_on_autopilot() {
            Self::Pilot(Box::new(Pilot::new(changed_at)))
        } else if state.has_live_match() {
            let previous =
                if matches!(self, Self::New) { Predecessor::Restart } else { Predecessor::Opening };
            Self::Referee(Box::new(Referee::new(game, previous, services, cpu)))
        } else {
            Self::Stopped
        };
    }

    /// The deadline of a match's turn, if it is far enough away to show to viewers.
    pub fn turn_deadline(&self) -> Option<TurnDeadline> {
        match self {
            Self::Referee(referee) => referee.turn_deadline(),
            Self::New | Self::Pilot(_) | Self::Stopped => None,
        }
    }

    /// Waits for the next event. This is cancel safe: dropping the future loses no progress.
    pub async fn next_event(&mut self, game: &RoomGame, cpu: &CpuShare) -> ClockEvent {
        match self {
            Self::New | Self::Stopped => std::future::pending().await,
            Self::Pilot(pilot) => pilot.next_event(game.state(), cpu).await,
            Self::Referee(referee) => referee.next_event(game).await,
        }
    }
}
