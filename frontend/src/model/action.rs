//! What can happen to the page, and what it can ask of the browser.

use snake_shared::{
    connect::Application,
    engine::Direction,
    wire::{ClientMessage, ExtraClientMessage, ServerMessage},
};

use crate::{language::Language, live::Speed};

/// The page's address.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// As typed; the relay judges it. Empty means the default room.
    pub room: String,
    pub screen: Screen,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Play,
    Games,
    Rankings,
    Replay {
        game_id: String,
        turn: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    #[default]
    Moves,
    Connect,
    Traffic,
    Arena,
}

/// A key that means something to the page. What it means depends on the screen.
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

/// Something that has happened to the page.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The browser is about to draw.
    Frame,
    Hidden(bool),
    Key(Key),
    /// The address changed, by a link or by the back button.
    Arrived(Route),
    Received(ServerMessage),
    Disconnected,
    /// A response's body, whatever its status; `None` if there was no response.
    Fetched(Resource, Option<Vec<u8>>),
    FileRead(Vec<u8>),
    Copied(bool),

    Play(Play),
    Match(Match),
    Replay(ReplayButton),
    Set(Setting),
    /// The name is complete, so the relay can be told.
    Renamed,
    ShowConnect,
    MoreGames,
}

/// The buttons of a classic game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Play {
    NewGame,
    TakeOver,
    /// Switches the autopilot on at this tick, or off.
    Autopilot(Option<u32>),
    /// Leaves a local game for the relay's.
    Rejoin,
}

/// The buttons of a match.
#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    Open,
    AddBot(String),
    Invite,
    Join,
    End,
}

/// The buttons of a replay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplayButton {
    /// Leaves the live game for its history.
    Rewind,
    Seek(u32),
    Speed(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Language(Language),
    Dark(bool),
    Speed(Speed),
    Side(u8),
    ShowPlan(bool),
    Name(String),
    Room(String),
    Panel(Panel),
    Client(Application),
    OverHttp(bool),
    MatchSeats(usize),
    MatchSide(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    Info,
    Games { before: Option<i64> },
    Game(String),
    Leaderboard,
}

/// Something that the model asks the browser to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Send(ClientMessage),
    SendExtra(ExtraClientMessage),
    Fetch(Resource),
    SaveSettings,
    SaveKeys,
    /// Moves focus off the button just pressed, so that Space pauses and does not press it again.
    FocusBoard,
    /// On a phone this also scrolls the panel into view.
    FocusPanel,
    /// Gives up on the socket and opens another.
    Reconnect,
    /// Closes the socket for good.
    CloseSocket,
}
