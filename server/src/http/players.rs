//! The routes by which people join a shared relay, and read and change their accounts.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{ConnectInfo, Path, State},
    http::HeaderMap,
    routing::get,
};
use snake_game::{permission::Role, refusal::Refusal};
use snake_shared::{
    ids::PlayerId,
    wire::{Account, AccountList, AccountWithKey, OwnAccount, Profile, RenameRequest},
};

use super::{body::parse_json, error::HttpError, headers::bearer};
use crate::{
    relay::{Authority, Relay},
    saved_games::Requester,
};

type RelayState = State<Arc<Relay>>;

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route("/api/players", get(list).post(join))
        .route("/api/players/{player_id}", get(profile))
        .route("/api/me", get(own_account).post(rename))
}

async fn join(
    State(relay): RelayState,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    body: Bytes,
) -> Result<Json<AccountWithKey>, HttpError> {
    let request = parse_json(&body, r#"{"code": JOIN_CODE, "name": NAME}"#)?;
    Ok(Json(relay.join(peer.ip(), &request).await?))
}

/// Only players and the operator may list everyone, because the list may be that of a class.
async fn list(
    State(relay): RelayState,
    headers: HeaderMap,
) -> Result<Json<AccountList>, HttpError> {
    match authority(&relay, &headers)? {
        Authority { role: Role::User, account: None } => Err(Refusal::Unauthorized.into()),
        _ => Ok(Json(AccountList { players: relay.services().players.accounts().list() })),
    }
}

async fn profile(
    State(relay): RelayState,
    Path(player_id): Path<PlayerId>,
) -> Result<Json<Profile>, HttpError> {
    let account = relay.services().players.accounts().get(&player_id).cloned();
    let account = account.ok_or_else(|| Refusal::NotFound("No player has that id.".to_owned()))?;
    Ok(Json(relay.saved_games.query(Requester::Viewer, |store| store.profile(account)).await?))
}

async fn own_account(
    State(relay): RelayState,
    headers: HeaderMap,
) -> Result<Json<OwnAccount>, HttpError> {
    let account = account(&relay, &headers)?;
    let player_id = account.player_id.clone();
    let bests = relay.read(move |store| store.unaided_bests(&player_id)).await?;
    Ok(Json(OwnAccount { account, bests }))
}

async fn rename(
    State(relay): RelayState,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Json<Account>, HttpError> {
    let account = account(&relay, &headers)?;
    let RenameRequest { name } = parse_json(&body, r#"{"name": NAME}"#)?;
    Ok(Json(relay.rename(account, &name).await?))
}

fn authority(relay: &Relay, headers: &HeaderMap) -> Result<Authority, Refusal> {
    relay.authenticate(&relay.classify(bearer(headers)))
}

fn account(relay: &Relay, headers: &HeaderMap) -> Result<Account, Refusal> {
    let advice = "This route needs a player's key, as `Authorization: Bearer KEY`.";
    authority(relay, headers)?.account.ok_or_else(|| Refusal::Forbidden(advice.to_owned()))
}
