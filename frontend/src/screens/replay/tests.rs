//! Replays of games that are still running.

use snake_shared::{
    record::GameResult,
    wire::{RoomState, ServerMessage},
};

use super::*;
use crate::{
    app::Action,
    screens::play::Phase,
    testing::{Page, recorded, running},
};

fn download() -> Effect {
    Effect::Fetch(Resource::Game("g".into()))
}

/// The download of a game that is still running on `turn`.
fn downloaded(turn: usize) -> Action {
    let (mut record, positions) = recorded(turn + 1);
    record.turns.truncate(turn);
    let record = Record { seed: None, result: GameResult::of(&positions[turn]), ..record };
    Action::Fetched(Resource::Game("g".into()), serde_json::to_vec(&record).unwrap())
}

fn room_on(turn: usize) -> RoomState {
    RoomState { position: recorded(turn + 1).1.swap_remove(turn), ..running() }
}

/// The replay's current turn and its last.
fn turns(page: &Page) -> Option<(u32, u32)> {
    page.app.replay()?.replay().map(|replay| (replay.turn(), replay.last_turn()))
}

#[test]
fn another_rooms_running_game_is_downloaded_again_even_after_a_failure() {
    let mut page = Page::joining(RoomState::empty("other"));
    let screen = Screen::Replay { game_id: "g".into(), turn: Some(2) };
    page.act(Action::Visit(screen.clone()));
    assert_eq!(page.app.shared_screen(), Ok(screen));
    for answer in [downloaded(5), Action::Fetched(Resource::Game("g".into()), Vec::new())] {
        assert_eq!(page.count(&download()), 1);
        page.act(answer);
        page.wait(2100);
    }
    assert_eq!(page.count(&download()), 1);
    page.act(downloaded(9));
    assert_eq!(turns(&page), Some((2, 9)));
}

#[test]
fn a_rewound_game_is_downloaded_again_only_after_a_gap() {
    let mut page = Page::joining(room_on(25));
    page.act(Action::Rewind);
    page.act(downloaded(25));
    page.wait(3000);
    assert_eq!(page.count(&download()), 1);

    page.act(Action::Disconnected);
    page.hear(ServerMessage::State(room_on(30).into()));
    assert_eq!(page.count(&download()), 1);
    page.act(downloaded(30));
    assert_eq!(turns(&page), Some((5, 30)));
}

#[test]
fn a_rewind_that_cannot_be_downloaded_goes_back_to_live() {
    let mut page = Page::joining(room_on(25));
    page.act(Action::Rewind);
    page.act(Action::Fetched(Resource::Game("g".into()), Vec::new()));
    assert_eq!(page.notice(), Some(&Notice::Unreachable));
    assert!(page.app.replay().is_none());
    assert_eq!(page.phase(), Phase::Unattended);
}
