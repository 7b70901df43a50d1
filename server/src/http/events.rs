//! The routes of events. Anyone may read them, and the operator makes, starts and closes them.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, header},
    response::IntoResponse,
    routing::{get, post},
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use snake_game::refusal::Refusal;
use snake_shared::{
    ids::EventName,
    wire::{EventList, EventReport},
};
use snake_store::EventEdit;

use super::{body::parse_json, error::HttpError, headers::bearer};
use crate::{
    events::spreadsheet,
    relay::{Credential, Relay},
    saved_games::Requester,
};

type RelayState = State<Arc<Relay>>;
type Report = Result<Json<EventReport>, HttpError>;

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route("/api/events", get(list).post(create))
        .route("/api/events/{name}", get(report))
        .route("/api/events/{name}/standings.csv", get(standings))
        .route("/api/events/{name}/start", post(start))
        .route("/api/events/{name}/close", post(close))
}

async fn list(State(relay): RelayState) -> Result<Json<EventList>, HttpError> {
    Ok(Json(relay.saved_games.query(Requester::Viewer, |store| store.events()).await?))
}

async fn report(State(relay): RelayState, Path(name): Path<String>) -> Report {
    report_of(&relay, &relay.events.resolve(&name).await?).await
}

async fn standings(relay: RelayState, name: Path<String>) -> Result<impl IntoResponse, HttpError> {
    let Json(report) = report(relay, name).await?;
    let file_name = utf8_percent_encode(report.name.as_str(), NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{file_name}.csv")),
    ];
    Ok((headers, spreadsheet::standings(&report)))
}

async fn create(State(relay): RelayState, headers: HeaderMap, body: Bytes) -> Report {
    refuse_unless_operator(&relay, &headers)?;
    let request = parse_json(&body, r#"{"name": NAME, "format": "race" or "league"}"#)?;
    report_of(&relay, &relay.events.create(request).await?).await
}

async fn start(State(relay): RelayState, Path(name): Path<String>, headers: HeaderMap) -> Report {
    edit(&relay, &headers, &name, EventEdit::Start).await
}

async fn close(State(relay): RelayState, Path(name): Path<String>, headers: HeaderMap) -> Report {
    edit(&relay, &headers, &name, EventEdit::Close).await
}

async fn edit(
    relay: &Relay,
    headers: &HeaderMap,
    name: &str,
    edit: fn(EventName) -> EventEdit,
) -> Report {
    refuse_unless_operator(relay, headers)?;
    let name = relay.events.resolve(name).await?;
    relay.services().store.edit(edit(name.clone())).await?;
    // The edit stands even if this fails, and the director then tries again by itself.
    relay.events.reconcile().await.ok();
    report_of(relay, &name).await
}

async fn report_of(relay: &Relay, name: &EventName) -> Report {
    Ok(Json(relay.events.current(name).await?.table.report))
}

fn refuse_unless_operator(relay: &Relay, headers: &HeaderMap) -> Result<(), Refusal> {
    match relay.classify(bearer(headers)) {
        Credential::Operator => Ok(()),
        _ => Err(Refusal::Forbidden(
            "Only the operator manages events. Send the token as `Authorization: Bearer TOKEN`."
                .to_owned(),
        )),
    }
}
