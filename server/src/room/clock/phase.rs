//! The phases of a match, and how long each may last.

use std::time::Duration;

use snake_shared::wire::{Arena, PlayerKind, RoomState, Status};

use super::deadline::TimeLimit;

/// How long a lobby stays open after its players last changed.
const LOBBY_LIFETIME: Duration = Duration::from_secs(10 * 60);
/// Time for people to find their snakes whenever real-time play begins.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// The countdown is longer after a restart, because a page may take six seconds to reconnect.
const COUNTDOWN_AFTER_RESTART: Duration = Duration::from_secs(10);

/// A stretch of a match that has one deadline. The time begins again with each new phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Lobby {
        players: usize,
    },
    /// The lobby of a league's duel. Its time does not begin again when an entrant comes or goes.
    AwaitingEntrants {
        wait_s: u32,
    },
    Turn(u32),
}

/// How a match's turns are timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pacing {
    /// A turn resolves when every player has moved, or else at the timeout.
    Lockstep { timeout: Duration },
    /// A turn resolves at each tick. `has_people` says whether a person has a live snake.
    RealTime { tick: Duration, has_people: bool },
}

/// What came before a phase. It decides whether people get a countdown, and how long that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predecessor {
    /// The match has just been opened.
    Opening,
    /// The match has just been restored from the store.
    Restart,
    /// Another phase, which had this pacing.
    Phase(Pacing),
}

impl Phase {
    pub fn of(state: &RoomState) -> Self {
        if state.status == Status::Ready {
            let players = state.seats().iter().filter(|seat| seat.player.is_some()).count();
            Self::Lobby { players }
        } else {
            Self::Turn(state.position.turn)
        }
    }

    pub fn time_limit(self, pacing: Pacing, previous: Predecessor) -> TimeLimit {
        match (self, pacing) {
            (Self::Lobby { .. }, _) => TimeLimit::fixed(LOBBY_LIFETIME),
            (Self::AwaitingEntrants { wait_s }, _) => {
                TimeLimit::fixed(Duration::from_secs(wait_s.into()))
            }
            (Self::Turn(_), Pacing::Lockstep { timeout }) => TimeLimit::fixed(timeout),
            (Self::Turn(_), Pacing::RealTime { tick, has_people: false }) => TimeLimit::fixed(tick),
            (Self::Turn(_), Pacing::RealTime { tick, has_people: true }) => match previous {
                Predecessor::Restart => TimeLimit::fixed(COUNTDOWN_AFTER_RESTART),
                Predecessor::Opening | Predecessor::Phase(Pacing::Lockstep { .. }) => {
                    TimeLimit::fixed(COUNTDOWN)
                }
                Predecessor::Phase(Pacing::RealTime { .. }) => {
                    TimeLimit { length: tick, after_outage: COUNTDOWN }
                }
            },
        }
    }
}

impl Pacing {
    pub fn of(state: &RoomState, arena: &Arena) -> Self {
        let Some(pace_ms) = arena.pace_ms else {
            return Self::Lockstep { timeout: Duration::from_secs(arena.turn_timeout_s.into()) };
        };
        let has_people = arena.seats.iter().zip(&state.position.snakes).any(|(seat, snake)| {
            let kind = seat.player.as_ref().map(|player| player.kind);
            kind == Some(PlayerKind::Person) && snake.is_alive()
        });
        Self::RealTime { tick: Duration::from_millis(pace_ms.into()), has_people }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_phase_has_its_time_limit() {
        let tick = Duration::from_millis(200);
        let lockstep = Pacing::Lockstep { timeout: Duration::from_secs(60) };
        let people = Pacing::RealTime { tick, has_people: true };
        let bots_only = Pacing::RealTime { tick, has_people: false };
        let lobby = Phase::Lobby { players: 1 };
        let turn = Phase::Turn(5);
        let (after, restart) = (Predecessor::Phase, Predecessor::Restart);
        // The expected length and the length after an outage, in milliseconds.
        let cases = [
            ("a lobby", lobby, lockstep, restart, [600_000, 600_000]),
            ("a lockstep turn", turn, lockstep, after(people), [60_000, 60_000]),
            ("real time begins", turn, people, after(lockstep), [3000, 3000]),
            ("a match opens full", turn, people, Predecessor::Opening, [3000, 3000]),
            ("real time goes on", turn, people, after(people), [200, 3000]),
            ("real time is restored", turn, people, restart, [10_000, 10_000]),
            ("bots need no countdown", turn, bots_only, restart, [200, 200]),
        ];
        for (name, phase, pacing, previous, expected) in cases {
            let TimeLimit { length, after_outage } = phase.time_limit(pacing, previous);
            assert_eq!([length.as_millis(), after_outage.as_millis()], expected, "{name}");
        }
    }
}
