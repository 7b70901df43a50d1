//! What moves a game along when no page or client does.

use snake_game::RoomGame;
use tokio::time::Instant;

use super::{
    deadline::TurnDeadline,
    event::ClockEvent,
    pilot::Pilot,
    planning::Planner,
    referee::{self, Referee},
    services::Services,
};

/// A room's clock: the autopilot's, a match's, or none.
pub enum Clock {
    Still,
    Pilot(Box<Pilot>),
    Referee(Box<Referee>),
}

impl Clock {
    /// Becomes the clock that `game` needs. Call it after every change to the game.
    pub fn follow(
        &mut self,
        game: &RoomGame,
        changed_at: Instant,
        services: &Services,
        planner: &Planner,
    ) {
        match self {
            Self::Pilot(_) if game.state().is_on_autopilot() => return,
            Self::Referee(referee) if game.state().has_live_match() => {
                return referee.follow(game, services, planner);
            }
            Self::Referee(_) => referee::tell_bots_of_end(game, services),
            Self::Pilot(_) | Self::Still => {}
        }
        *self = if game.state().is_on_autopilot() {
            Self::Pilot(Box::new(Pilot::new(changed_at)))
        } else if game.state().has_live_match() {
            Self::Referee(Box::new(Referee::new(game, services, planner)))
        } else {
            Self::Still
        };
    }

    /// The end of a wait that is long enough to show to viewers.
    pub fn turn_deadline(&self) -> Option<TurnDeadline> {
        if let Self::Referee(referee) = self { referee.turn_deadline() } else { None }
    }

    /// Waits for the next event. Dropping the wait loses nothing.
    pub async fn next(&mut self, game: &RoomGame, planner: &Planner) -> ClockEvent {
        match self {
            Self::Still => std::future::pending().await,
            Self::Pilot(pilot) => pilot.next(game.state(), planner).await,
            Self::Referee(referee) => referee.next(game).await,
        }
    }
}
