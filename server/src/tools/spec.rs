//! What a tool declares about itself: its name, its arguments, and what kind of thing it does.

use std::time::Duration;

use super::arguments::{
    Parameter,
    common::{GAME_ID, NEW_ROOM, ROOM, SEAT, VIEW},
};

/// The longest that a call waits. Many clients give up after a minute.
pub const MAX_WAIT: Duration = Duration::from_secs(25);

/// The declaration of a tool. No field has a default, so that a new tool must decide each.
pub struct Spec {
    pub name: &'static str,
    pub title: &'static str,
    /// What a model reads about the tool.
    pub description: &'static str,
    /// The arguments that fill the tool's struct. Its `scope` adds the common ones.
    pub own_parameters: &'static [Parameter],
    pub scope: Scope,
    pub impact: Impact,
    pub waits: Waits,
    /// Whether guests may call it. A guest has an invitation to one seat instead of the token.
    pub is_open_to_guests: bool,
    /// Whether an application with MCP Apps shows the board beside its result.
    pub opens_chat_board: bool,
}

/// Which game a tool acts on. This decides which of the common arguments it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// A classic game that the tool starts.
    NewGame,
    /// A match that the tool opens, in a new room unless one is named.
    NewMatch,
    /// A room's current game.
    Game,
    /// A room's current game, or the match that a `seat` is in.
    GameOrSeat,
    /// A room's match, before it begins.
    Lobby,
    /// Saved games. The tool takes no common argument.
    Saved,
}

/// What a call can do to a game. Clients learn this from the tool's annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Impact {
    Reads,
    Plays,
    /// The call can end a game that someone else is playing.
    Ends {
        is_idempotent: bool,
    },
}

/// When a call waits for what others do next. A call that waits does not hold up its client's later
/// calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waits {
    Never,
    WithASeat,
    WithAnEvent,
    Always,
}

impl Spec {
    /// Every argument that the tool takes: its own, and then the common ones.
    pub(super) fn parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let common: &[Parameter] = match self.scope {
            Scope::NewGame => &[ROOM, VIEW],
            Scope::NewMatch => &[NEW_ROOM, VIEW],
            Scope::Game | Scope::Lobby => &[ROOM, GAME_ID, VIEW],
            Scope::GameOrSeat => &[SEAT, ROOM, GAME_ID, VIEW],
            Scope::Saved => &[],
        };
        self.own_parameters.iter().chain(common)
    }

    /// The arguments that the tool's input schema has.
    pub(super) fn listed_parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters().filter(|parameter| parameter.is_listed)
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        self.parameters().find(|parameter| parameter.name == name)
    }

    pub(super) fn takes_a_seat(&self) -> bool {
        self.scope == Scope::GameOrSeat
    }

    /// Whether the tool changes a game that already exists.
    pub(super) fn changes_a_game(&self) -> bool {
        matches!(self.scope, Scope::Game | Scope::GameOrSeat) && self.impact != Impact::Reads
    }
}
