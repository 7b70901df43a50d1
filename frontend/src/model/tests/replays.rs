//! Replays of games that are still running, and the ways out of a replay.

use snake_shared::{
    record::{GameResult, Record},
    wire::GameList,
};

use super::*;
use crate::testing::recorded;

fn download() -> Effect {
    Effect::Fetch(Resource::Game("g".into()))
}

/// The download of a game that is still running on `turn`.
fn downloaded(turn: usize) -> Action {
    let (mut record, positions) = recorded(turn + 1);
    record.turns.truncate(turn);
    let record = Record { seed: None, result: GameResult::of(&positions[turn]), ..record };
    Action::Fetched(Resource::Game("g".into()), serde_json::to_vec(&record).ok())
}

fn room_on(turn: usize) -> RoomState {
    RoomState { position: recorded(turn + 1).1.swap_remove(turn), ..running() }
}

fn position(page: &Page) -> Option<(u32, u32)> {
    page.model.open_replay().map(|replay| (replay.turn(), replay.last_turn()))
}

#[test]
fn another_rooms_running_game_is_downloaded_again_even_after_a_failure() {
    let mut page = Page::joining(RoomState::empty("other"));
    let screen = Screen::Replay { game_id: "g".into(), turn: Some(2) };
    page.act(Action::Arrived(page.model.route_to(screen.clone())));
    assert_eq!(page.model.shared_screen(), Some(screen));
    for answer in [downloaded(5), Action::Fetched(Resource::Game("g".into()), None)] {
        assert_eq!(page.count(&download()), 1);
        page.act(answer);
        page.wait(2100);
    }
    assert_eq!(page.count(&download()), 1);
    page.act(downloaded(9));
    assert_eq!(position(&page), Some((2, 9)));
}

#[test]
fn a_rewound_game_is_downloaded_again_only_after_a_gap() {
    let mut page = Page::joining(room_on(25));
    page.act(Action::Replay(ReplayButton::Rewind));
    page.act(downloaded(25));
    page.wait(3000);
    assert_eq!(page.count(&download()), 1);

    page.act(Action::Disconnected);
    page.hear(ServerMessage::State(room_on(30).into()));
    assert_eq!(page.count(&download()), 1);
    page.act(downloaded(30));
    assert_eq!(position(&page), Some((5, 30)));
}

#[test]
fn a_rewind_that_cannot_be_downloaded_goes_back_to_live() {
    let mut page = Page::joining(room_on(25));
    page.act(Action::Replay(ReplayButton::Rewind));
    page.act(Action::Fetched(Resource::Game("g".into()), None));
    assert_eq!(page.model.notice, Some(Notice::Unreachable));
    assert_eq!(page.model.phase(), Phase::Unattended);
}

#[test]
fn going_back_to_the_list_keeps_it_as_it_was() {
    let mut page = Page::joining(running());
    page.model.games = Load::Ready(GameList { games: Vec::new(), next: Some(7) });
    let fetch = Effect::Fetch(Resource::Games { before: None });
    page.act(Action::Returned(page.model.route_to(Screen::Games)));
    assert_eq!(page.count(&fetch), 0);
    page.act(Action::Arrived(page.model.route_to(Screen::Games)));
    assert_eq!(page.count(&fetch), 1);
}

#[test]
fn a_cover_is_closed_once_however_often_escape_is_pressed_meanwhile() {
    let mut page = Page::joining(room_on(25));
    page.act(Action::Replay(ReplayButton::Rewind));
    page.act(downloaded(25));
    for _ in 0..2 {
        page.model.update(Action::Key(Key::Escape), page.now);
    }
    assert_eq!(page.model.take_effects(), [Effect::PopCover]);
}
