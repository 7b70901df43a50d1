//! The puzzle of the day, the streak and the depth.

use super::*;
use crate::{
    app::Action,
    testing::{Page, own_game},
};

impl Page {
    fn open_puzzle(&mut self, number: Option<u32>) -> u32 {
        self.act(Action::Visit(Screen::Puzzles { number }));
        self.app.puzzle().unwrap().number
    }

    /// Returns the puzzle's depth, and the streak after it.
    fn answer(&mut self, is_right: bool) -> (u32, u32) {
        let puzzle = self.app.puzzle().unwrap().puzzle.clone().unwrap();
        self.press(if is_right { puzzle.answer() } else { puzzle.traps[0][0] });
        (puzzle.depth(), self.app.shell.settings.puzzles.streak)
    }
}

#[test]
fn the_days_puzzle_comes_first_and_then_depth_follows_the_streak() {
    let mut page = Page::offline();
    page.time.today = 100;
    assert_eq!(page.open_puzzle(None), 2008);
    let answers = [true, true, true, false, true].map(|is_right| {
        let waiting = page.open_puzzle(None);
        assert_eq!(page.open_puzzle(None), waiting, "none can be skipped");
        page.answer(is_right)
    });
    assert_eq!(answers, [(10, 1), (3, 2), (4, 3), (5, 0), (2, 1)]);
    assert_eq!(page.app.shell.settings.puzzles.best_streak, 3);

    for known in [2008, 7] {
        page.open_puzzle(Some(known));
        assert_eq!(page.answer(true).1, 1);
    }
    page.time.today = 101;
    assert_eq!(page.open_puzzle(None), 2028);
}

#[test]
fn a_wrong_answer_plays_out_its_trap_and_moves_nothing_in_the_room() {
    let mut page = Page::joining(own_game());
    page.open_puzzle(Some(3));
    assert_eq!(page.app.marks().choices, [Direction::Left, Direction::Right]);
    assert_eq!(
        (page.press(Direction::Up), page.app.puzzle().unwrap().is_answered()),
        (vec![], false)
    );
    page.press(Direction::Right);
    page.press(Direction::Left);
    assert_eq!(page.wait(3000), []);
    let end = page.position();
    assert_eq!((end.turn, end.end_reason.is_some_and(|reason| reason.is_death())), (6, true));
}

#[test]
fn a_number_out_of_range_is_refused() {
    let mut page = Page::offline();
    assert_eq!(page.open_puzzle(Some(u32::MAX)), daily_number(0));
    assert_eq!(page.notice(), Some(&Notice::NoSuchPuzzle));
}

#[test]
fn a_puzzle_that_another_tab_has_answered_does_not_count_again() {
    let [mut first, mut second] = [(); 2].map(|()| Page::offline());
    assert_eq!(first.open_puzzle(None), second.open_puzzle(None));
    first.answer(true);
    second.act(Action::Stored(first.app.shell.settings.clone(), Vec::new()));
    assert_eq!(second.answer(true).1, 1);
    assert_eq!(first.open_puzzle(None), second.open_puzzle(None));
}

#[test]
fn a_puzzle_takes_no_answer_until_the_worker_has_made_it_and_ignores_an_older_one() {
    let mut page = Page::offline();
    page.has_worker = false;
    let [old, new] = [3, 4].map(|number| {
        page.open_puzzle(Some(number));
        let Some(Effect::Compute(id, job)) = page.effects.pop() else { panic!("no job was sent") };
        Action::Computed(id, snake_analyst::answer(&job))
    });
    page.act(old);
    page.press(Direction::Left);
    assert!(page.app.puzzle().is_some_and(|it| it.puzzle().is_none() && !it.is_answered()));
    page.act(new);
    assert_eq!(*page.position(), Puzzle::numbered(4).position);
}
