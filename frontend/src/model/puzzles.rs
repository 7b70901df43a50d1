//! The puzzles' screen: the day's puzzle first, and then one step deeper for each right answer.

use snake_shared::puzzle::{DEPTHS, LAST_NUMBER};

use super::{Effect, Key, Model, Notice, PuzzleBoard, PuzzleButton, Screen, Setting};

/// Each day has one run of depths. This is the place in it of the day's puzzle: depth 10.
const DAILY_PLACE: u32 = 8;

impl Model {
    /// The puzzle on the board.
    pub fn puzzle(&self) -> Option<&PuzzleBoard> {
        self.puzzle.as_ref().filter(|_| self.route.screen.is_puzzles() && self.replay.is_none())
    }

    /// The number of the puzzle of the day.
    pub fn daily_number(&self) -> u32 {
        self.today * DEPTHS + DAILY_PLACE
    }

    pub(super) fn open_puzzles(&mut self, number: Option<u32>) {
        if number > Some(LAST_NUMBER) {
            self.notify(Notice::NoSuchPuzzle);
        }
        let is_daily_new = self.settings.puzzles.last_day != Some(self.today);
        // Coming back must not be a way to skip one.
        let is_waiting =
            self.puzzle.as_ref().is_some_and(|it| it.counts_for_streak && it.answer.is_none());
        let (number, counts) = match number.filter(|&number| number <= LAST_NUMBER) {
            Some(number) => (number, is_daily_new && number == self.daily_number()),
            None if is_waiting => return,
            None if is_daily_new => (self.daily_number(), true),
            None => {
                let run = self.rng.below((LAST_NUMBER / DEPTHS) as usize) as u32;
                (run * DEPTHS + self.settings.puzzles.streak.min(DEPTHS - 1), true)
            }
        };
        self.puzzle = Some(PuzzleBoard::new(number, counts));
    }

    pub(super) fn puzzle_key(&mut self, key: Key) {
        let (daily_number, now) = (self.daily_number(), self.now);
        let Some(board) = &mut self.puzzle else { return };
        match key {
            Key::Arrow(direction) if board.choices().contains(&direction) => {
                board.choose(direction, now);
                if board.counts_for_streak {
                    let is_right = board.is_solved() == Some(true);
                    let day = (board.puzzle.number == daily_number).then_some(self.today);
                    self.set(Setting::PuzzleAnswer { is_right, day });
                }
            }
            Key::Space => self.press_puzzle_button(PuzzleButton::Next),
            _ => {}
        }
    }

    pub(super) fn press_puzzle_button(&mut self, button: PuzzleButton) {
        let Some(board) = self.puzzle.as_mut().filter(|it| it.answer.is_some()) else { return };
        match button {
            PuzzleButton::Escape => board.play_escape(self.now),
            PuzzleButton::Next => self.visit(Screen::Puzzles { number: None }),
        }
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }
}
