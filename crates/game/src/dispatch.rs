//! From a command to the rules that carry it out.

use snake_shared::{engine::EndReason, ids::HostKey, wire::Status};

use super::{
    command::{Command, Effect, Opening},
    draft::Draft,
    room_game::Choice,
    sender::Sender,
};
use crate::{refusal::Refusal, secret};

impl Draft<'_> {
    /// Carries out `command`. `snake` is the one that the sender's seat key moves, if it has one.
    pub fn apply(
        &mut self,
        sender: &Sender,
        snake: Option<usize>,
        command: Command,
    ) -> Result<Effect, Refusal> {
        let mut effect = Effect { snake, ..Effect::default() };
        let driver = self.game.state.control().driver.clone();
        match command {
            Command::Start { opening, player, take_over } => {
                if let Opening::Puzzle(puzzle) = &opening {
                    effect.puzzle = Some(puzzle.number);
                }
                self.start(sender, opening, player, take_over)?;
            }
            Command::Move { direction, note, expect_turn, allows_reversal } => match snake {
                Some(snake) => {
                    let choice = Choice { direction, note };
                    self.choose(sender, snake, choice, expect_turn, allows_reversal)?;
                    effect.awaited_turn = Some(self.game.position().turn + 1);
                }
                None => _ = self.steer(sender, &[direction], note, expect_turn)?,
            },
            Command::Path { directions, note, expect_turn } => {
                effect.steps_taken = Some(self.steer(sender, &directions, note, expect_turn)?);
            }
            Command::TakeOver => self.take_over(sender)?,
            Command::Autopilot { enabled, stop_at_score, tick_ms } => {
                effect.began_game = enabled && self.game.state.status != Status::Running;
                self.switch_autopilot(sender, enabled, stop_at_score, tick_ms)?;
            }
            Command::PauseAutopilot(is_paused) => self.pause_autopilot(is_paused),
            Command::End { host_key } => self.stop(sender, host_key.as_ref())?,
            Command::EndMatch if self.game.state.has_live_match() => {
                self.forfeit(&[sender.identity().cloned()]);
                self.finish(EndReason::Stopped);
            }
            Command::EndMatch => return Err(Refusal::NoMatch),
            Command::Rematch => effect.host_key = Some(self.open_rematch(sender)?),
            Command::StartMatch(setup) => effect.host_key = Some(self.open_match(sender, &setup)?),
            Command::AddBot(name) => self.add_bot(&name)?,
            Command::Invite(guest) => effect.seat_key = Some(self.invite(guest)?),
            Command::FreeSeat(snake) => self.free_seat(snake)?,
            Command::Join { player } => {
                let (snake, seat_key) = self.join(sender, player, snake)?;
                (effect.snake, effect.seat_key) = (Some(snake), Some(seat_key));
            }
            Command::Rename => self.rename(sender),
        }
        effect.filled_record = !self.turns.is_empty() && self.game.has_full_record();
        match &self.replaced {
            Some(replaced) => effect.stopped = Some(replaced.as_stopped(driver)),
            None => effect.taken_from = driver.filter(|it| self.was_displaced(it, sender)),
        }
        Ok(effect)
    }

    /// Ends a game of either kind, if one is on.
    fn stop(&mut self, sender: &Sender, host_key: Option<&HostKey>) -> Result<(), Refusal> {
        let state = &self.game.state;
        // A key that is not this room's means that the caller has another game in mind.
        if state.has_live_match() || host_key.is_some() {
            let keys = self.game.secrets.host_key.as_ref().zip(host_key);
            if !keys.is_some_and(|(key, offered)| secret::matches(key.as_str(), offered.as_str())) {
                return Err(Refusal::NotHost);
            }
        }
        if state.has_live_match() || state.status == Status::Running {
            self.forfeit(&[self.game.secrets.starter.clone(), sender.identity().cloned()]);
            self.finish(EndReason::Stopped);
        }
        Ok(())
    }
}
