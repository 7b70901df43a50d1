//! What the screens that have a board share: the game shown, replays, marks, captions and cues.

mod caption;
mod cue;
mod feed;
mod notes;
mod playout;
mod replay;
mod study;
pub mod summary;

pub use snake_render::Marks;
use snake_shared::wire::RoomState;

pub(crate) use self::cue::Cues;
pub use self::{
    caption::{Caption, Half, Look},
    cue::Cue,
    feed::{Feed, RESULT_MS, Source},
    notes::{MoveNote, SeatNote, turn_of_move},
    playout::Playout,
    replay::{REPLAY_SPEEDS, Replay},
    study::{Study, Timeline, has_findings},
};

/// The game that a screen puts on the board.
#[derive(Clone, Copy, Debug)]
pub struct Shown<'a> {
    pub room: &'a RoomState,
    /// This page's snake, in a live match.
    pub own_snake: Option<usize>,
    /// How long the current step takes.
    pub step_ms: f64,
    /// Whether the user has no part in the game.
    pub is_spectator: bool,
    /// Whether the board is following the room, so that a jump of several turns is real play.
    pub is_live: bool,
}

/// The swipes on the board that act as arrow keys. Any other drag scrolls the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swipes {
    All,
    Sideways,
    None,
}
