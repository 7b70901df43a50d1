//! Routes each command to the rules for the room's kind of game, or refuses it.

use snake_shared::{
    engine::{Direction, EndReason},
    ids::HostKey,
    wire::Status,
};

use crate::{
    arena::{self, MatchEditor, PendingMove},
    classic::{self, AutopilotSettings, ClassicEditor, Steered},
    command::Command,
    draft::Draft,
    outcome::CommandOutcome,
    refusal::Refusal,
    sender::Sender,
};

impl Draft<'_> {
    /// Carries out `command`. The caller must have [authorized](crate::permission::authorize) it.
    ///
    /// `snake` is the one that the sender's seat key moves, if it sent a key: see
    /// [`RoomGame::snake_of`](crate::RoomGame::snake_of).
    ///
    /// # Errors
    ///
    /// Returns the reason why the command is not allowed. The draft may then be partly changed, so
    /// the caller must drop it.
    pub fn apply(
        &mut self,
        sender: &Sender,
        snake: Option<usize>,
        command: Command,
    ) -> Result<CommandOutcome, Refusal> {
        self.refresh_names();
        match command {
            Command::Start { opening, player, take_over } => {
                self.refuse_during_match()?;
                if !take_over {
                    classic::refuse_unless_driver(&self.game.state, sender)?;
                }
                let puzzle = opening.puzzle().map(|puzzle| puzzle.number);
                let stopped = self.start_classic(sender, opening, player)?;
                Ok(CommandOutcome::Started { stopped, puzzle })
            }
            Command::Move { direction, note, expect_turn, allows_reversal, bot } => {
                if let Some(snake) = snake {
                    let mut editor = self.edit_match().ok_or(Refusal::BadSeat)?;
                    let chosen = PendingMove { direction, note, bot };
                    let turn =
                        editor.choose(sender, snake, chosen, expect_turn, allows_reversal)?;
                    return Ok(CommandOutcome::MoveChosen { snake, turn });
                }
                let Steered { taken_from, reached_size_limit, .. } =
                    self.steer(sender, &[direction], note, expect_turn)?;
                Ok(CommandOutcome::Moved { taken_from, reached_size_limit })
            }
            Command::Path { directions, note, expect_turn } => {
                let Steered { steps_taken, taken_from, reached_size_limit } =
                    self.steer(sender, &directions, note, expect_turn)?;
                Ok(CommandOutcome::PathPlayed { steps_taken, taken_from, reached_size_limit })
            }
            Command::TakeOver => {
                let taken_from = self.running_classic()?.take_over(sender)?;
                Ok(CommandOutcome::DriverSet { taken_from })
            }
            Command::Autopilot { enabled, stop_at_score, tick_ms } => {
                self.switch_autopilot(sender, enabled, AutopilotSettings { stop_at_score, tick_ms })
            }
            Command::PauseAutopilot(is_paused) => {
                if let Some(mut classic) = self.edit_classic() {
                    classic.pause_autopilot(is_paused);
                }
                Ok(CommandOutcome::Done)
            }
            Command::End { host_key } => {
                self.end(sender, snake, host_key.as_ref())?;
                Ok(CommandOutcome::Done)
            }
            Command::EndMatch => {
                self.live_match()?.end_without_host_key(sender, snake);
                Ok(CommandOutcome::Done)
            }
            Command::StartMatch(setup) => {
                self.refuse_during_match()?;
                classic::refuse_unless_driver(&self.game.state, sender)?;
                self.open_lobby(sender, &setup)
            }
            Command::RetryMatch { retry, turn_timeout_s, seats_host } => {
                self.refuse_during_match()?;
                classic::refuse_unless_driver(&self.game.state, sender)?;
                self.open_retry(sender, *retry, turn_timeout_s, seats_host)
            }
            Command::Challenge(rival, rules) => {
                self.refuse_during_match()?;
                self.open_challenge(sender, &rival, rules)
            }
            Command::OpenDuel(setup) => {
                if self.game.state.event.as_ref() != Some(&setup.event) {
                    self.refuse_during_match()?;
                    self.open_duel(*setup)?;
                }
                Ok(CommandOutcome::Done)
            }
            Command::Rematch => {
                self.refuse_during_match()?;
                self.open_rematch(sender)
            }
            Command::AddBot(name) => {
                let bot = arena::find_bot(self.environment, &name)?;
                self.live_match()?.add_bot(bot)?;
                Ok(CommandOutcome::Done)
            }
            Command::Invite(guest) => {
                let seat_key = self.live_match()?.invite(guest)?;
                Ok(CommandOutcome::Invited { seat_key })
            }
            Command::FreeSeat(snake) => {
                self.live_match()?.free_seat(snake)?;
                Ok(CommandOutcome::Done)
            }
            Command::PlayTurns { turn, steps, move_timeout_ms } => {
                self.edit_match().ok_or(Refusal::NoMatch)?.play_turns(
                    turn,
                    steps,
                    move_timeout_ms,
                )?;
                Ok(CommandOutcome::Done)
            }
            Command::Join { player, customizations } => {
                if snake.is_some() && !self.game.state.has_live_match() {
                    return Err(Refusal::MatchOver);
                }
                let (snake, seat_key) =
                    self.live_match()?.join(sender, player, snake, customizations)?;
                Ok(CommandOutcome::Joined { snake, seat_key })
            }
            Command::Leave => {
                self.live_match()?.leave(sender, snake)?;
                Ok(CommandOutcome::Done)
            }
            Command::StepAway => {
                self.live_match()?.step_away(sender, snake)?;
                Ok(CommandOutcome::Done)
            }
            Command::Sign => {
                if let Some(mut classic) = self.edit_classic() {
                    classic.sign(sender);
                }
                Ok(CommandOutcome::Done)
            }
            Command::Rename => {
                if let Some(mut classic) = self.edit_classic() {
                    classic.rename(sender);
                } else if let Ok(mut arena) = self.live_match() {
                    arena.rename(sender);
                }
                Ok(CommandOutcome::Done)
            }
        }
    }

    /// Moves the classic snake. In a room that has had no game, it starts one first.
    fn steer(
        &mut self,
        sender: &Sender,
        directions: &[Direction],
        note: Option<String>,
        expect_turn: Option<u32>,
    ) -> Result<Steered, Refusal> {
        if self.game.private.is_none() {
            self.start_classic(sender, classic::STANDARD_OPENING, None)?;
        }
        self.running_classic()?.steer(sender, directions, note, expect_turn)
    }

    /// Switches the autopilot on or off. Switching it on starts a game if none is running.
    fn switch_autopilot(
        &mut self,
        sender: &Sender,
        enabled: bool,
        settings: AutopilotSettings,
    ) -> Result<CommandOutcome, Refusal> {
        self.refuse_during_match()?;
        if self.game.state.status == Status::Running {
            if enabled && self.game.state.is_attempt() {
                return Err(Refusal::AutopilotInRace);
            }
            let taken_from = self.running_classic()?.switch_autopilot(sender, enabled, settings);
            Ok(CommandOutcome::DriverSet { taken_from })
        } else if enabled {
            self.start_classic(sender, classic::STANDARD_OPENING, None)?;
            self.running_classic()?.switch_autopilot(sender, true, settings);
            Ok(CommandOutcome::AutopilotBeganGame)
        } else {
            Ok(CommandOutcome::Done)
        }
    }

    /// Ends a game of either kind. It is not an error if the game is already over.
    fn end(
        &mut self,
        sender: &Sender,
        snake: Option<usize>,
        host_key: Option<&HostKey>,
    ) -> Result<(), Refusal> {
        if let Some(mut arena) = self.edit_match() {
            return arena.end_as_host(sender, snake, host_key);
        }
        // A caller who offers a host key means to end a match, so a classic game must survive it.
        if host_key.is_some() {
            return Err(Refusal::NotHost);
        }
        if self.game.state.status == Status::Running {
            self.finish(EndReason::Stopped);
        }
        Ok(())
    }

    fn running_classic(&mut self) -> Result<ClassicEditor<'_>, Refusal> {
        self.refuse_during_match()?;
        if self.game.state.status == Status::Over {
            return Err(Refusal::GameOver);
        }
        self.edit_classic().ok_or(Refusal::NoGame)
    }

    /// The editor of a match that is in its lobby or being played.
    pub(crate) fn live_match(&mut self) -> Result<MatchEditor<'_>, Refusal> {
        self.edit_match().filter(|arena| arena.state.has_live_match()).ok_or(Refusal::NoMatch)
    }

    fn refuse_during_match(&self) -> Result<(), Refusal> {
        if self.game.state.has_live_match() { Err(Refusal::MatchInProgress) } else { Ok(()) }
    }
}
