//! Classic games: one snake, and one driver at a time.

use std::time::Duration;

use snake_shared::{
    engine::{Direction, EndReason, Position, Seed, Size},
    wire::{AutopilotState, Control, Game, Note, Player, PlayerKind, Status, Step},
};
use snake_solver::autopilot;

use super::{command::Opening, draft::Draft, room_game::Origin, sender::Sender};
use crate::refusal::Refusal;

pub const DEFAULT_TICK_MS: u32 = 100;
pub const MAX_TICK_MS: u32 = 60_000;
/// A client that is silent for this long has gone.
pub const CLIENT_SILENCE: Duration = Duration::from_secs(120);
const STANDARD: Opening = Opening::Fresh(Size::STANDARD, None);

impl Draft<'_> {
    pub(super) fn start(
        &mut self,
        sender: &Sender,
        opening: Opening,
        player: Option<String>,
        take_over: bool,
    ) -> Result<(), Refusal> {
        self.refuse_during_match()?;
        if !take_over {
            self.refuse_unless_driver(sender)?;
        }
        let (position, origin) = match opening {
            Opening::Fresh(size, seed) => {
                let origin = self.new_origin(seed);
                (origin.seed.classic(size), origin)
            }
            Opening::Position(position, seed) => self.begin_in(position, seed),
            Opening::Puzzle(it) => self.begin_in(it.position, it.seed),
        };
        self.replace_game(sender, position, origin);
        self.game.secrets.client_name = player;
        self.game.state.status = Status::Running;
        self.game.state.game = Game::classic(self.control_by(sender));
        self.announce_start();
        Ok(())
    }

    fn begin_in(&self, position: Position, seed: Seed) -> (Position, Origin) {
        let start =
            (position != seed.classic(position.board.size())).then(|| position.clone().into());
        (position, Origin { start, ..self.new_origin(Some(seed)) })
    }

    /// Plays `directions` until the snake eats or the game ends, and says how many that took.
    pub(super) fn steer(
        &mut self,
        sender: &Sender,
        directions: &[Direction],
        mut note: Option<String>,
        expect_turn: Option<u32>,
    ) -> Result<u32, Refusal> {
        self.refuse_during_match()?;
        match self.game.state.status {
            Status::Ready => self.start(sender, STANDARD, None, false)?,
            Status::Running => self.refuse_unless_driver(sender)?,
            Status::Over => return Err(Refusal::GameOver),
        }
        let position = self.game.position();
        let (turn, score) = (position.turn, position.score());
        if let Some(expected) = expect_turn.filter(|&expected| expected != turn) {
            return Err(Refusal::WrongTurn { expected, actual: turn });
        }
        refuse_reversals(position.snakes[0].direction, directions)?;

        self.set_control(self.control_by(sender));
        self.note_manner(sender);
        for &direction in directions {
            self.step(direction, note.take())?;
            if self.game.position().is_over() || self.game.position().score() > score {
                break;
            }
        }
        Ok(self.game.position().turn - turn)
    }

    pub(super) fn take_over(&mut self, sender: &Sender) -> Result<(), Refusal> {
        self.refuse_during_match()?;
        match self.game.state.status {
            Status::Ready => return Err(Refusal::NoGame),
            Status::Running => self.set_control(self.control_by(sender)),
            Status::Over => return Err(Refusal::GameOver),
        }
        Ok(())
    }

    pub(super) fn switch_autopilot(
        &mut self,
        sender: &Sender,
        enabled: bool,
        stop_at_score: Option<u32>,
        tick_ms: Option<u32>,
    ) -> Result<(), Refusal> {
        self.refuse_during_match()?;
        if enabled && self.game.state.status != Status::Running {
            self.start(sender, STANDARD, None, true)?;
        }
        let before = self.game.state.control();
        let paused = Control {
            stop_at_score: stop_at_score.or(before.stop_at_score),
            tick_ms: tick_ms.or(before.tick_ms).or(Some(DEFAULT_TICK_MS)),
            ..Control::default()
        };
        if enabled {
            let driver = Player { kind: PlayerKind::Autopilot, name: "autopilot".to_owned() };
            self.credit_autopilot(sender, &driver);
            let autopilot = autopilot_state(autopilot::is_safe(self.game.position()));
            self.set_control(Control { driver: Some(driver), autopilot, ..paused });
            self.stop_at_target();
        } else if self.game.state.is_on_autopilot() {
            // A page plays on at once. For a client this is a pause, so the target stays.
            let is_page = matches!(sender, Sender::Page { .. });
            self.set_control(if is_page { self.control_by(sender) } else { paused });
        } else if self.game.state.status == Status::Running
            && (stop_at_score, tick_ms) != (None, None)
        {
            let Control { stop_at_score, tick_ms, .. } = paused;
            self.set_control(Control { stop_at_score, tick_ms, ..before.clone() });
        }
        Ok(())
    }

    /// Does nothing unless the autopilot has the snake, which it keeps either way.
    pub(super) fn pause_autopilot(&mut self, is_paused: bool) {
        let state = &self.game.state;
        if state.is_autopilot_driver() {
            let autopilot = match is_paused {
                true => AutopilotState::Off,
                false => autopilot_state(autopilot::is_safe(&state.position)),
            };
            self.set_control(Control { autopilot, ..state.control().clone() });
        }
    }

    /// Plays the autopilot's next moves.
    pub fn play_autopilot_moves(&mut self, directions: &[Direction]) {
        for &direction in directions {
            if self.game.position().is_over() {
                return;
            }
            match self.step(direction, None) {
                Ok(()) => self.stop_at_target(),
                Err(_) => self.finish(EndReason::Stuck),
            }
        }
    }

    /// Shows whether the autopilot can prove its latest plan safe.
    pub fn report_plan(&mut self, is_safe: bool) {
        let control = self.game.state.control().clone();
        self.set_control(Control { autopilot: autopilot_state(is_safe), ..control });
    }

    /// Leaves the snake to whoever moves next, as when its page has closed or its client is silent.
    pub fn release_driver(&mut self) {
        self.set_control(Control {
            tick_ms: self.game.state.control().tick_ms,
            ..Control::default()
        });
    }

    fn stop_at_target(&mut self) {
        let state = &self.game.state;
        if state.control().stop_at_score.is_some_and(|target| state.position.score() >= target) {
            self.finish(EndReason::Target);
        }
    }

    fn step(&mut self, direction: Direction, note: Option<String>) -> Result<(), Refusal> {
        let notes = note.map(|text| Note { snake: 0, text }).into_iter().collect();
        let driver = self.credit_driver();
        self.play(Step { moves: vec![direction], notes, driver, ..Step::default() })
    }

    fn control_by(&self, sender: &Sender) -> Control {
        let viewer = if let Sender::Page { viewer, .. } = sender { Some(*viewer) } else { None };
        let driver = Some(sender.player(self.name_chosen_by(sender)));
        Control { driver, viewer, tick_ms: self.game.state.control().tick_ms, ..Control::default() }
    }

    /// Whether `driver` is someone other than `sender`, and another now has the snake.
    pub(super) fn was_displaced(&self, driver: &Player, sender: &Sender) -> bool {
        self.game.state.control().driver.as_ref().is_some_and(|now| now != driver)
            && self.control_by(sender).driver.as_ref() != Some(driver)
    }

    /// Refuses a page while someone else drives: a key must not take the snake, only a button.
    pub(super) fn refuse_unless_driver(&self, sender: &Sender) -> Result<(), Refusal> {
        let control = self.game.state.control();
        match sender {
            Sender::Page { viewer, .. }
                if control.driver.is_some() && control.viewer != Some(*viewer) =>
            {
                Err(Refusal::NotDriver)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn refuse_during_match(&self) -> Result<(), Refusal> {
        if self.game.state.has_live_match() { Err(Refusal::MatchInProgress) } else { Ok(()) }
    }
}

fn autopilot_state(is_safe: bool) -> AutopilotState {
    if is_safe { AutopilotState::On } else { AutopilotState::Recovering }
}

fn refuse_reversals(heading: Direction, directions: &[Direction]) -> Result<(), Refusal> {
    let before_each = std::iter::once(&heading).chain(directions);
    let reversal =
        before_each.zip(directions).position(|(before, next)| before.opposite() == *next);
    match (reversal, directions) {
        (None, _) => Ok(()),
        (Some(_), &[direction]) => Err(Refusal::Reversal(direction)),
        (Some(at), _) => Err(Refusal::ReversalInPath { step: at + 1, direction: directions[at] }),
    }
}
