//! The work that the page's state asks the browser to do.

use snake_shared::{ids::SeatKey, wire::ClientMessage};

use super::{JobId, Setting};
use crate::{
    board::Cue,
    connection::{Login, Resource},
    route::{Route, WatchOptions},
    screens::play::MatchKey,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Connects to the route's room, and reconnects whenever the connection is lost.
    OpenSocket,
    /// Abandons a connection that has gone silent, and opens another.
    Reconnect,
    CloseSocket,
    Send(ClientMessage),
    /// The browser answers with `Action::Fetched`.
    Fetch(Resource),
    /// Sends this JSON to the Web Worker, which answers with `Action::Computed`.
    Compute(JobId, String),

    /// Adds a history entry, and scrolls to the top.
    PushAddress(Route),
    ReplaceAddress(Route),
    /// Adds a history entry for the cover with this id, so that Back closes the cover.
    PushCover(u32),
    /// Goes back from a cover's entry. The browser answers with `Action::Returned`.
    PopCover,

    /// Makes this one change to the stored settings, which another tab may have changed too.
    SaveSetting(Setting),
    SaveWatchOptions(WatchOptions),
    /// Stores the token that the relay accepted, and forgets the one that a link offered.
    SaveToken(String),
    /// Stores or forgets the browser's player.
    SaveLogin(Option<Login>),
    /// Adds to the keys that all tabs of the browser share.
    SaveMatchKey(MatchKey),
    /// Stores the keys that belong to this tab alone.
    SaveSeatKeys {
        own: Option<SeatKey>,
        offered: Option<SeatKey>,
    },

    /// Moves the focus off the button just pressed, so that Space does not press it again.
    FocusBoard,
    /// Focuses the field for a name that is beside the board.
    FocusName,
    Copy(String),
    /// Copies the link that admits a guest to this seat.
    CopyInvitation(SeatKey),
    /// Scrolls the board and its controls into view.
    ShowBoard,
    /// Focuses the open panel, and scrolls it into view.
    ShowPanel,
    /// Scrolls the response to the console's call into view.
    ShowResponse,
    Sound(Cue),
    Vibrate(Cue),
}
