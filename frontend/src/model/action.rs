//! What can happen to the page, and what it can ask of the browser.

use snake_shared::{
    connect::Application,
    engine::{Cell, Direction},
    ids::GameId,
    wire::{ClientMessage, ServerMessage},
};
use snake_solver::bots::BuiltInBot;

use super::{
    cue::Cue,
    keys::MatchKey,
    settings::{Setting, Settings},
};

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
        game_id: GameId,
        turn: Option<u32>,
    },
    /// With no number, the puzzle that is next for this browser.
    Puzzles {
        number: Option<u32>,
    },
}

impl Screen {
    pub fn is_puzzles(&self) -> bool {
        matches!(self, Self::Puzzles { .. })
    }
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
    /// Whether the screen has room for only the board and what play needs.
    Compact(bool),
    /// The local date, in days since 1970.
    Today(u32),
    Key(Key),
    /// A text field has the keys now.
    Typing,
    /// The page has loaded, or a link was followed.
    Arrived(Route),
    /// The back or the forward button was pressed.
    Returned(Route),
    /// Follows `Returned` if that history entry was made for the cover with this id.
    ReturnedToCover(u32),
    Received(ServerMessage),
    Disconnected,
    /// A response's body, whatever its status; `None` if there was no response.
    Fetched(Resource, Option<Vec<u8>>),
    FileRead(Vec<u8>),
    Copied(bool),
    Download(DownloadStage),
    /// Another tab has changed what the browser keeps.
    Stored(Settings, Vec<MatchKey>),

    Play(Play),
    Match(Match),
    Replay(ReplayButton),
    Puzzle(PuzzleButton),
    Set(Setting),
    Fill(Field),
    /// The name is complete, so the relay can be told.
    Renamed,
    ToggleSound,
    /// Opens or closes the tool call of this id.
    ToggleCall(u64),
    CloseCalls,
    ShowConnect,
    /// Opens or closes the panel under the Share button.
    ShowShare(bool),
    /// Share was pressed on a screen that has no link.
    ShareWithoutLink,
    MoreGames,
}

/// How far the download of an export or a GIF has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DownloadStage {
    Requested,
    Saved,
    /// Holds the body of the error response, which is empty if there was no response.
    Failed(Vec<u8>),
}

/// The buttons of a classic game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    NewGame,
    TakeOver,
    Autopilot(bool),
    /// Sets the length of its step, in milliseconds.
    AutopilotTick(u32),
    PauseAutopilot(bool),
    /// Leaves a local game for the relay's.
    Rejoin,
}

/// The buttons of a match. A number is a seat's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match {
    Open,
    /// Opens a duel, and takes its other seat.
    PlayBot(BuiltInBot),
    Rematch,
    AddBot(String),
    InvitePerson,
    InviteClient,
    Free(usize),
    Join,
    /// Plays on in a seat that another tab of this browser took.
    Resume(usize),
    End,
}

/// The buttons of a replay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReplayButton {
    /// Leaves the live game for its history.
    Rewind,
    Seek(u32),
    Speed(u32),
    /// Goes to the last safe turn, from a replay or from a live game's result.
    Mistake,
    Escape,
    TryAgain,
}

/// The controls of a puzzle, other than its arrow keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleButton {
    /// A cell of the board, which answers the puzzle if it is ringed.
    Cell(Cell),
    Escape,
    Next,
}

/// A change to the [`Forms`](super::Forms).
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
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
    Games {
        before: Option<i64>,
    },
    Game(GameId),
    /// The relay's copy of the game in an opened file.
    Original(GameId),
    Review(GameId),
    Leaderboard,
}

/// Something that the model asks the browser to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Send(ClientMessage),
    Fetch(Resource),
    Visit(Route),
    /// Adds a history entry for the cover with this id, so that Back closes the cover.
    PushCover(u32),
    /// Goes back from that entry. The browser answers with [`Action::Returned`].
    PopCover,
    /// Makes this one change to the stored settings, which another tab may have changed too.
    Save(Setting),
    /// Likewise adds to the stored keys of matches.
    SaveMatchKey(MatchKey),
    SaveToken(String),
    SaveTabKeys,
    /// Moves focus off the button just pressed, so that Space pauses and does not press it again.
    FocusBoard,
    /// On a phone this also scrolls the panel into view.
    FocusPanel,
    /// Scrolls the board and its controls into view.
    ShowBoard,
    Sound(Cue),
    Vibrate(Cue),
    /// Gives up on the socket and opens another.
    Reconnect,
    /// Closes the socket for good.
    CloseSocket,
}
