//! A match's turns, in which every move stays secret until all are in.

use snake_shared::{
    engine::EndReason,
    wire::{
        Game, Note, Player, PlayerKind, Seat, ServerMessage, Status, Step, UNREACHABLE_BOT_NOTE,
        WEBHOOK_TIMEOUT_MS,
    },
};

use super::{
    draft::Draft,
    room_game::{Choice, Secrets},
    sender::Sender,
};
use crate::refusal::Refusal;

const PACE_MS: u32 = 250;
/// In real time a key that arrives this many turns late still turns the snake.
const LATE_KEY_TURNS: u32 = 2;

impl Draft<'_> {
    /// Records the move of `snake` for the coming turn.
    pub(super) fn choose(
        &mut self,
        sender: &Sender,
        snake: usize,
        mut choice: Choice,
        expect_turn: Option<u32>,
        allows_reversal: bool,
    ) -> Result<(), Refusal> {
        let state = &self.game.state;
        match state.status {
            Status::Ready => return Err(Refusal::NotStarted),
            Status::Running => {}
            Status::Over => return Err(Refusal::MatchOver),
        }
        if !state.position.snakes[snake].is_alive() {
            return Err(Refusal::Eliminated);
        }
        let slack = if state.is_real_time() && matches!(sender, Sender::Page { .. }) {
            LATE_KEY_TURNS
        } else {
            0
        };
        let actual = state.position.turn;
        let on_time = actual.saturating_sub(slack)..=actual;
        if let Some(expected) = expect_turn.filter(|expected| !on_time.contains(expected)) {
            return Err(Refusal::WrongTurn { expected, actual });
        }
        if !self.game.awaits(snake) {
            return Err(Refusal::AlreadyMoved);
        }
        if state.position.is_reversal(snake, choice.direction) && !allows_reversal {
            return Err(Refusal::Reversal(choice.direction));
        }
        choice.note = choice.note.map(|note| self.without_keys(note));
        self.game.secrets.seats[snake].choice = Some(choice);
        self.is_changed = true;
        self.update_seats();
        Ok(())
    }

    /// Plays the turn. A living snake with no move goes straight on.
    pub fn resolve_turn(&mut self, bot_choices: Vec<(usize, Choice)>, absent_bots: &[usize]) {
        let game = &mut self.game;
        let Game::Match(arena) = &game.state.game else { return };
        for (snake, choice) in bot_choices {
            game.secrets.seats[snake].choice = Some(choice);
        }
        let mut step = Step::default();
        for &snake in absent_bots {
            let known = &mut game.secrets.circumstances.absent_bots;
            if !known.contains(&snake) {
                known.push(snake);
                step.notes.push(Note { snake, text: UNREACHABLE_BOT_NOTE.to_owned() });
            }
        }
        for (snake, seat) in game.secrets.seats.iter_mut().enumerate() {
            let current = &game.state.position.snakes[snake];
            let choice = seat.choice.take();
            // In real time, pressing no key is how a person says "straight on".
            let may_be_silent =
                !current.is_alive() || (arena.pace_ms.is_some() && seat.key.is_some());
            if choice.is_none() && !may_be_silent {
                step.missed.push(snake);
                seat.missed_turns
                    .extend(seat.key.is_some().then_some(game.state.position.turn + 1));
            }
            step.moves.push(choice.as_ref().map_or(current.direction, |choice| choice.direction));
            step.notes.extend(choice.and_then(|c| c.note).map(|text| Note { snake, text }));
        }
        match self.play(step) {
            Ok(()) => self.update_seats(),
            Err(_) => self.finish(EndReason::Stopped),
        }
    }

    /// Brings the pace and the "thinking" marks up to date.
    pub(super) fn update_seats(&mut self) {
        self.change_seats(|_| {});
    }

    pub(super) fn change_seats(&mut self, change: impl FnOnce(&mut [Seat])) {
        let Some(mut arena) = self.game.state.arena().cloned() else { return };
        change(&mut arena.seats);
        self.game.players = arena.seats.iter().filter_map(|seat| seat.player.clone()).collect();
        let status_before = self.game.state.status;
        if status_before == Status::Ready && self.game.players.len() == arena.seats.len() {
            self.game.state.status = Status::Running;
        }
        let status = self.game.state.status;
        if status == Status::Running {
            arena.pace_ms = self.pace_ms();
        }
        for (snake, seat) in arena.seats.iter_mut().enumerate() {
            seat.thinking = arena.pace_ms.is_none() && self.game.awaits(snake);
        }
        if status != status_before || self.game.state.arena() != Some(&arena) {
            self.announce(ServerMessage::Seats { status, arena });
        }
    }

    /// The length of a turn in real time; `None`, for lockstep, while an MCP client is alive.
    fn pace_ms(&self) -> Option<u32> {
        let pace_for = |player: &Player| match player.kind {
            PlayerKind::Client => None,
            PlayerKind::Bot if !self.environment.is_built_in_bot(&player.name) => {
                Some(WEBHOOK_TIMEOUT_MS)
            }
            _ => Some(PACE_MS),
        };
        let mut living = self.game.position().living().map(|(snake, _)| &self.game.players[snake]);
        living.try_fold(PACE_MS, |pace, player| Some(pace.max(pace_for(player)?)))
    }

    /// `note` without the match's keys: a model that thinks aloud may quote its own to its rivals.
    fn without_keys(&self, note: String) -> String {
        let Secrets { seats, host_key, .. } = &self.game.secrets;
        let of_seats = seats.iter().filter_map(|seat| seat.key.as_ref()?.secret());
        let secret_parts = of_seats.chain(host_key.as_ref().and_then(|key| key.secret()));
        secret_parts.fold(note, |note, secret| note.replace(secret, "…"))
    }
}
