//! Short messages, shown in a toast or in place of what could not be fetched.

use snake_shared::{
    engine::Ruleset,
    record::RecordError,
    wire::{ModelFault, Problem},
};
use snake_solver::puzzle::LAST_NUMBER;

use crate::{language::Phrases, screens::play::traffic::LogError};

/// A confirmation or a complaint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Copied,
    CopyFailed,
    /// The side of the board that the next game will have.
    NextBoard(u8),
    /// The mode that the next game will have.
    NextMode(Ruleset),
    Problem(Problem),
    Unreachable,
    InvitationExpired,
    /// A seat that was kept for this page has been freed, or its lobby has closed.
    SeatLost,
    /// The relay no longer accepts the key of this browser's player.
    KeyRefused,
    NameChanged,
    BadFile(RecordError),
    BadLog(LogError),
    NoModel,
    ModelFailed(ModelFault),
    NoSuchPuzzle,
    NoSuchEvent,
    /// The review could not be fetched, and will be asked for again.
    ReviewDelayed,
    /// The game was deleted before its review was fetched.
    NoGameToReview,
    Downloading,
    /// A download failed, for the reason that the inner notice gives.
    DownloadFailed(Box<Notice>),
    FileHasNoLink,
    LocalGameHasNoLink,
}

impl Notice {
    pub fn is_bad(&self) -> bool {
        !matches!(
            self,
            Self::Copied
                | Self::NameChanged
                | Self::NextBoard(_)
                | Self::NextMode(_)
                | Self::Downloading
        )
    }

    /// How long the notice is shown. A complaint takes longer to read than a confirmation.
    fn duration_ms(&self) -> f64 {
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
            Self::NextMode(mode) => (say.next_mode)(say.mode_name(*mode)),
            Self::Problem(problem) => say.problem(problem),
            Self::Unreachable => say.unreachable.into(),
            Self::InvitationExpired => say.invitation_expired.into(),
            Self::SeatLost => say.seat_lost.into(),
            Self::KeyRefused => say.key_refused.into(),
            Self::NameChanged => say.name_changed.into(),
            Self::BadFile(error) => (say.bad_file)(error),
            Self::BadLog(error) => (say.protocol.bad_log)(*error),
            Self::NoModel => say.refusals.no_model.into(),
            Self::ModelFailed(fault) => (say.ask.fault)(*fault).into(),
            Self::NoSuchPuzzle => (say.no_such_puzzle)(LAST_NUMBER),
            Self::NoSuchEvent => say.events.no_such_event.into(),
            Self::ReviewDelayed => say.review_delayed.into(),
            Self::NoGameToReview => say.no_game_to_review.into(),
            Self::Downloading => say.downloading.into(),
            Self::DownloadFailed(cause) => (say.download_failed)(&cause.text(say)),
            Self::FileHasNoLink => say.file_has_no_link.into(),
            Self::LocalGameHasNoLink => say.local_game_has_no_link.into(),
        }
    }
}

/// The one notice that is on display, until it expires or another replaces it.
#[derive(Debug, Default)]
pub struct Notices {
    current: Option<Notice>,
    expires_at: f64,
}

impl Notices {
    pub fn current(&self) -> Option<&Notice> {
        self.current.as_ref()
    }

    pub(super) fn show(&mut self, notice: Notice, now: f64) {
        self.expires_at = now + notice.duration_ms();
        self.current = Some(notice);
    }

    pub(crate) fn dismiss(&mut self, notice: &Notice) {
        self.current.take_if(|current| current == notice);
    }

    pub(crate) fn clear(&mut self) {
        self.current = None;
    }

    pub(crate) fn tick(&mut self, now: f64) {
        if now >= self.expires_at {
            self.clear();
        }
    }
}
