//! What can happen to the page.

use std::{ops::Deref, rc::Rc};

use snake_shared::{
    engine::Direction,
    ids::GameId,
    record::Record,
    wire::{Account, ServerMessage},
};

use crate::{
    connection::{Login, Resource},
    route::{Route, Screen},
    screens::{
        event::EventAction,
        play::{ClassicAction, MatchAction, MatchKey, PanelAction},
        puzzles::PuzzleAction,
        replay::ReplayAction,
    },
    shell::{JobId, Notice, Setting, Settings},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // The window
    /// The browser is about to draw.
    Frame,
    Hidden(bool),
    Compact(bool),
    /// A text field has taken the keyboard focus.
    Typing,
    Key(Key),

    // Navigation
    Loaded(Route),
    /// A link to another screen was followed.
    Visit(Screen),
    /// A link to the play screen of this room was followed.
    Enter(String),
    /// Back or Forward led to this history entry, which may belong to the cover with that id.
    Returned {
        route: Route,
        cover: Option<u32>,
    },
    /// The browser has restored the page from its back/forward cache.
    Restored,
    OpenFile(Vec<u8>),
    /// Opens the live game's history as a replay.
    Rewind,
    /// Opens the live game's replay on its last safe turn.
    ReviewLiveGame,
    /// Starts a second try from the replay's turn.
    TryAgain,
    CloseCover,
    /// Starts a game on this one's seed, with its snake of this seat as a ghost.
    Beat(Shared<Record>, usize),

    // The relay and the worker
    Received(Shared<ServerMessage>),
    Disconnected,
    /// Holds the response's body whatever its status, or nothing if there was no response.
    Fetched(Resource, Vec<u8>),
    /// A component has started or stopped waiting for an HTTP response.
    Waiting(bool),

    /// The Web Worker's answer, which is empty if it failed.
    Computed(JobId, String),

    // The player
    Account(AccountAction),

    // Settings and notices
    Set(Setting),
    /// Someone without a key has finished typing a name beside the board.
    Renamed,
    /// Someone without a key has finished typing a name on a game's result.
    Signed,
    ToggleSound,
    /// Another tab has changed what the browser stores.
    Stored(Settings, Vec<MatchKey>),
    Notify(Notice),
    /// Hides this notice, unless another has replaced it.
    Dismiss(Notice),

    // The screens' own actions
    Classic(ClassicAction),
    Match(MatchAction),
    /// Answers the question of whether to interfere with someone else's game.
    Confirm(bool),
    Panel(PanelAction),
    Replay(ReplayAction),
    Puzzle(PuzzleAction),
    Event(EventAction),
}

/// A large value that equals only its own clones.
///
/// Buttons clone and compare their actions. This spares the page the code to clone and compare
/// every kind of message.
#[derive(Debug)]
pub struct Shared<T>(Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl From<ServerMessage> for Action {
    fn from(message: ServerMessage) -> Self {
        Self::Received(message.into())
    }
}

/// What concerns this browser's player, on any screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccountAction {
    /// This tab has joined, followed a personal link or signed out.
    SetLogin(Option<Login>),
    /// Another tab may have done so.
    LoginStored(Option<Login>),
    /// Closes the form of a link without using what it offered.
    DismissAdmission,
    /// The relay has accepted a new name.
    Renamed(Account),
    /// Goes to this room, and takes the seat that is kept there.
    Accept(String),
    /// Gives up the seat in this lobby.
    Leave(GameId),
}

impl Action {
    /// Whether this is one of the messages that can arrive many times in one frame.
    pub(super) fn is_streamed(&self) -> bool {
        use ServerMessage::{Plan, Step, Steps};
        let Self::Received(message) = self else { return false };
        matches!(**message, Step { .. } | Steps { .. } | Plan { .. })
    }
}

/// A key, swipe or on-screen key. The active screen decides what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Arrow(Direction),
    Space,
    Home,
    End,
    PageUp,
    PageDown,
    Escape,
}
