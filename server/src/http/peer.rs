//! The routes by which other snake-mcp processes on the same data folder reach this relay.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{FromRequest, Request, State},
    routing::post,
};

use super::{bearer, guard};
use crate::{
    mcp::{MAX_LINE_BYTES, Read, Revision, Visit},
    refusal::Refusal,
    relay::{Question, Relay},
    secret,
    tools::Call,
};

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route(Call::ROUTE, post(answer::<Call>))
        .route(Visit::ROUTE, post(answer::<Visit>))
        .route(Read::ROUTE, post(answer::<Read>))
        .route(Revision::ROUTE, post(answer::<Revision>))
}

async fn answer<Q: Question>(
    State(relay): State<Arc<Relay>>,
    request: Request,
) -> Result<Json<Q::Answer>, Refusal> {
    if !bearer(request.headers()).is_some_and(|it| secret::matches(&relay.peer_secret, it)) {
        return Err(Refusal::Forbidden("This route is for snake-mcp's own processes.".into()));
    }
    let request = guard::read_body(request, 2 * MAX_LINE_BYTES).await?;
    let question = Json::<Q>::from_request(request, &()).await;
    let Json(question) = question.map_err(|error| Refusal::BadMessage(error.body_text()))?;
    question.answer(&relay).await.map(Json)
}
