//! Reviews, and second tries.

use snake_shared::engine::EndReason;

use super::*;
use crate::testing::{SEED, recorded};

const DEATH: &str = include_str!("../../../../shared/tests/fixtures/position-v2.json");

impl Page {
    fn click(&mut self, button: ReplayButton) {
        self.act(Action::Replay(button));
    }

    fn turn(&self) -> u32 {
        self.model.shown().position.turn
    }
}

#[test]
fn a_death_is_sent_for_review_once_and_an_older_games_answer_is_dropped() {
    let mut page = Page::joining(own_game());
    (1..=6).for_each(|turn| _ = page.hear(stepped(turn, Direction::Up)));
    page.hear(ServerMessage::End { turn: 6, end_reason: EndReason::Wall, seed: SEED });
    page.wait(3000);
    assert_eq!(page.count(&Effect::Fetch(Resource::Review("g".into()))), 1);

    let answer = |id: &str| {
        let body = br#"{"verdict":"blunder","last_safe_turn":5}"#;
        Action::Fetched(Resource::Review(id.into()), Some(body.into()))
    };
    page.act(answer("older"));
    assert_eq!(page.model.review(), None);
    page.act(answer("g"));
    page.click(ReplayButton::Mistake);
    let replay = page.model.route_to(Screen::Replay { game_id: "g".into(), turn: Some(5) });
    assert_eq!(page.count(&Effect::Visit(replay)), 1);
}

#[test]
fn a_file_from_a_position_keeps_its_turns_and_shows_its_escape() {
    let mut page = Page::offline();
    page.act(Action::FileRead(DEATH.into()));
    assert_eq!((page.turn(), page.model.marks()), (2, Marks::default()));
    page.click(ReplayButton::Mistake);
    let (review, marks) = (page.model.review().unwrap().clone(), page.model.marks());
    assert_eq!(
        (page.turn(), marks.mistake, marks.escape[0]),
        (46, review.played, review.escape[0])
    );

    page.click(ReplayButton::Escape);
    page.wait(20_000);
    assert_eq!(page.turn(), 46 + review.escape.len() as u32);
    assert!(snake_solver::autopilot::is_safe(&page.model.shown().position));
    page.press(Direction::Right);
    assert_eq!((page.turn(), page.model.shown().position.end_reason), (47, Some(EndReason::Wall)));
}

#[test]
fn a_second_try_goes_to_the_relay_unless_a_game_is_running_there() {
    let (record, positions) = recorded(300);
    let retry = |room| {
        let mut page = Page::joining(room);
        page.act(Action::FileRead(serde_json::to_vec(&record).unwrap()));
        page.click(ReplayButton::Seek(299));
        (0..2).for_each(|_| page.click(ReplayButton::TryAgain));
        let position = positions[299].clone();
        (page.count_sent(ClientMessage::StartFrom { position, seed: SEED, take_over: false }), page)
    };
    assert_eq!(retry(RoomState::empty("main")).0, 1);
    assert_eq!(retry(own_game()).0, 0);

    let (sent, mut page) = retry(driven_by(PlayerKind::Client, None));
    page.wait(1000);
    assert_eq!((sent, page.model.phase()), (0, Phase::Paused));
    assert_eq!(page.model.shown().position, positions[299]);

    page.press(positions[299].snakes[0].direction);
    page.wait(20_000);
    assert!(page.model.is_local() && positions[299].score() > 0);
    assert_eq!((page.model.phase(), page.model.settings.best), (Phase::Over, 0));
    let last_safe_turn = page.model.review().unwrap().last_safe_turn;
    page.click(ReplayButton::Mistake);
    assert_eq!((page.model.phase(), Some(page.turn())), (Phase::Replay, last_safe_turn));

    page.act(Action::Key(Key::Escape));
    assert_eq!(page.act(Action::Play(Play::NewGame)), []);
    assert_eq!((page.model.is_local(), page.model.phase()), (true, Phase::Playing));
}

#[test]
fn a_review_that_fails_is_asked_for_again_with_a_growing_delay() {
    let mut page = Page::joining(own_game());
    (1..=6).for_each(|turn| _ = page.hear(stepped(turn, Direction::Up)));
    let review = || Resource::Review("g".into());
    assert_eq!(page.count(&Effect::Fetch(review())), 1);
    for delay_ms in [1000, 2000, 4000] {
        page.act(Action::Fetched(review(), None));
        page.wait(delay_ms - 10);
        assert_eq!(page.count(&Effect::Fetch(review())), 0);
        page.wait(10);
        assert_eq!(page.count(&Effect::Fetch(review())), 1);
    }
}

#[test]
fn no_key_starts_a_game_while_a_second_try_is_on_its_way() {
    let mut page = Page::joining(RoomState::empty("main"));
    page.act(Action::FileRead(DEATH.into()));
    page.click(ReplayButton::TryAgain);
    assert_eq!(page.press(Direction::Up), []);
}
