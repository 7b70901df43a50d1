//! Starting a classic game, moving its snake by hand, and passing it between drivers.

use std::sync::Arc;

use snake_shared::{
    engine::{Direction, MoveError, Ruleset, Size},
    wire::{Control, Game, Note, Player, RoomState, ServerMessage, Status, Step},
};

use snake_solver::puzzle::Puzzle;

use super::{ClassicEditor, ClassicSecrets, PuzzleAttempt};
use crate::{
    command::{Opening, RaceAttempt},
    draft::{Draft, NewGame},
    outcome::StoppedGame,
    refusal::Refusal,
    room_game::{Metadata, Secrets},
    sender::Sender,
};

/// The game that a move or the autopilot starts when it finds none to play.
pub(crate) const STANDARD_OPENING: Opening = Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, None);

/// The result of moving the snake by hand. See [`CommandOutcome`](crate::CommandOutcome).
pub(crate) struct Steered {
    pub steps_taken: u32,
    pub taken_from: Option<Player>,
    pub reached_size_limit: bool,
}

impl Draft<'_> {
    /// Starts a game that `sender` drives, and returns the running game that this stopped.
    pub(crate) fn start_classic(
        &mut self,
        sender: &Sender,
        opening: Opening,
        client_name: Option<String>,
    ) -> Result<Option<StoppedGame>, Refusal> {
        let puzzle =
            opening.puzzle().map(|puzzle| PuzzleAttempt { answer: puzzle.answer(), played: None });
        let mut race = None;
        let (rules, size, chosen_seed, chosen_position) = match opening {
            Opening::Attempt(attempt) => {
                let RaceAttempt { event, rules, seed, entrant } = *attempt;
                race = Some((event, entrant));
                (rules, Size::STANDARD, Some(seed), None)
            }
            Opening::Fresh(rules, size, seed) => (rules, size, seed, None),
            Opening::Position(position, seed) => {
                (position.rules, position.board.size(), Some(seed), Some(position))
            }
            Opening::Puzzle(puzzle) => {
                let Puzzle { position, seed, .. } = *puzzle;
                (position.rules, position.board.size(), Some(seed), Some(position))
            }
        };
        let (event, entrant) = race.unzip();
        let mut metadata = Metadata { event, ..self.new_metadata(sender, chosen_seed) };
        let mut position = rules.start(metadata.origin.seed, size, 1)?;
        if let Some(chosen) = chosen_position
            && chosen != position
        {
            metadata.origin.start = Some(Arc::new(chosen.clone()));
            position = chosen;
        }
        let client_name = sender.allowed_name(client_name, &self.accounts);
        let secrets = ClassicSecrets { client_name, puzzle, entrant, ..ClassicSecrets::default() };
        let control = Control {
            driver: Some(secrets.player_for(sender, &metadata, &self.accounts)),
            viewer: sender.viewer(),
            ..Control::default()
        };
        Ok(self.replace_game(NewGame {
            metadata,
            position,
            status: Status::Running,
            game: Game::classic(control),
            secrets: Secrets::Classic(secrets),
        }))
    }
}

impl ClassicEditor<'_> {
    /// Makes `sender` the driver, and plays `directions` until the snake eats or the game ends.
    pub fn steer(
        &mut self,
        sender: &Sender,
        directions: &[Direction],
        mut note: Option<String>,
        expect_turn: Option<u32>,
    ) -> Result<Steered, Refusal> {
        self.refuse_unless_entrant(sender)?;
        refuse_unless_driver(self.state, sender)?;
        let turn_before = self.state.position.turn;
        let score_before = self.state.position.score();
        if let Some(expected) = expect_turn
            && expected != turn_before
        {
            return Err(Refusal::WrongTurn { expected, actual: turn_before });
        }
        refuse_reversals(self.state.position.snakes[0].direction, directions)?;

        let driver_before = self.state.control().driver.clone();
        self.hand_to(sender);
        self.record_manual_play(sender);
        for &direction in directions {
            self.step(direction, note.take())?;
            if self.state.position.is_over() || self.state.position.score() > score_before {
                break;
            }
        }
        let steps_taken = self.state.position.turn - turn_before;
        Ok(Steered {
            steps_taken,
            taken_from: self.displaced(driver_before, sender),
            reached_size_limit: steps_taken > 0 && self.is_at_size_limit(),
        })
    }

    /// Makes `sender` the driver, and returns the other driver whom that displaced.
    pub fn take_over(&mut self, sender: &Sender) -> Result<Option<Player>, Refusal> {
        self.refuse_unless_entrant(sender)?;
        let driver_before = self.state.control().driver.clone();
        self.hand_to(sender);
        Ok(self.displaced(driver_before, sender))
    }

    /// Leaves the snake to whoever moves next.
    pub fn release_driver(&mut self) {
        self.set_control(Control { tick_ms: self.state.control().tick_ms, ..Control::default() });
    }

    /// Makes `sender` the driver. That switches the autopilot off, and keeps only its speed.
    pub(super) fn hand_to(&mut self, sender: &Sender) {
        self.set_control(Control {
            driver: Some(self.secrets.player_for(sender, self.metadata, self.accounts)),
            viewer: sender.viewer(),
            tick_ms: self.state.control().tick_ms,
            ..Control::default()
        });
    }

    pub(super) fn set_control(&mut self, control: Control) {
        if control != *self.state.control() {
            self.announce(ServerMessage::Control(control));
        }
    }

    /// Plays one move, and credits it to the current driver.
    pub(super) fn step(
        &mut self,
        direction: Direction,
        note: Option<String>,
    ) -> Result<(), MoveError> {
        let notes = note.map(|text| Note { snake: 0, text }).into_iter().collect();
        let driver = self.credit_driver();
        if let Some(puzzle) = &mut self.secrets.puzzle {
            puzzle.played.get_or_insert(direction);
        }
        self.play(Step { moves: vec![direction], notes, driver, ..Step::default() })
    }

    /// Returns `driver_before` if that is not `sender`, and someone else is driving instead.
    pub(super) fn displaced(
        &self,
        driver_before: Option<Player>,
        sender: &Sender,
    ) -> Option<Player> {
        let driver_before = driver_before?;
        let driver = self.state.control().driver.as_ref()?;
        let was_sender =
            driver_before == self.secrets.player_for(sender, self.metadata, self.accounts);
        (*driver != driver_before && !was_sender).then_some(driver_before)
    }
}

/// Refuses a page while someone else is driving, so that a stray key press cannot take the snake.
///
/// A page takes it with an explicit take-over. Any other sender takes it just by moving.
pub(crate) fn refuse_unless_driver(state: &RoomState, sender: &Sender) -> Result<(), Refusal> {
    let control = state.control();
    match sender.viewer() {
        Some(viewer) if control.driver.is_some() && control.viewer != Some(viewer) => {
            Err(Refusal::NotDriver)
        }
        _ => Ok(()),
    }
}

/// Refuses the whole path if any of its steps would reverse the snake, which faces `heading`.
fn refuse_reversals(heading: Direction, directions: &[Direction]) -> Result<(), Refusal> {
    let headings = std::iter::once(&heading).chain(directions);
    let reversal = headings.zip(directions).position(|(heading, next)| heading.opposite() == *next);
    match reversal {
        None => Ok(()),
        Some(_) if directions.len() == 1 => Err(Refusal::Reversal(directions[0])),
        Some(index) => {
            Err(Refusal::ReversalInPath { step: index + 1, direction: directions[index] })
        }
    }
}
