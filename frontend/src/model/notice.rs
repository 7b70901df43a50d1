//! What the page tells its user in passing, or in place of what it could not fetch.

use snake_shared::{record::RecordError, wire::Problem};
use snake_solver::puzzle::LAST_NUMBER;

use crate::language::Phrases;

/// A confirmation or a complaint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Copied,
    CopyFailed,
    /// The side of the board that the next game will have.
    NextBoard(u8),
    Problem(Problem),
    Unreachable,
    InvitationExpired,
    /// A seat that was kept for this page has been freed, or its lobby has closed.
    SeatLost,
    BadFile(RecordError),
    NoSuchPuzzle,
    /// The review could not be fetched, and will be asked for again.
    ReviewDelayed,
    /// The game was deleted before its review was fetched.
    NoGameToReview,
    Downloading,
    /// Holds the cause.
    DownloadFailed(Box<Notice>),
    FileHasNoLink,
    LocalGameHasNoLink,
}

impl Notice {
    pub fn is_bad(&self) -> bool {
        !matches!(self, Self::Copied | Self::NextBoard(_) | Self::Downloading)
    }

    /// How long it is shown. A complaint takes longer to read than a confirmation.
    pub(super) fn duration_ms(&self) -> f64 {
        match self {
            // The download's outcome normally replaces it much sooner.
            Self::Downloading => 60_000.0,
            _ if self.is_bad() => 8000.0,
            _ => 2000.0,
        }
    }

    pub fn text(&self, say: &Phrases) -> String {
        match self {
            Self::Copied => say.copied.into(),
            Self::CopyFailed => say.copy_failed.into(),
            Self::NextBoard(side) => (say.next_board)(*side),
            Self::Problem(problem) => say.problem(problem),
            Self::Unreachable => say.unreachable.into(),
            Self::InvitationExpired => say.invitation_expired.into(),
            Self::SeatLost => say.seat_lost.into(),
            Self::BadFile(error) => (say.bad_file)(error),
            Self::NoSuchPuzzle => (say.no_such_puzzle)(LAST_NUMBER),
            Self::ReviewDelayed => say.review_delayed.into(),
            Self::NoGameToReview => say.no_game_to_review.into(),
            Self::Downloading => say.downloading.into(),
            Self::DownloadFailed(cause) => (say.download_failed)(&cause.text(say)),
            Self::FileHasNoLink => say.file_has_no_link.into(),
            Self::LocalGameHasNoLink => say.local_game_has_no_link.into(),
        }
    }
}

/// Something that is fetched from the relay.
#[derive(Debug)]
pub enum Load<T> {
    Pending,
    Ready(T),
    Failed(Notice),
}

impl<T> Load<T> {
    pub fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    pub fn failure(&self) -> Option<&Notice> {
        if let Self::Failed(notice) = self { Some(notice) } else { None }
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending)
    }
}
