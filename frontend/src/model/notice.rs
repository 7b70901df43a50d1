//! What the page tells its user in passing, or in place of what it could not fetch.

use snake_shared::{puzzle::LAST_NUMBER, record::RecordError, wire::Problem};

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
}

impl Notice {
    pub fn is_bad(&self) -> bool {
        !matches!(self, Self::Copied | Self::NextBoard(_))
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
    pub fn failure(&self) -> Option<&Notice> {
        if let Self::Failed(notice) = self { Some(notice) } else { None }
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending)
    }
}
