//! Reading the body of an HTTP response from the relay.

use serde::{Deserialize, de::DeserializeOwned};
use snake_shared::wire::Problem;

use super::{Load, Notice};

pub fn load<T: DeserializeOwned>(body: &[u8]) -> Load<T> {
    match parse(body) {
        Some(value) => Load::Ready(value),
        None => Load::Failed(failure(body)),
    }
}

/// Why a request failed. A body that is no refusal did not come from the relay.
pub fn failure(body: &[u8]) -> Notice {
    refusal(body).unwrap_or(Notice::Unreachable)
}

pub fn refusal(body: &[u8]) -> Option<Notice> {
    #[derive(Deserialize)]
    struct Refusal {
        error: Problem,
    }
    parse::<Refusal>(body).map(|refusal| Notice::Problem(refusal.error))
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Option<T> {
    // As text, like all else, or the page would hold two copies of the parser.
    serde_json::from_str(str::from_utf8(body).ok()?).ok()
}
