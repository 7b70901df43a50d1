//! The reducer's tests, which play the parts of the person and of the relay.

mod connection;
mod matches;
mod play;
mod puzzles;
mod replays;
mod reviews;
mod sound;
mod standing;

use snake_shared::{
    engine::{Cell, Direction},
    wire::{ClientMessage, Control, Game, Player, PlayerKind, RefusalCode, ServerMessage},
};

use super::*;
use crate::testing::{running, step};

const VIEWER: u64 = 3;

struct Page {
    model: Model,
    now: f64,
    /// All that the page has asked of the browser, but for the messages that [`Page::act`] returns.
    effects: Vec<Effect>,
}

impl Page {
    fn with_keys(keys: Keys) -> Self {
        let model = Model::new(Settings::default(), keys, Language::default(), 1);
        Self { model, now: 0.0, effects: Vec::new() }
    }

    fn offline() -> Self {
        let mut page = Self::with_keys(Keys::default());
        page.act(Action::Disconnected);
        page
    }

    fn joining(state: RoomState) -> Self {
        let mut page = Self::with_keys(Keys::default());
        page.hear(ServerMessage::State(state.into()));
        page.welcome(true);
        page
    }

    /// Answers the page's `hello`.
    fn welcome(&mut self, can_drive: bool) -> Vec<ClientMessage> {
        self.hear(ServerMessage::Welcome { viewer: VIEWER, can_drive });
        self.pong()
    }

    /// Returns the messages that the page sent, except for those that `count_sent` counts.
    fn act(&mut self, action: Action) -> Vec<ClientMessage> {
        self.model.update(action, self.now);
        let mut sent = Vec::new();
        for effect in self.model.take_effects() {
            match effect {
                Effect::Send(message) if !is_counted_apart(&message) => sent.push(message),
                Effect::PopCover => {
                    sent.extend(self.act(Action::Returned(self.model.route.clone())))
                }
                other => self.effects.push(other),
            }
        }
        sent
    }

    fn hear(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        self.act(Action::Received(message))
    }

    fn pong(&mut self) -> Vec<ClientMessage> {
        self.hear(ServerMessage::Pong)
    }

    fn refuse(&mut self, code: RefusalCode) -> Vec<ClientMessage> {
        self.hear(ServerMessage::Error(Problem::new(code, "No.")))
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

    /// How often the page has asked for `effect` since the last count of it.
    fn count(&mut self, effect: &Effect) -> usize {
        self.effects.extract_if(.., |it| it == effect).count()
    }

    fn count_sent(&mut self, message: ClientMessage) -> usize {
        self.count(&Effect::Send(message))
    }

    fn head(&self) -> Cell {
        self.model.shown().position.snakes[0].head()
    }
}

fn driven_by(kind: PlayerKind, viewer: Option<u64>) -> RoomState {
    let driver = Some(Player { kind, name: "x".into() });
    RoomState { game: Game::classic(Control { driver, viewer, ..Control::default() }), ..running() }
}

fn own_game() -> RoomState {
    driven_by(PlayerKind::Person, Some(VIEWER))
}

/// With food on the two cells ahead of the snake.
fn with_food(mut state: RoomState) -> RoomState {
    state.position.food = vec![Cell::new(6, 5), Cell::new(7, 5)];
    state
}

fn stepped(turn: u32, direction: Direction) -> ServerMessage {
    ServerMessage::Step { turn, step: step(direction) }
}

fn is_counted_apart(message: &ClientMessage) -> bool {
    use ClientMessage::*;
    matches!(
        message,
        Pace { .. }
            | Tab { .. }
            | Ping
            | GetStanding { .. }
            | PauseAutopilot { .. }
            | InviteClient
            | GetKeptSeats
            | FindSeat
            | FreeSeat { .. }
            | EndMatch { .. }
            | Rematch { .. }
            | StartFrom { .. }
    )
}
