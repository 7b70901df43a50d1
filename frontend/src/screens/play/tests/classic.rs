//! Classic games.

use snake_shared::{
    engine::{Direction::*, Size},
    wire::AutopilotState,
};

use super::*;

fn sent_step(turn: u32, direction: Direction) -> ClientMessage {
    ClientMessage::Step { game_id: "g".into(), turn, direction }
}

#[test]
fn keys_pressed_while_the_game_starts_take_one_tick_each() {
    let mut page = Page::joining(RoomState::empty("main"));
    let start =
        ClientMessage::Start { mode: None, width: Some(20), height: Some(20), take_over: false };
    assert_eq!(page.press(Up), [start]);
    assert_eq!(page.press(Left), []);
    assert_eq!(page.hear(ServerMessage::Start(own_game().into())), [sent_step(1, Up)]);
    assert_eq!(page.wait(140), []);
    assert_eq!(page.wait(160), [sent_step(2, Left), sent_step(3, Left)]);
    assert_eq!(page.head(), Cell::new(3, 4));
}

#[test]
fn no_key_takes_the_snake_from_another_driver() {
    let mut page = Page::joining(driven_by(PlayerKind::Client, None));
    assert_eq!(page.press(Up), []);
    assert_eq!(page.act(Action::Key(Key::Space)), []);
    assert_eq!(page.wait(500), []);
    page.hear(ServerMessage::Control(Control::default()));
    assert_eq!(page.phase(), Phase::Unattended);
    assert_eq!(page.press(Up), [sent_step(1, Up)]);
}

#[test]
fn losing_the_snake_rolls_back_and_stops_the_clock() {
    let mut page = Page::joining(own_game());
    page.press(Down);
    page.wait(300);
    page.hear(ServerMessage::Control(driven_by(PlayerKind::Client, None).control().clone()));
    assert_eq!((page.head(), page.phase()), (Cell::new(5, 5), Phase::Watching));
    assert_eq!(page.wait(500), []);
}

#[test]
fn a_gap_asks_for_the_state_once() {
    let mut page = Page::joining(running());
    assert_eq!(page.hear(stepped(2, Right)), [ClientMessage::GetState]);
    assert_eq!(page.hear(stepped(3, Right)), []);
}

#[test]
fn a_hidden_page_pauses_and_keeps_up() {
    let mut page = Page::joining(own_game());
    page.press(Right);
    page.act(Action::Hidden(true));
    assert_eq!(page.wait(500), []);
    page.hear(ServerMessage::Steps { turn: 1, steps: vec![step(Right); 9] });
    assert_eq!(page.head(), Cell::new(14, 5));
}

#[test]
fn a_key_meant_for_the_dead_snake_starts_nothing() {
    let mut page = Page::joining(running());
    page.hear(ServerMessage::Steps { turn: 1, steps: vec![step(Up); 6] });
    page.wait(500);
    assert_eq!((page.phase(), page.press(Left)), (Phase::Over, vec![]));
    assert_eq!(page.act(Action::Key(Key::Space)), []);
    page.wait(1000);
    assert!(matches!(page.press(Left)[..], [ClientMessage::Start { .. }]));
}

#[test]
fn a_local_game_is_finished_before_the_page_rejoins() {
    let mut page = Page::offline();
    assert_eq!(page.press(Down), []);
    page.wait(300);
    page.hear(ServerMessage::State(running().into()));
    assert_eq!(page.wait(2500), []);
    assert_eq!((page.head(), page.phase()), (Cell::new(5, 19), Phase::Over));
    page.wait(3000);
    assert_eq!(page.app.shown().room, &running());
}

#[test]
fn steering_through_a_dropped_connection_starts_no_local_game() {
    let mut page = Page::joining(own_game());
    page.press(Down);
    page.act(Action::Disconnected);
    page.press(Left);
    assert_eq!((page.phase(), page.head()), (Phase::Offline, Cell::new(5, 5)));
}

#[test]
fn a_button_is_not_sent_again_until_the_relay_has_answered() {
    let mut page = Page::joining(RoomState::empty("main"));
    let new_game = || Action::Classic(ClassicAction::NewGame);
    assert_eq!(page.act(new_game()).len(), 1);
    assert_eq!(page.act(new_game()), []);
    page.hear(ServerMessage::Start(own_game().into()));
    page.pong();
    assert_eq!(page.phase(), Phase::Playing);
    assert_eq!(page.act(new_game()).len(), 1);
}

#[test]
fn space_pauses_the_autopilot_and_lets_it_go_on() {
    let pause = |paused| ClientMessage::PauseAutopilot { game_id: "g".into(), paused };
    let paused = driven_by(PlayerKind::Autopilot, None);
    let mut driving = paused.clone();
    driving.set_control(Control { autopilot: AutopilotState::On, ..driving.control().clone() });
    let mut page = Page::joining(driving);
    page.act(Action::Key(Key::Space));
    assert_eq!(page.count_sent(pause(true)), 1);

    page.hear(ServerMessage::Control(paused.control().clone()));
    assert_eq!((page.phase(), page.press(Up)), (Phase::Paused, vec![]));
    page.act(Action::Key(Key::Space));
    assert_eq!(page.count_sent(pause(false)), 1);
}

#[test]
fn typing_pauses_the_game_and_going_on_brings_the_board_into_view() {
    let mut page = Page::joining(own_game());
    page.press(Down);
    page.act(Action::Typing);
    assert_eq!((page.wait(500), page.phase()), (vec![], Phase::Paused));
    page.effects.clear();
    page.act(Action::Key(Key::Space));
    assert_eq!((page.count(&Effect::ShowBoard), page.phase()), (1, Phase::Playing));
}

#[test]
fn an_empty_room_shows_the_board_that_is_chosen() {
    let mut page = Page::joining(RoomState::empty("main"));
    page.act(Action::Set(Setting::Side(10)));
    assert_eq!(page.position().board.size(), Size::new(10, 10).unwrap());
}

#[test]
fn a_resumed_snake_waits_a_moment_unless_a_key_gives_it_a_course() {
    let facing_the_wall = || {
        let mut page = Page::joining(own_game());
        page.hear(ServerMessage::Steps { turn: 1, steps: vec![step(Up); 5] });
        page.wait(1000);
        page
    };
    for key in [Key::Space, Key::Arrow(Down), Key::Arrow(Up)] {
        let mut page = facing_the_wall();
        assert_eq!(page.act(Action::Key(key)), [], "{key:?}");
        assert_eq!(page.wait(900), [], "{key:?}");
        assert_eq!(page.press(Left), [sent_step(6, Left)], "{key:?}");
    }
    let mut page = facing_the_wall();
    page.act(Action::Key(Key::Space));
    assert_eq!(page.wait(1000), [sent_step(6, Up)]);
}

#[test]
fn leaving_the_speed_step_gives_the_same_moment() {
    let mut page = Page::joining(own_game());
    page.act(Action::Set(Setting::Speed(Speed::Step)));
    page.press(Up);
    page.wait(5000);
    assert_eq!(page.act(Action::Set(Setting::Speed(Speed::Fast))), []);
    assert_eq!(page.wait(900), []);
    assert_eq!(page.wait(100), [sent_step(2, Up)]);
}

#[test]
fn a_key_meant_for_a_local_result_does_not_reach_the_game_that_replaces_it() {
    let mut page = Page::offline();
    page.press(Up);
    page.wait(10_000);
    page.hear(ServerMessage::State(running().into()));
    page.welcome(true);
    assert_eq!(page.phase(), Phase::Unattended);
    assert_eq!(page.press(Up), []);
    assert_eq!(page.act(Action::Key(Key::Space)), []);
    assert_eq!(page.wait(2000), []);
    assert_eq!(page.press(Up), [sent_step(1, Up)]);
}
