//! Why a request to a bot failed.

use snake_http_client::root_cause;

/// Why a bot gave no usable reply. No message contains the bot's URL, which may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum WebhookError {
    /// Nothing listens at the bot's address, or something other than the bot answers there.
    #[error("{0}")]
    Unreachable(String),
    /// The time ran out, or the connection broke.
    #[error("{0}")]
    Unanswered(String),
    /// The bot answered with an error, or without a move.
    #[error("{0}")]
    Invalid(String),
}

impl WebhookError {
    /// The error for a bot that did not answer within its time.
    pub fn timed_out() -> Self {
        Self::Unanswered("it did not answer in time".into())
    }

    /// The error for a connection that broke.
    pub(crate) fn broken(cause: hyper::Error) -> Self {
        Self::Unanswered(root_cause(&cause))
    }
}

impl From<reqwest::Error> for WebhookError {
    fn from(error: reqwest::Error) -> Self {
        let variant = if error.is_connect() { Self::Unreachable } else { Self::Unanswered };
        variant(root_cause(&error.without_url()))
    }
}
