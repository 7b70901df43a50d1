//! The routes by which other snake-mcp processes on the same data folder reach this relay.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{FromRequest, Request, State},
    response::{IntoResponse, Response},
    routing::post,
};
use snake_game::{refusal::Refusal, secret};

use super::{guard, headers::bearer, refusals::HttpError};
use crate::{
    forwarding::{RelayRequest, version},
    mcp::{BoardCall, MAX_LINE_BYTES, ReadResource, ResourceRevision, ReviewText},
    relay::Relay,
    tools::{Call, UnknownCall},
};

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route(Call::ROUTE, post(answer::<Call>))
        .route(UnknownCall::ROUTE, post(answer::<UnknownCall>))
        .route(BoardCall::ROUTE, post(answer::<BoardCall>))
        .route(ReadResource::ROUTE, post(answer::<ReadResource>))
        .route(ResourceRevision::ROUTE, post(answer::<ResourceRevision>))
        .route(ReviewText::ROUTE, post(answer::<ReviewText>))
}

async fn answer<R: RelayRequest>(
    State(relay): State<Arc<Relay>>,
    request: Request,
) -> Result<Response, HttpError> {
    if !bearer(request.headers()).is_some_and(|it| secret::matches(&relay.peer_secret, it)) {
        return Err(
            Refusal::Forbidden("This route is for snake-mcp's own processes.".into()).into()
        );
    }
    if request.headers().get(version::HEADER).is_none_or(|theirs| theirs != version::CURRENT) {
        return Ok(Json(version::rejection()).into_response());
    }
    let request = guard::read_body(request, 2 * MAX_LINE_BYTES).await?;
    let request = Json::<R>::from_request(request, &()).await;
    let Json(request) = request.map_err(|error| Refusal::BadMessage(error.body_text()))?;
    Ok(Json(request.answer(&relay).await?).into_response())
}
