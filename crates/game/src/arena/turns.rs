//! A match's turns. Every move stays secret until the turn is resolved.

use snake_shared::{
    battlesnake::default_move,
    engine::EndReason,
    wire::{Arena, Latency, Note, ServerMessage, Status, Step, UNREACHABLE_BOT_NOTE},
};

use super::{BotReport, MatchEditor, PendingMove};
use crate::{refusal::Refusal, sender::Sender};

/// In real time, a page's move is still accepted if it arrives this many turns late.
const LATE_MOVE_TURNS: u32 = 2;

impl MatchEditor<'_> {
    /// Records the move of `snake`, and returns the turn that it leads to.
    pub fn choose(
        &mut self,
        sender: &Sender,
        snake: usize,
        mut chosen: PendingMove,
        expect_turn: Option<u32>,
        allows_reversal: bool,
    ) -> Result<u32, Refusal> {
        self.refuse_unless_running()?;
        let position = &self.state.position;
        if !position.snakes.get(snake).ok_or(Refusal::BadSeat)?.is_alive() {
            return Err(Refusal::Eliminated);
        }
        self.refuse_stand_in(sender, snake)?;
        let actual = position.turn;
        let may_be_late = self.state.is_real_time() && matches!(sender, Sender::Page { .. });
        let earliest = if may_be_late { actual.saturating_sub(LATE_MOVE_TURNS) } else { actual };
        if let Some(expected) = expect_turn
            && !(earliest..=actual).contains(&expected)
        {
            return Err(Refusal::WrongTurn { expected, actual });
        }
        if !self.secrets.awaits(self.state, snake) {
            return Err(Refusal::AlreadyMoved);
        }
        if position.is_reversal(snake, chosen.direction) && !allows_reversal {
            return Err(Refusal::Reversal(chosen.direction));
        }

        chosen.note = chosen.note.map(|note| self.redact_keys(note));
        self.secrets.seats[snake].pending_move = Some(chosen);
        self.changes.has_private_change = true;
        self.refresh_seats();
        Ok(actual + 1)
    }

    /// See [`Draft::resolve_turn`](crate::Draft::resolve_turn).
    pub fn resolve_turn(&mut self, bot_moves: Vec<(usize, PendingMove)>, absent_bots: &[usize]) {
        for (snake, chosen) in bot_moves {
            self.secrets.seats[snake].pending_move = Some(chosen);
        }
        let mut step = Step::default();
        for &snake in absent_bots {
            if !self.secrets.flags.absent_bots.contains(&snake) {
                self.secrets.flags.absent_bots.push(snake);
                step.notes.push(Note { snake, text: UNREACHABLE_BOT_NOTE.to_owned() });
            }
        }
        for snake in 0..self.secrets.seats.len() {
            self.add_move(&mut step, snake);
        }
        match self.play(step) {
            Ok(()) => self.refresh_seats(),
            Err(_) => self.finish(EndReason::Stopped),
        }
        self.stop_duel_if_due();
    }

    /// See [`Command::PlayTurns`](crate::Command::PlayTurns).
    pub fn play_turns(
        &mut self,
        turn: u32,
        steps: Vec<Step>,
        move_timeout_ms: Option<u32>,
    ) -> Result<(), Refusal> {
        self.refuse_unless_running()?;
        if !self.metadata.origin.seed_chosen {
            return Err(Refusal::Forbidden(
                "Each player of a rated match makes their own moves.".into(),
            ));
        }
        let actual = self.state.position.turn;
        if turn != actual {
            return Err(Refusal::WrongTurn { expected: turn, actual });
        }
        if let Some(arena) = self.state.arena().filter(|it| it.move_timeout_ms != move_timeout_ms) {
            let arena = Arena { move_timeout_ms, ..arena.clone() };
            self.announce(ServerMessage::Seats { status: Status::Running, arena });
        }
        for step in steps {
            self.play(step)?;
        }
        self.refresh_seats();
        Ok(())
    }

    fn refuse_unless_running(&self) -> Result<(), Refusal> {
        match self.state.status {
            Status::Ready => Err(Refusal::NotStarted),
            Status::Running => Ok(()),
            Status::Over => Err(Refusal::MatchOver),
        }
    }

    /// Ends the match, after which no seat is marked as thinking.
    pub fn finish(&mut self, end_reason: EndReason) {
        self.announce_end(end_reason);
        self.refresh_seats();
    }

    /// Takes the pending move of `snake` into `step`. Without one, the snake goes straight on,
    /// except that a webhook's first move is `up`, as in Battlesnake.
    fn add_move(&mut self, step: &mut Step, snake: usize) {
        let is_webhook = self.state.player_of(snake).is_some_and(|player| self.is_webhook(player));
        let seat = &mut self.secrets.seats[snake];
        if let Some(PendingMove { direction, note, bot }) = seat.pending_move.take() {
            step.moves.push(direction);
            step.notes.extend(note.map(|text| Note { snake, text }));
            if let Some(BotReport { latency_ms, missed }) = bot {
                step.latencies.push(Latency { snake, ms: latency_ms });
                step.missed.extend(missed.then_some(snake));
            }
            return;
        }
        let position = &self.state.position;
        let is_bot = seat.key.is_none();
        step.moves.push(if is_webhook {
            default_move(position, snake)
        } else {
            position.snakes[snake].direction
        });
        // In real time a person goes straight on by pressing no key, so that is not a missed move.
        let owed_a_move = is_bot || !self.state.is_real_time();
        if owed_a_move && position.snakes[snake].is_alive() {
            step.missed.push(snake);
            if !is_bot {
                seat.missed_turns.push(position.turn + 1);
            }
        }
    }

    /// Removes the match's keys from `note`. A model that thinks aloud may quote its own key, and
    /// its rivals read its notes.
    fn redact_keys(&self, note: String) -> String {
        let of_seats = self.secrets.seats.iter().filter_map(|seat| seat.key.as_ref()?.secret());
        let secrets = of_seats.chain(self.secrets.host_key.secret());
        secrets.fold(note, |note, secret| note.replace(secret, "…"))
    }
}
