//! What the page remembers of its covers, which are the replays that have no address.

use snake_shared::ids::GameId;

use super::Replay;

#[derive(Debug, Default)]
pub struct CoverState {
    /// The id of the open cover, which its history entry holds too.
    pub open: Option<u32>,
    /// Whether the browser has been asked to leave that entry, and has yet to do so.
    pub is_closing: bool,
    /// Only the latest is kept, because a replay can be large.
    pub last_closed: Option<ClosedCover>,
}

/// A cover that the browser's Back or Forward button can open again.
#[derive(Debug)]
pub struct ClosedCover {
    pub id: u32,
    pub replay: Replay,
    pub replay_id: Option<GameId>,
}
