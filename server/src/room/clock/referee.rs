//! A match's clock: it asks the bots, keeps each turn's deadline, and closes an abandoned lobby.

use std::time::Duration;

use snake_game::RoomGame;
use snake_shared::{engine::EndReason, wire::Status};
use tokio::time::Instant;

use super::{
    bot_moves::BotMoves,
    deadline::{Deadline, DeadlineEvent, TimeLimit},
    event::ClockEvent,
    phase::{Pacing, Phase, Predecessor},
};
use crate::room::{cpu_scheduler::CpuShare, services::Services};

/// Every lockstep turn and every countdown is at least this long, and no real-time turn is.
const SHORTEST_SHOWN_WAIT: Duration = Duration::from_secs(1);

/// The moment until which a match stays on `turn`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TurnDeadline {
    pub turn: u32,
    pub due: Instant,
}

/// The clock of one match.
pub struct Referee {
    /// The phase that `deadline` is for. It is absent until the first `sync`.
    phase: Option<Phase>,
    /// What the next phase will follow.
    previous: Predecessor,
    deadline: Deadline,
    bots: BotMoves,
}

impl Referee {
    pub fn new(
        game: &RoomGame,
        previous: Predecessor,
        services: &Services,
        cpu: &CpuShare,
    ) -> Self {
        let mut referee = Self {
            phase: None,
            previous,
            deadline: Deadline::start(TimeLimit::fixed(Duration::ZERO), &services.store.health),
            bots: BotMoves::default(),
        };
        referee.sync(game, services, cpu);
        referee
    }

    /// If the match has entered a new phase, starts its deadline and asks the bots for their moves.
    pub fn sync(&mut self, game: &RoomGame, services: &Services, cpu: &CpuShare) {
        let state = game.state();
        let Some(arena) = state.arena() else { return };
        let phase = match (Phase::of(state), game.duel_terms()) {
            (Phase::Lobby { .. }, Some(terms)) => Phase::AwaitingEntrants { wait_s: terms.wait_s },
            (phase, _) => phase,
        };
        if self.phase.replace(phase) == Some(phase) {
            return;
        }
        let pacing = Pacing::of(state, arena);
        let previous = std::mem::replace(&mut self.previous, Predecessor::Phase(pacing));
        self.deadline = Deadline::start(phase.time_limit(pacing, previous), &services.store.health);
        if state.status == Status::Running {
            self.bots.ask(game, services, cpu);
        }
    }

    pub fn turn_deadline(&self) -> Option<TurnDeadline> {
        let turn = match self.phase? {
            Phase::Lobby { .. } => return None,
            Phase::AwaitingEntrants { .. } => 0,
            Phase::Turn(turn) => turn,
        };
        let is_shown = self.deadline.limit.length >= SHORTEST_SHOWN_WAIT;
        is_shown.then_some(TurnDeadline { turn, due: self.deadline.due })
    }

    pub async fn next_event(&mut self, game: &RoomGame) -> ClockEvent {
        if let Some(Phase::Lobby { .. } | Phase::AwaitingEntrants { .. }) = self.phase {
            return match self.deadline.wait().await {
                DeadlineEvent::Passed => ClockEvent::Finish(EndReason::Expired),
                DeadlineEvent::Renewed => ClockEvent::DeadlineRenewed,
            };
        }
        // Bots are awaited even past the deadline, so that an overloaded relay costs none of them a
        // move. Each has a time limit of its own.
        self.bots.wait_for_all().await;

        let awaits_a_player = (0..game.position().snakes.len()).any(|snake| game.awaits(snake));
        let needs_deadline = game.state().is_real_time() || awaits_a_player;
        if needs_deadline && self.deadline.wait().await == DeadlineEvent::Renewed {
            return ClockEvent::DeadlineRenewed;
        }
        self.bots.resolve_turn()
    }
}
