//! Why a model gave no reply, by what the caller can do about it.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The model or its provider's filter declined this request. Others may be answered.
    #[error("{0}")]
    Declined(String),
    /// The request failed for a cause that may be particular to it.
    #[error("{0}")]
    Request(String),
    /// The key, the address, the quota or the settings are at fault, so other requests would fail.
    #[error("{0}")]
    Provider(String),
    /// The caller's [`Meter`](super::meter::Meter) did not admit it.
    #[error(transparent)]
    NotAdmitted(anyhow::Error),
}
