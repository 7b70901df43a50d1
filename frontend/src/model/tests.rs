use snake_shared::{
    engine::{Cell, Direction, Direction::*},
    wire::{ClientMessage, Control, Player, PlayerKind, ServerMessage},
};

use super::*;
use crate::testing::{running, step};

const VIEWER: u64 = 3;

struct Page {
    model: Model,
    now: f64,
}

impl Page {
    fn offline() -> Self {
        let model = Model::new(Settings::default(), Keys::default(), Language::default(), 1);
        let mut page = Self { model, now: 0.0 };
        page.act(Action::Disconnected);
        page
    }

    fn joining(state: RoomState) -> Self {
        let mut page = Self::offline();
        page.hear(ServerMessage::State(state.into()));
        page.hear(ServerMessage::Welcome { viewer: VIEWER, can_drive: true });
        page
    }

    /// Returns what the page sent.
    fn act(&mut self, action: Action) -> Vec<ClientMessage> {
        self.model.update(action, self.now);
        let sent = |effect| if let Effect::Send(message) = effect { Some(message) } else { None };
        self.model.take_effects().into_iter().filter_map(sent).collect()
    }

    fn hear(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        self.act(Action::Received(message))
    }

    fn press(&mut self, direction: Direction) -> Vec<ClientMessage> {
        self.act(Action::Key(Key::Arrow(direction)))
    }

    fn wait(&mut self, ms: u32) -> Vec<ClientMessage> {
        let frame = |_| {
            self.now += 10.0;
            self.act(Action::Frame)
        };
        (0..ms / 10).flat_map(frame).collect()
    }

    fn head(&self) -> Cell {
        self.model.shown().game.snakes[0].head()
    }
}

fn driven_by(kind: PlayerKind, viewer: Option<u64>) -> RoomState {
    let driver = Some(Player { kind, name: "x".into() });
    RoomState { control: Control { driver, viewer, ..Control::default() }, ..running() }
}

fn own_game() -> RoomState {
    driven_by(PlayerKind::Person, Some(VIEWER))
}

fn sent_step(turn: u32, direction: Direction) -> ClientMessage {
    ClientMessage::Step { game_id: "g".into(), turn, direction }
}

#[test]
fn keys_pressed_while_the_game_starts_take_one_tick_each() {
    let mut page = Page::joining(RoomState::empty("main"));
    let start = ClientMessage::Start { width: Some(20), height: Some(20), take_over: false };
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
    assert_eq!(page.model.phase(), Phase::Unattended);
    assert_eq!(page.press(Up), [sent_step(1, Up)]);
}

#[test]
fn losing_the_snake_rolls_back_and_stops_the_clock() {
    let mut page = Page::joining(own_game());
    page.press(Down);
    page.wait(300);
    page.hear(ServerMessage::Control(driven_by(PlayerKind::Client, None).control));
    assert_eq!((page.head(), page.model.phase()), (Cell::new(5, 5), Phase::Watching));
    assert_eq!(page.wait(500), []);
}

#[test]
fn a_gap_asks_for_the_state_once() {
    let mut page = Page::joining(running());
    let late = |turn| ServerMessage::Step { turn, step: step(Right) };
    assert_eq!(page.hear(late(2)), [ClientMessage::GetState]);
    assert_eq!(page.hear(late(3)), []);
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
    assert_eq!((page.model.phase(), page.press(Left)), (Phase::Over, vec![]));
    page.wait(500);
    assert!(matches!(page.press(Left)[..], [ClientMessage::Start { .. }]));
}

#[test]
fn a_local_game_is_finished_before_the_page_rejoins() {
    let mut page = Page::offline();
    assert_eq!(page.press(Down), []);
    page.wait(300);
    page.hear(ServerMessage::State(running().into()));
    assert_eq!(page.wait(2500), []);
    assert_eq!((page.head(), page.model.phase()), (Cell::new(5, 19), Phase::Over));
    page.wait(3000);
    assert_eq!(page.model.shown(), &running());
}

#[test]
fn steering_through_a_dropped_connection_starts_no_local_game() {
    let mut page = Page::joining(own_game());
    page.press(Down);
    page.act(Action::Disconnected);
    page.press(Left);
    assert_eq!((page.model.phase(), page.head()), (Phase::Offline, Cell::new(5, 5)));
}

#[test]
fn only_an_unaided_score_is_a_personal_best() {
    let with_food = |mut state: RoomState| {
        state.game.food = vec![Cell::new(6, 5), Cell::new(7, 5)];
        state
    };
    let mut page = Page::joining(RoomState::empty("main"));
    page.press(Right);
    page.hear(ServerMessage::Start(with_food(own_game()).into()));
    page.hear(ServerMessage::Step { turn: 1, step: step(Right) });
    page.hear(ServerMessage::Control(driven_by(PlayerKind::Autopilot, None).control));
    page.hear(ServerMessage::Step { turn: 2, step: step(Right) });
    assert_eq!((page.model.room().game.score(), page.model.settings.best), (20, 10));
}

#[test]
fn traffic_is_bounded_and_a_finished_call_replaces_its_start() {
    let call = |id, duration_us| ToolCallLog {
        id,
        at: 0,
        client: String::new(),
        transport: String::new(),
        tool: String::new(),
        arguments: String::new(),
        result: None,
        error: None,
        duration_us,
    };
    let mut page = Page::joining(running());
    page.hear(ServerMessage::Traffic { calls: (0..150).map(|id| call(id, None)).collect() });
    page.hear(ServerMessage::Traffic { calls: vec![call(50, Some(9))] });
    assert_eq!((page.model.traffic.len(), &*page.model.traffic[0]), (100, &call(50, Some(9))));
}
