//! The relay's HTTP routes, and the bodies that they answer with.
//!
//! A request that got no response is treated as one whose body is empty.

use serde::{Deserialize, de::DeserializeOwned};
use snake_shared::{ids::GameId, wire::Problem};

use crate::{json, route::encode, shell::Notice};

/// A download that the app's state asks for. A component that fetches for itself needs no entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    Info,
    OwnAccount,
    Game(GameId),
    Review(GameId),
}

impl Resource {
    pub fn url(&self) -> String {
        match self {
            Self::Info => "api/info".to_owned(),
            Self::OwnAccount => "api/me".to_owned(),
            Self::Game(game_id) => game_url(game_id),
            Self::Review(game_id) => format!("{}/review", game_url(game_id)),
        }
    }
}

/// The relative URL of a game's export.
pub fn game_url(game_id: &GameId) -> String {
    format!("api/games/{}", encode(game_id.as_str()))
}

/// A value that comes from the relay.
#[derive(Debug, Default, PartialEq)]
pub enum Load<T> {
    #[default]
    Pending,
    Ready(T),
    Failed(Notice),
}

impl<T> Load<T> {
    pub fn ready(&self) -> Option<&T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    pub fn ready_mut(&mut self) -> Option<&mut T> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    pub fn failure(&self) -> Option<&Notice> {
        if let Self::Failed(notice) = self { Some(notice) } else { None }
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending)
    }
}

/// Reads a JSON body.
///
/// # Errors
///
/// Returns the [`failure`] of a body that is not a `T`.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Notice> {
    json::from_bytes(body).ok_or_else(|| failure(body))
}

/// Why a request failed. A body that is not a refusal did not come from the relay.
pub fn failure(body: &[u8]) -> Notice {
    refusal(body).map_or(Notice::Unreachable, Notice::Problem)
}

/// The problem in the body of an error response.
pub fn refusal(body: &[u8]) -> Option<Problem> {
    #[derive(Deserialize)]
    struct ErrorBody {
        error: Problem,
    }
    json::from_bytes(body).map(|ErrorBody { error }| error)
}
