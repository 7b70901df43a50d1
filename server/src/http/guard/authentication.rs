//! The check of a request's bearer token.

use std::sync::Arc;

use axum::{
    extract::{Query, Request, State},
    http::{HeaderMap, header},
    middleware::Next,
    response::Response,
};
use snake_game::refusal::Refusal;
use snake_shared::{ids::SeatKey, names::RoomName};

use crate::{
    http::{
        error::HttpError,
        headers::{bearer, header_text},
        page_url::page_url,
        query::QueryParams,
    },
    relay::{Links, Relay},
    tools::{Caller, Transport},
};

/// The authority with which a request may drive.
pub(super) enum Access {
    /// The request bears the token, or the relay has none.
    Full,
    /// The request bears the key of one seat in a match.
    Guest(SeatKey),
}

/// Refuses a request that may not drive, and puts the [`Caller`] of any other in its extensions.
pub async fn authenticate(
    State(relay): State<Arc<Relay>>,
    query: Query<QueryParams>,
    mut request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    let headers = request.headers();
    let invitation = match access(&relay, headers).await.ok_or(Refusal::Unauthorized)? {
        Access::Full => None,
        Access::Guest(key) => Some(key),
    };
    let caller = Caller {
        invitation,
        user_agent: header_text(headers, header::USER_AGENT).map(str::to_owned),
        room: query.get("room").map(RoomName::parse).transpose()?,
        links: Some(Links::under(&page_url(&relay, headers))),
        ..Caller::over(Transport::Http)
    };
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub(super) async fn access(relay: &Relay, headers: &HeaderMap) -> Option<Access> {
    let offered = bearer(headers);
    if relay.admits(offered) {
        return Some(Access::Full);
    }
    let key = SeatKey::from(offered?);
    let room = relay.room_of_key(&key).await.ok()?;
    let is_valid = room.look(Some(key.clone())).await.refusal.is_none();
    is_valid.then_some(Access::Guest(key))
}
