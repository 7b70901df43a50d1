//! The puzzles' screen: the day's puzzle first, and then one step deeper for each right answer.

use snake_shared::engine::{Direction, Rng};
use snake_solver::puzzle::{DEPTHS, LAST_NUMBER};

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

    /// The one puzzle that counts for the streak. Only an answer changes it, so none can be skipped.
    fn next_number(&self) -> u32 {
        let record = &self.settings.puzzles;
        if record.last_day != Some(self.today) {
            return self.daily_number();
        }
        let mut rng = Rng::new(u64::from(self.today) << 32 | u64::from(record.answered));
        rng.below((LAST_NUMBER / DEPTHS) as usize) as u32 * DEPTHS + record.streak.min(DEPTHS - 1)
    }

    pub(super) fn open_puzzles(&mut self, number: Option<u32>) {
        if number > Some(LAST_NUMBER) {
            self.notify(Notice::NoSuchPuzzle);
        }
        let next = self.next_number();
        let number = number.filter(|&number| number <= LAST_NUMBER).unwrap_or(next);
        self.puzzle = Some(PuzzleBoard::new(number, number == next));
    }

    pub(super) fn puzzle_key(&mut self, key: Key) {
        match key {
            Key::Arrow(direction) => self.answer_puzzle(direction),
            Key::Space => self.press_puzzle_button(PuzzleButton::Next),
            _ => {}
        }
    }

    pub(super) fn press_puzzle_button(&mut self, button: PuzzleButton) {
        let Some(board) = &mut self.puzzle else { return };
        match button {
            PuzzleButton::Cell(cell) => {
                let head = board.state().position.snakes[0].head();
                if let Some(direction) = board.state().position.board.direction_between(head, cell)
                {
                    self.answer_puzzle(direction);
                }
                return;
            }
            _ if board.answer.is_none() => return,
            PuzzleButton::Escape => board.play_escape(self.now),
            PuzzleButton::Next => self.visit(Screen::Puzzles { number: None }),
        }
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }

    /// Does nothing unless `direction` is one of the ringed moves.
    fn answer_puzzle(&mut self, direction: Direction) {
        let next = self.next_number();
        let Some(board) = &mut self.puzzle else { return };
        if !board.choices().contains(&direction) {
            return;
        }
        board.choose(direction, self.now);
        // Another tab may have answered it since.
        board.counts_for_streak = board.puzzle.number == next;
        if board.counts_for_streak {
            let is_right = board.is_solved() == Some(true);
            self.set(Setting::PuzzleAnswer { is_right, day: self.today });
        }
        self.effects.push(Effect::ShowBoard);
    }
}
