//! The check of a request's bearer token.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Query, Request, State},
    http::{HeaderMap, header},
    middleware::Next,
    response::Response,
};
use futures_util::StreamExt;
use snake_game::{KeyHash, refusal::Refusal};
use snake_shared::names::RoomName;

use crate::{
    http::{
        error::HttpError,
        headers::{bearer, header_text, is_event_stream},
        page_url::page_url,
        query::QueryParams,
    },
    relay::{Authority, Credential, Links, Relay},
    tools::{Caller, Transport},
};

/// Refuses a request without a valid credential, and puts the [`Caller`] of any other in its
/// extensions.
pub async fn authenticate(
    State(relay): State<Arc<Relay>>,
    query: Query<QueryParams>,
    mut request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    let headers = request.headers();
    let (credential, authority) = verify(&relay, headers).await?;
    let key_hash = credential.key_hash();
    let home = authority.account.map(|account| account.room);
    let caller = Caller {
        user_agent: header_text(headers, header::USER_AGENT).map(str::to_owned),
        room: query.get("room").or(home.as_deref()).map(RoomName::parse).transpose()?,
        links: Some(Links::under(&page_url(&relay, headers))),
        ..Caller::over(Transport::Http, credential)
    };
    request.extensions_mut().insert(caller);
    let response = next.run(request).await;
    Ok(match key_hash {
        Some(key_hash) => until_revoked(&relay, key_hash, response),
        None => response,
    })
}

/// The request's credential, if it is the token, a player's key or the key of a seat.
pub(super) async fn verify(
    relay: &Relay,
    headers: &HeaderMap,
) -> Result<(Credential, Authority), Refusal> {
    let credential = relay.classify(bearer(headers));
    let is_valid = match &credential {
        Credential::Operator | Credential::Player(_) => true,
        Credential::Guest(key) => match relay.room_of_key(key).await {
            Ok(room) => room.look(Some(key.clone())).await.refusal.is_none(),
            Err(_) => false,
        },
        Credential::None => false,
    };
    if !is_valid {
        return Err(Refusal::Unauthorized);
    }
    let authority = relay.authenticate(&credential)?;
    Ok((credential, authority))
}

/// Makes a stream of events end when the key that opened it is revoked.
fn until_revoked(relay: &Relay, key_hash: KeyHash, response: Response) -> Response {
    if !is_event_stream(response.headers()) {
        return response;
    }
    let revoked = relay.services().players.revoked(key_hash);
    response.map(|body| Body::from_stream(body.into_data_stream().take_until(revoked)))
}
