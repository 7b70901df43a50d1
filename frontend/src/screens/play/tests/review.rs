//! Reviews and second tries.

use snake_shared::engine::EndReason;

use super::*;
use crate::{
    connection::Resource,
    screens::replay::ReplayAction,
    testing::{SEED, recorded},
};

const DEATH: &str = include_str!("../../../../../shared/tests/fixtures/position-v2.json");

#[test]
fn a_death_is_sent_for_review_once_and_an_older_games_answer_is_dropped() {
    let mut page = Page::joining(own_game());
    for turn in 1..=6 {
        page.hear(stepped(turn, Direction::Up));
    }
    page.hear(ServerMessage::End { turn: 6, end_reason: EndReason::Wall, seed: Some(SEED) });
    page.wait(3000);
    assert_eq!(page.count(&Effect::Fetch(Resource::Review("g".into()))), 1);

    let answer = |id: &str| {
        let body = br#"{"verdict":"blunder","last_safe_turn":5}"#;
        Action::Fetched(Resource::Review(id.into()), body.into())
    };
    page.act(answer("older"));
    assert_eq!(page.app.play.review(), None);
    page.act(answer("g"));
    page.act(Action::ReviewLiveGame);
    let replay = page.app.shell.route_to(Screen::Replay { game_id: "g".into(), turn: Some(5) });
    assert_eq!(page.count(&Effect::PushAddress(replay)), 1);
}

#[test]
fn a_file_from_a_position_keeps_its_turns_and_shows_its_escape() {
    let mut page = Page::offline();
    page.act(Action::OpenFile(DEATH.into()));
    assert_eq!((page.position().turn, page.app.marks()), (2, Marks::default()));
    page.act(Action::Replay(ReplayAction::ShowMistake));
    let review = page.app.replay().unwrap().review().unwrap().clone();
    let marks = page.app.marks();
    assert_eq!(
        (page.position().turn, marks.mistake, marks.escape[0]),
        (46, review.played, review.escape[0])
    );

    page.act(Action::Replay(ReplayAction::PlayLine));
    page.wait(20_000);
    assert_eq!(page.position().turn, 46 + review.escape.len() as u32);
    assert!(snake_solver::autopilot::is_safe(page.position()));
    page.press(Direction::Right);
    assert_eq!((page.position().turn, page.position().end_reason), (47, Some(EndReason::Wall)));
}

#[test]
fn a_second_try_goes_to_the_relay_unless_a_game_is_running_there() {
    let (record, positions) = recorded(300);
    let retry = |room| {
        let mut page = Page::joining(room);
        page.act(Action::OpenFile(serde_json::to_vec(&record).unwrap()));
        page.act(Action::Replay(ReplayAction::Seek(299)));
        for _ in 0..2 {
            page.act(Action::TryAgain);
        }
        let position = positions[299].clone();
        (page.count_sent(ClientMessage::StartFrom { position, seed: SEED, take_over: false }), page)
    };
    assert_eq!(retry(RoomState::empty("main")).0, 1);
    assert_eq!(retry(own_game()).0, 0);

    let (sent, mut page) = retry(driven_by(PlayerKind::Client, None));
    page.wait(1000);
    assert_eq!((sent, page.phase()), (0, Phase::Paused));
    assert_eq!(*page.position(), positions[299]);

    page.press(positions[299].snakes[0].direction);
    page.wait(20_000);
    assert!(page.app.play.games.is_local() && positions[299].score() > 0);
    assert_eq!((page.phase(), page.app.shell.settings.best), (Phase::Over, 0));
    let last_safe_turn = page.app.play.review().unwrap().last_safe_turn;
    page.act(Action::ReviewLiveGame);
    assert_eq!(page.app.replay().unwrap().replay().map(|replay| replay.turn()), last_safe_turn);

    page.act(Action::Key(Key::Escape));
    assert_eq!(page.act(Action::Classic(ClassicAction::NewGame)), []);
    assert_eq!((page.app.play.games.is_local(), page.phase()), (true, Phase::Playing));
}

#[test]
fn a_review_that_fails_is_asked_for_again_with_a_growing_delay() {
    let mut page = Page::joining(own_game());
    for turn in 1..=6 {
        page.hear(stepped(turn, Direction::Up));
    }
    page.wait(10);
    let review = || Resource::Review("g".into());
    assert_eq!(page.count(&Effect::Fetch(review())), 1);
    for delay_ms in [1000, 2000, 4000] {
        page.act(Action::Fetched(review(), Vec::new()));
        page.wait(delay_ms - 10);
        assert_eq!(page.count(&Effect::Fetch(review())), 0);
        page.wait(10);
        assert_eq!(page.count(&Effect::Fetch(review())), 1);
    }
}

#[test]
fn no_key_starts_a_game_while_a_second_try_is_on_its_way() {
    let mut page = Page::joining(RoomState::empty("main"));
    page.act(Action::OpenFile(DEATH.into()));
    page.act(Action::TryAgain);
    assert_eq!(page.press(Direction::Up), []);
}

#[test]
fn a_match_is_tried_again_from_its_mistake_and_in_ones_own_room_if_this_one_is_in_use() {
    const MATCH: &str = include_str!("../../../../../shared/tests/fixtures/retry-v4.json");
    let try_again = |room| {
        let mut page = Page::joining(room);
        page.act(Action::OpenFile(MATCH.into()));
        page.act(Action::Replay(ReplayAction::PlayLine));
        (page.act(Action::TryAgain), page)
    };
    let (sent, _) = try_again(RoomState::empty("main"));
    let [ClientMessage::RetryMatch { position, snake, bots, .. }] = &sent[..] else {
        panic!("{sent:?}")
    };
    assert_eq!((position.turn, *snake, bots.join(" ")), (36, 1, "strong".into()));

    let (sent, page) = try_again(driven_by(PlayerKind::Client, None));
    assert_eq!(sent, []);
    assert_eq!(page.app.shell.route.room, page.app.shell.connection.own_room());
}
