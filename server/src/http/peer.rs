//! The routes to which other snake-mcp processes on the same data folder forward their requests.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{FromRequest, Request, State},
    response::{IntoResponse, Response},
    routing::post,
};
use snake_eval::PlayedTurns;
use snake_game::{refusal::Refusal, secret};

use super::{body, error::HttpError, headers::bearer};
use crate::{
    forwarding::{FindAccount, ReconcileEvents, RelayRequest, ReloadAccounts, SavedTurns, version},
    mcp::{
        BoardCall, MAX_LINE_BYTES, PendingReport, ReadResource, Reports, ResourceRevision,
        ReviewText,
    },
    relay::Relay,
    tools::Call,
};

/// A forwarded request is a whole MCP message, with a description of its caller added.
const MAX_BODY_BYTES: usize = 2 * MAX_LINE_BYTES;

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route(Call::ROUTE, post(answer::<Call>))
        .route(Reports::ROUTE, post(answer::<Reports>))
        .route(PendingReport::ROUTE, post(answer::<PendingReport>))
        .route(FindAccount::ROUTE, post(answer::<FindAccount>))
        .route(PlayedTurns::ROUTE, post(answer::<PlayedTurns>))
        .route(SavedTurns::ROUTE, post(answer::<SavedTurns>))
        .route(ReloadAccounts::ROUTE, post(answer::<ReloadAccounts>))
        .route(ReconcileEvents::ROUTE, post(answer::<ReconcileEvents>))
        .route(BoardCall::ROUTE, post(answer::<BoardCall>))
        .route(ReadResource::ROUTE, post(answer::<ReadResource>))
        .route(ResourceRevision::ROUTE, post(answer::<ResourceRevision>))
        .route(ReviewText::ROUTE, post(answer::<ReviewText>))
}

async fn answer<R: RelayRequest>(
    State(relay): State<Arc<Relay>>,
    request: Request,
) -> Result<Response, HttpError> {
    let offered = bearer(request.headers());
    if !offered.is_some_and(|offered| secret::matches(&relay.peer_secret, offered)) {
        let refusal = Refusal::Forbidden("This route is for snake-mcp's own processes.".into());
        return Err(refusal.into());
    }
    if request.headers().get(version::HEADER).is_none_or(|theirs| theirs != version::CURRENT) {
        return Ok(Json(version::rejection()).into_response());
    }
    let request = body::buffer(request, MAX_BODY_BYTES).await?;
    let request = Json::<R>::from_request(request, &()).await;
    let Json(request) = request.map_err(|error| Refusal::BadMessage(error.body_text()))?;
    Ok(Json(request.answer(&relay).await?).into_response())
}
