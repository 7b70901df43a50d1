//! Keeps the public view of a match's seats up to date, with its status and its pace.

use snake_shared::{
    battlesnake::Customizations,
    wire::{Player, PlayerKind, Seat, ServerMessage, Status, WEBHOOK_TIMEOUT_MS},
};

use super::MatchEditor;

/// The length of a real-time turn among people and built-in bots.
const PACE_MS: u32 = 250;

impl MatchEditor<'_> {
    /// Applies `change` to the seats, and then recomputes what depends on them: the match starts
    /// once every seat is taken, and the pace and the `thinking` marks follow the living snakes.
    ///
    /// Viewers are told only if something is different.
    pub(crate) fn change_seats(&mut self, change: impl FnOnce(&mut [Seat])) {
        let Some(mut arena) = self.state.arena().cloned() else { return };
        change(&mut arena.seats);
        self.metadata.players = arena.seats.iter().filter_map(|seat| seat.player.clone()).collect();

        let status_before = self.state.status;
        if status_before == Status::Ready && self.metadata.players.len() == arena.seats.len() {
            self.state.status = Status::Running;
        }
        let status = self.state.status;
        if status == Status::Running {
            arena.pace_ms = self.pace_ms(&arena.seats);
        }
        for (snake, seat) in arena.seats.iter_mut().enumerate() {
            seat.thinking = arena.pace_ms.is_none() && self.secrets.awaits(self.state, snake);
        }
        if status != status_before || self.state.arena() != Some(&arena) {
            self.announce(ServerMessage::Seats { status, arena });
        }
    }

    /// Records how the bot of `snake` looks. That is fixed once a turn has been played, so that
    /// every request of the match can be made again.
    pub fn customize(&mut self, snake: usize, customizations: Customizations) {
        if self.state.is_on_first_turn() {
            self.change_seats(|seats| seats[snake].customizations = Some(customizations));
        }
    }

    /// Recomputes the pace and the `thinking` marks after a move, a turn or the end of the match.
    pub(super) fn refresh_seats(&mut self) {
        self.change_seats(|_| {});
    }

    pub(super) fn is_webhook(&self, player: &Player) -> bool {
        player.kind == PlayerKind::Bot && !self.environment.is_built_in_bot(&player.name)
    }

    /// The length of a real-time turn, which is the longest that any living player needs. It is
    /// `None`, for lockstep, while an MCP client is alive.
    fn pace_ms(&self, seats: &[Seat]) -> Option<u32> {
        let needed_by = |player: &Player| match player.kind {
            PlayerKind::Client => None,
            _ if self.is_webhook(player) => Some(WEBHOOK_TIMEOUT_MS),
            PlayerKind::Bot | PlayerKind::Person | PlayerKind::Autopilot => Some(PACE_MS),
        };
        let living = self.state.position.living();
        living
            .filter_map(|(snake, _)| seats[snake].player.as_ref())
            .try_fold(PACE_MS, |pace, player| Some(pace.max(needed_by(player)?)))
    }
}
