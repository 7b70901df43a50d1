//! The puzzle screen: the day's puzzle first, and then one step deeper for each right answer.

#[cfg(test)]
mod tests;
#[cfg(target_arch = "wasm32")]
pub(super) mod view;

use snake_analyst::Job;
use snake_shared::{
    engine::{Cell, Direction, Position, Rng, Ruleset, Size},
    wire::RoomState,
};
use snake_solver::puzzle::{DEPTHS, LAST_NUMBER, Puzzle, SIDE};

use crate::{
    app::Key,
    board::{Caption, Look, Marks, Playout, Shown},
    language::Phrases,
    live::running_state,
    route::Screen,
    shell::{Effect, JobId, Notice, PuzzleRecord, Setting, Shell, WorkerJob},
};

/// Each day has one puzzle of every depth. The puzzle of the day, of depth 10, has this index.
const DAILY_INDEX: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleAction {
    /// Answers with the move to this cell, if that is one of the choices.
    ChooseCell(Cell),
    PlayEscape,
    Next,
}

#[derive(Debug)]
pub struct PuzzleScreen {
    number: u32,
    /// This is absent until the worker has made it, and the board is then empty.
    puzzle: Option<Puzzle>,
    generation: WorkerJob,
    start: RoomState,
    /// The day on which the puzzle was opened, so that an answer after midnight still counts.
    day: u32,
    counts_for_streak: bool,
    answer: Option<Answer>,
}

#[derive(Debug)]
struct Answer {
    direction: Direction,
    /// The moves on the board, which are the escape or the trap that the answer led into.
    playout: Playout,
    shows_escape: bool,
}

impl PuzzleScreen {
    /// Opens the puzzle with that number, or else the one that is next for this browser.
    pub(crate) fn open(number: Option<u32>, shell: &mut Shell) -> Self {
        if number > Some(LAST_NUMBER) {
            shell.notify(Notice::NoSuchPuzzle);
        }
        let day = shell.time.today;
        let next = next_number(&shell.settings.puzzles, day);
        let number = number.filter(|&number| number <= LAST_NUMBER).unwrap_or(next);
        let size = Size::new(SIDE, SIDE).unwrap_or(Size::STANDARD);
        let empty_board = Position::new(Ruleset::CLASSIC, size, Vec::new(), Vec::new());
        Self {
            number,
            puzzle: None,
            generation: WorkerJob::default(),
            start: running_state("puzzle".into(), empty_board),
            day,
            counts_for_streak: number == next,
            answer: None,
        }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.puzzle.as_ref()
    }

    pub fn daily_number(&self) -> u32 {
        daily_number(self.day)
    }

    pub fn counts_for_streak(&self) -> bool {
        self.counts_for_streak
    }

    pub fn is_answered(&self) -> bool {
        self.answer.is_some()
    }

    /// The moves that can still be chosen.
    pub fn choices(&self) -> Vec<Direction> {
        if self.is_answered() { Vec::new() } else { self.start.position.safe_moves(0) }
    }

    /// The longest line of play that follows a wrong answer.
    pub fn trap(&self) -> Option<&[Direction]> {
        self.trap_after(self.answer.as_ref()?.direction)
    }

    pub fn shown(&self) -> Shown<'_> {
        let playout = self.answer.as_ref().map(|answer| &answer.playout);
        Shown {
            room: playout.map_or(&self.start, Playout::state),
            own_snake: None,
            step_ms: playout.map_or(Playout::STEP_MS, Playout::step_ms),
            is_spectator: false,
            is_live: false,
        }
    }

    pub fn marks(&self) -> Marks {
        let escape = match &self.answer {
            Some(Answer { playout, shows_escape: true, .. }) => playout.rest(),
            _ => &[],
        };
        Marks { choices: self.choices(), escape: escape.to_vec(), ..Marks::default() }
    }

    pub fn caption(&self, say: &Phrases) -> Caption {
        let Some(puzzle) = &self.puzzle else {
            return if self.generation.has_failed() {
                Caption::banner(say.puzzle_delayed, self.shown())
            } else {
                Caption::new(Look::Unseen, say.loading)
            };
        };
        match &self.answer {
            // A banner would hide cells that the answer may depend on.
            None => Caption::new(Look::Unseen, say.which_move),
            Some(answer) if answer.direction == puzzle.answer() => {
                Caption::banner(say.right_answer, self.shown())
            }
            Some(answer) if answer.shows_escape => {
                Caption::playout(&answer.playout, self.shown(), say)
            }
            Some(_) => Caption::banner(say.wrong_answer, self.shown()),
        }
    }

    pub(crate) fn press(&mut self, key: Key, shell: &mut Shell) {
        match key {
            Key::Arrow(direction) => self.choose(direction, shell),
            Key::Space => self.update(PuzzleAction::Next, shell),
            _ => {}
        }
    }

    pub(crate) fn update(&mut self, action: PuzzleAction, shell: &mut Shell) {
        match (action, self.answer.as_ref().map(|answer| answer.direction)) {
            (PuzzleAction::ChooseCell(cell), _) => {
                let position = &self.start.position;
                let mut choices = self.choices().into_iter();
                if let Some(direction) = choices.find(|&it| position.next_cell(0, it) == Some(cell))
                {
                    self.choose(direction, shell);
                }
            }
            (PuzzleAction::PlayEscape, Some(direction)) => {
                self.play_out(direction, None, shell.now());
                shell.present_board();
            }
            (PuzzleAction::Next, Some(_)) => {
                shell.go_to(Screen::Puzzles { number: None });
                shell.present_board();
            }
            (PuzzleAction::PlayEscape | PuzzleAction::Next, None) => {}
        }
    }

    pub(crate) fn tick(&mut self, shell: &mut Shell) {
        if self.generation.is_due(shell.now()) {
            self.generation.send(&Job::Puzzle(self.number), shell);
        }
        if let Some(answer) = &mut self.answer {
            answer.playout.advance(shell.now());
        }
    }

    pub(crate) fn receive_answer(&mut self, id: JobId, answer: &str, shell: &Shell) {
        if let Some(puzzle) = self.generation.receive::<Puzzle>(id, answer, shell.now()) {
            let game_id = format!("puzzle {}", self.number).into();
            self.start = running_state(game_id, puzzle.position.clone());
            self.puzzle = Some(puzzle);
        }
    }

    fn choose(&mut self, direction: Direction, shell: &mut Shell) {
        if !self.choices().contains(&direction) {
            return;
        }
        // Any step from the end of a trap is fatal, so the snake goes straight on.
        let to_death = |trap: &[Direction]| trap.iter().chain(trap.last()).copied().collect();
        self.play_out(direction, self.trap_after(direction).map(to_death), shell.now());

        // Another tab may have answered this puzzle since it was opened here.
        self.counts_for_streak = self.number() == next_number(&shell.settings.puzzles, self.day);
        if self.counts_for_streak {
            let is_right = Some(direction) == self.puzzle().map(Puzzle::answer);
            shell.set(Setting::PuzzleAnswer { is_right, day: self.day });
        }
        shell.perform(Effect::ShowBoard);
    }

    /// Records `direction` as the answer, and plays `trap`, or the escape if there is none.
    fn play_out(&mut self, direction: Direction, trap: Option<Vec<Direction>>, now: f64) {
        let Some(puzzle) = &self.puzzle else { return };
        let shows_escape = trap.is_none();
        let moves = trap.unwrap_or_else(|| puzzle.escape.clone());
        let playout = Playout::new(&self.start, Some(puzzle.seed), moves, now);
        self.answer = Some(Answer { direction, playout, shows_escape });
    }

    fn trap_after(&self, direction: Direction) -> Option<&[Direction]> {
        self.puzzle()?.traps.iter().map(Vec::as_slice).find(|trap| trap.first() == Some(&direction))
    }
}

fn daily_number(day: u32) -> u32 {
    day * DEPTHS + DAILY_INDEX
}

/// The one puzzle that counts for the streak. Only an answer changes it, so none can be skipped.
fn next_number(record: &PuzzleRecord, day: u32) -> u32 {
    if record.last_day != Some(day) {
        return daily_number(day);
    }
    let mut rng = Rng::new(u64::from(day) << 32 | u64::from(record.answered));
    rng.below((LAST_NUMBER / DEPTHS) as usize) as u32 * DEPTHS + record.streak.min(DEPTHS - 1)
}
